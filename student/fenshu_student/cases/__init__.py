"""What a question is tested with, and what an answer did on it."""
