"""Pictures, probes and experiments for the lesson, driven by the functions that the student passes in."""

from .baselines import noise_to_templates, two_baselines
from .by_digit import accuracy_by_digit
from .descent import plot_a_run
from .forming import templates_form
from .gradients import gradient_check
from .sliding import sliding_digit

__all__ = [
    "accuracy_by_digit",
    "gradient_check",
    "noise_to_templates",
    "plot_a_run",
    "sliding_digit",
    "templates_form",
    "two_baselines",
]
