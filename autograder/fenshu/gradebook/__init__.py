"""Every student's uploads and results over a term, the staff's decisions, and the grades that follow."""
