"""Pictures and probes for the lesson, driven by the functions that the student passes in."""

from .curves import any_quadratic, lifted_line, parabola, tilted_ellipse, your_circle
from .learning import least_squares_in_z, pla_in_x, pla_in_z
from .tradeoff import price_of_degree
from .two_spaces import best_line, journey, side_by_side, the_problem

__all__ = [
    "any_quadratic",
    "best_line",
    "journey",
    "least_squares_in_z",
    "lifted_line",
    "parabola",
    "pla_in_x",
    "pla_in_z",
    "price_of_degree",
    "side_by_side",
    "the_problem",
    "tilted_ellipse",
    "your_circle",
]
