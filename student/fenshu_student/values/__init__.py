"""Arguments and results: how each type travels, compares and reads."""
