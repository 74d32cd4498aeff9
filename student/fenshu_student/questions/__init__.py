"""The kinds of question, one in each file, and how they are stored."""
