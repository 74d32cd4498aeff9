"""What a release does with each kind of question: one file a kind, behind `Kind`."""
