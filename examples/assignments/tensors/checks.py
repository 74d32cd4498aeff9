import numpy as np
import uses

from fenshu.course import OneOf, Question, Scalar, Tensor

one_hot = Question(
    points=2,
    inputs={"labels": Tensor("N", 0, "C-1", int), "classes": Scalar("C", "C", int)},
    exact_dtype=True,
)

normalise = Question(
    points=2,
    inputs={"x": Tensor("N D", -1e3, 1e3)},
    valid=lambda x: np.linalg.norm(x, axis=1).min() >= 0.1,
    gradient=["x"],
)

TwoLayer = Question(
    points=3,
    inputs={
        "inputs": Scalar("D", "D", int),
        "hidden": Scalar("H", "H", int),
        "classes": Scalar("C", "C", int),
        "x": Tensor("N D"),
    },
    use=uses.logits,
    gradient=["x"],
)

train_step = Question(
    points=3,
    inputs={
        "X": Tensor("N D"),
        "y": Tensor("N", 0, "C-1", int),
        "classes": Scalar("C", "C", int),
        "network": OneOf("linear", "deep"),
        "method": OneOf("SGD", "Adam"),
    },
    sizes={"C": (2, 50)},
    use=uses.three_steps,
)
