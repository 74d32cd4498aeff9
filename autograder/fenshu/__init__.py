"""Autograded NumPy exercises: release, grade and report."""
