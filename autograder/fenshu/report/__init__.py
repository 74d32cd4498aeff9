"""Results as files and text for people and other systems."""
