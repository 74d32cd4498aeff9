"""Proves that the tests tell right answers from wrong ones, and that the handout holds no secret."""
