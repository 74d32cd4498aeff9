"""Grades a whole class on this machine."""
