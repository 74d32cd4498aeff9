"""Encodes, compares and prints the arguments and results of answers, with one file for each type."""
