"""`fenshu grade --container`: the same grading, inside Docker or Podman, behind the wall that Gradescope uses."""
