"""Finds submissions whose code is unusually alike, for a person to judge."""
