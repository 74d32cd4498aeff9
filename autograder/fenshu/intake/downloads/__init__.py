"""Finds the submissions in folders, and in the class downloads of learning systems."""
