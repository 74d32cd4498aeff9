"""The trusted side of the sandbox: it starts workers, watches them and ends them."""
