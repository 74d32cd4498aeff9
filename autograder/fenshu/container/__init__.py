"""`fenshu grade --container`: the same grading, inside Docker or Podman, in the sandbox that Gradescope uses."""
