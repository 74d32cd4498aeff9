"""Everything that runs beside the student's code, in a notebook's kernel or in a worker. None of it is trusted."""
