"""Reads nbgrader's source notebooks."""
