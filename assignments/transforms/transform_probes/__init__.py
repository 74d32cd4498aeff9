"""Pictures and probes for the lesson, driven by the functions that the student passes in."""
