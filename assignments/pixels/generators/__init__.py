"""Draws the cases that `Inputs` cannot describe. Each generator takes `rng, size` and returns arguments."""
