"""`fenshu canvas`: submissions from Canvas, and marks and feedback back, by its API."""
