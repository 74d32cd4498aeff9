"""The `grader` that a student uses in the notebook."""
