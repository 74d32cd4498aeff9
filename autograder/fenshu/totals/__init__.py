"""`fenshu totals`: the gradebooks of a course, joined into one CSV."""
