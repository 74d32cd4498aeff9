"""A program and a bundle's checks in, the marks of each question out."""
