"""Draws a question's cases, and has the reference answer them."""
