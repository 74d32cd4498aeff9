"""Builds and proves the questions that imported tests mark, and shows what those tests miss."""
