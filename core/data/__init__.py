"""What was read, as values: actions, students, and the choices that they were read by."""
