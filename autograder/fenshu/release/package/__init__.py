"""Writes the handout, the solution notebook and the bundle."""
