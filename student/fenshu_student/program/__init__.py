"""A submission as text: the steps of its plain run, and those of a repaired one. Nothing here runs it."""
