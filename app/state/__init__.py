"""The open study, and the stages that show it."""
