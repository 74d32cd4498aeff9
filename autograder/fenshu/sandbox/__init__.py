"""Runs submitted code and returns values, never verdicts."""
