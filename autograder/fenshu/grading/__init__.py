"""An upload and a bundle in, the marks of each question out."""
