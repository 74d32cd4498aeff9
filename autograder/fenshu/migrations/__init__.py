"""Reads what earlier releases stored. No other folder knows an earlier format."""
