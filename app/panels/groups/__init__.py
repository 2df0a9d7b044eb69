"""Whether groups of students work differently."""
