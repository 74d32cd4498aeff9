"""Uploads and class downloads in, code out."""
