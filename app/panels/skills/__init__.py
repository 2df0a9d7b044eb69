"""Which tactics go with learning a skill, and where students struggle."""
