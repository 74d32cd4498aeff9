"""Turns an Otter master, or nbgrader source notebooks, into the files of an assignment."""
