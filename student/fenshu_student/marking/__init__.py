"""Tries answers on their cases, and chooses where in a notebook each one is graded."""
