"""From what an answer did to the one finding that a student reads."""
