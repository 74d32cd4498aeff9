"""A submission as text: its cells, statements and names, and the small edits of its code."""
