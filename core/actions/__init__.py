"""Tables as students' actions and outcomes."""
