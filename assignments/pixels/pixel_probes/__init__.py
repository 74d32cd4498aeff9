"""Pictures, probes and experiments for the lesson, driven by the functions that the student passes in."""

from .cat import cat_as_numbers, moved_cat
from .depth import bent_or_straight, wider_and_wider
from .losses import loss_curve, loss_table, price_of_scale, scores_to_loss, softmax_twice
from .neighbours import choose_k, digits_l1, digits_l2, digits_shifted, some_digits, vote_picture
from .photos import cifar_subset
from .templates import digit_templates, four_pixels, score_geometry, two_headed_horse
from .xor import one_line, relu_picture, your_xor

__all__ = [
    "bent_or_straight",
    "cat_as_numbers",
    "choose_k",
    "cifar_subset",
    "digit_templates",
    "digits_l1",
    "digits_l2",
    "digits_shifted",
    "four_pixels",
    "loss_curve",
    "loss_table",
    "moved_cat",
    "one_line",
    "price_of_scale",
    "relu_picture",
    "score_geometry",
    "scores_to_loss",
    "softmax_twice",
    "some_digits",
    "two_headed_horse",
    "vote_picture",
    "wider_and_wider",
    "your_xor",
]
