"""Builds and proves the handout, the solution notebook and the bundle."""
