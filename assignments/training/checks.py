from functools import partial

import generators
import numpy as np
import uses
from held_out import TEST_X, is_accurate

from fenshu.course import Array, Group, Inputs, Question, Scalar, Tolerance, Value, Written


def both(english: str, chinese: str) -> dict[str, str]:
    return {"en": english, "zh-TW": chinese}


squared_distances = Question(
    points=8,
    inputs=generators.pixel_rows,
    no_loops=True,
    groups={
        "size_one": Group(generators.one_thin_side, sizes=(2, 50), cases=10),
        "extremes": Group(generators.black_and_white, sizes=(2, 50), cases=5),
    },
)


def neighbours(brightest: int, rows: tuple[int, int], columns: tuple[int, int]) -> Inputs:
    arguments = {
        "X": Array("N D", 0, brightest, int),
        "y": Array("N", 0, 9, int),
        "queries": Array("M D", 0, brightest, int),
        "k": Scalar(1, "N", int),
    }
    return Inputs(arguments, {"N": rows, "D": columns, "M": (1, 10)})


NearestNeighbour = Question(
    points=12,
    inputs=neighbours(16, rows=(1, 50), columns=(1, 64)),
    use=uses.fit_and_predict,
    raises=RuntimeError,
    groups={
        "crowded": Group(neighbours(1, (20, 50), (1, 3)), both("many equal distances", "許多相等的距離")),
        "refit": Group(use=uses.fit_twice, title=both("a second fit", "第二次 fit"), weight=0.75),
        "apart": Group(use=uses.fit_another, title=both("two objects", "兩個物件"), weight=0.75),
        "unfitted": Group(
            use=uses.never_fit, title=both("predict before fit", "還沒 fit 就 predict"), weight=0.75
        ),
    },
)

mean_images = Value(points=4)

numerical_gradient = Question(
    points=10,
    inputs=generators.smooth_function,
    may_change=["x"],
    tolerance=Tolerance(absolute=1e-7, relative=1e-6),
)

one_hot = Question(
    points=6,
    inputs={"labels": Array("N", 0, "C-1", int), "classes": Scalar("C", "C", int)},
    raises=ValueError,
    groups={
        "too_large": Group(
            partial(generators.with_stray_label, is_negative=False),
            both("a label too large", "標籤太大"),
            weight=0.5,
        ),
        "negative": Group(
            partial(generators.with_stray_label, is_negative=True),
            both("a negative label", "標籤是負的"),
            weight=0.5,
        ),
    },
)

softmax_loss = Question(
    points=18,
    inputs={
        "W": Array("C D"),
        "X": Array("N D"),
        "labels": Array("N", 0, "C-1", int),
        "strength": Scalar(0, 1e3),
    },
    parts={"loss": 1, "dW": 2},
)

sgd_step = Question(
    points=4,
    inputs={"W": Array("C D"), "dW": Array("C D"), "rate": Scalar(0, 1e3)},
    in_place=["W"],
)

sample_batch = Question(
    points=6,
    inputs=generators.batch_request,
    groups={
        "small": Group(generators.batch_request, sizes=(2, 4), cases=2),
        "ends": Group(
            generators.one_or_all,
            both("one index, or all", "只抽一個，或全部都抽"),
            weight=0.5,
            cases=5,
            sizes=(1, 50),
        ),
    },
    ordered=False,
)

plot_losses = Question(
    points=5,
    inputs={"train": Array("N", 0, 10), "validation": Array("N", 0, 10)},
    figure=True,
)

why_regularise = Written(
    points=4,
    rubric={
        "Describes what the penalty does to the templates in the probe": 1,
        "Says that scaling W up lowers the loss of right answers, and changes no prediction": 1,
        "Links small weights to doing better on unseen digits": 1,
        "Says that too much strength underfits, so it is chosen on validation data": 1,
    },
)

digits_model = Value(
    points=10,
    use=lambda model, X: model.predict(X),
    example=[np.arange(3 * 64).reshape(3, 64) % 17],
    inputs=[TEST_X],
    judge=is_accurate,
)

class_accuracy = Question(
    points=6,
    inputs=generators.predictions,
    groups={
        "picked": Group(
            generators.picked_predictions, both("rows with another index", "索引不是從 0 數起的表格")
        )
    },
)

SIGNAL = {"x": Array("N", -10, 10)}

spectrum = Question(
    points=7,
    inputs=SIGNAL,
    # The transform of one or two numbers is real, so it hides most mistakes.
    sizes={"N": (3, 32)},
    groups={
        "size_one": Group(generators.one_or_two_numbers, cases=6, weight=0.5),
        "long": Group(Inputs(SIGNAL, {"N": (9, 32)}), both("longer rows", "較長的列"), sizes=(1, 24)),
    },
    tolerance=Tolerance(absolute=1e-6, relative=0),
    forbid=["numpy.fft"],
)
