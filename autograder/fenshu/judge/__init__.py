"""Cases and values in, one plain Result out."""
