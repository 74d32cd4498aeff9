"""Reads uploads and class downloads, and finds the code to grade in them."""
