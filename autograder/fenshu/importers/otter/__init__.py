"""Reads Otter's masters."""
