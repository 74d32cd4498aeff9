"""Marks and feedback in the formats that Canvas and Moodle take back."""
