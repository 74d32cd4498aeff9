"""The trusted side of the wall: it starts workers, watches them and ends them."""
