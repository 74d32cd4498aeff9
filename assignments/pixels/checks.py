"""The questions of `pixels`.

A group earns its share whole or not at all, so each corner has a group of its own: a slip there keeps at
least half of the question. One light group, `mixed`, has the corners together.
"""

from dataclasses import replace

import facts
import tiny_examples
from generators import neighbours, networks, pairs, scores, votes
from generators.networks import layers_of
from generators.scores import any_of, labelled, vector, with_margin
from judges import computes_xor

from fenshu.course import Array, Choice, Group, Number, Question, Scalar


def titled(en: str, zh: str) -> dict[str, str]:
    return {"en": en, "zh-TW": zh}


MIXED = titled("several corners at once", "多種邊界情況並存")
UINT8 = titled("uint8 images", "uint8 影像")
INTEGERS = titled("integer scores", "整數分數")
LARGE_LABELS = titled("labels up to 999", "最大到 999 的標籤")
TIED_VOTES = titled("tied votes", "票數平手")
TIED_DISTANCES = titled("equal distances", "距離相同")
FAR_FROM_ZERO = titled("scores far from zero", "遠離零的分數")
FAR_ROWS = titled("rows far apart", "各列相距很遠")
EDGE_OF_EXP = titled("scores at the limits of exp", "位於 exp 極限的分數")

concept_photo_numbers = Number(points=2)
concept_cifar_values = Number(points=2)
concept_chance = Number(points=2, percent=True)
concept_hard_images = Choice("ABCDEFG", several=True, points=2)

IMAGE_PAIRS = {
    "vectors": Group(pairs.vectors, titled("vectors", "向量"), weight=3),
    "grey": Group(pairs.grey, titled("two dimensions", "二維陣列"), weight=1.5),
    "colour": Group(pairs.colour, titled("three and four dimensions", "三維與四維陣列")),
    "size_one": Group(pairs.single_rows, weight=0.5),
    "large": Group(pairs.large, weight=0.5, cases=3),
    "uint8": Group(pairs.unsigned, UINT8, weight=2),
    "fractions": Group(pairs.fractions, titled("fractions and negative values", "小數與負數")),
    "extremes": Group(pairs.huge),
    "close": Group(pairs.close, titled("nearly equal images", "幾乎相同的影像"), weight=0.5),
    "ties": Group(pairs.repeats, weight=0.5),
    "mixed": Group(pairs.mixed, MIXED, weight=0.5),
    "non_contiguous": Group(pairs.grey, weight=0.5, non_contiguous=True),
}
l1_distance = Question(points=6, groups=IMAGE_PAIRS, examples=facts.THE_CAT)
l2_distance = Question(points=4, groups=IMAGE_PAIRS)

knn_vote = Question(
    points=8,
    groups={
        "typical": Group(votes.typical, weight=4, cases=20),
        "ends_of_k": Group(votes.ends_of_k, titled("smallest and largest k", "最小與最大的 k")),
        "large": Group(votes.large, cases=6),
        "large_labels": Group(votes.large_labels, LARGE_LABELS),
        "extremes": Group(votes.extreme_distances, weight=0.5),
        "close": Group(votes.close_distances, titled("nearly equal distances", "幾乎相同的距離"), weight=0.5),
        "tied_votes": Group(votes.tied_votes, TIED_VOTES, weight=1.5, cases=20),
        "tied_distances": Group(votes.tied_distances, TIED_DISTANCES, weight=0.75),
        "long_ties": Group(
            votes.long_tied_distances, titled("many equal distances", "大量相同的距離"), weight=0.75
        ),
        "mixed": Group(votes.both_ties, MIXED, weight=0.5),
    },
)

knn_predict = Question(
    points=7,
    groups={
        "typical": Group(neighbours.typical, weight=3.5, cases=16),
        "images": Group(neighbours.images, titled("images that are not flat", "未攤平的影像"), weight=1.5),
        "size_one": Group(neighbours.ends),
        "large": Group(neighbours.large, cases=2),
        "uint8": Group(neighbours.unsigned, UINT8, weight=1.5),
        "large_labels": Group(neighbours.large_labels, LARGE_LABELS, weight=0.5),
        "tied_votes": Group(neighbours.tied_votes, TIED_VOTES),
        "tied_distances": Group(neighbours.tied_distances, TIED_DISTANCES),
        "mixed": Group(neighbours.mixed, MIXED, weight=0.5),
    },
    examples=tiny_examples.KNN_PREDICT,
)

CLASSIFIER = {"X": Array("N D"), "W": Array("C D"), "b": Array("C")}
linear_scores = Question(points=5, inputs=CLASSIFIER, examples=[facts.SHAPE_OF_W])
bias_trick = Question(points=4, inputs=CLASSIFIER, examples=[facts.SHAPE_OF_W1])
concept_weight_count = Number(points=2)

BATCH_SIZES = {"N": (1, 500), "C": (1, 100)}

softmax = Question(
    points=8,
    inputs={"scores": Array("N C", -1e4, 1e4, (float, int))},
    sizes=BATCH_SIZES,
    groups={
        "large": Group(scores.large, cases=3),
        "vectors": Group(vector(any_of(scores.typical, scores.size_one)), titled("one image", "單張影像")),
        "wide": Group(
            any_of(scores.wide, scores.wide, scores.tiny),
            titled("wide and narrow gaps", "很大與很小的分數差"),
            weight=0.5,
        ),
        "far_from_zero": Group(scores.far_from_zero, FAR_FROM_ZERO, weight=0.5),
        "edge_of_exp": Group(scores.edge_of_exp, EDGE_OF_EXP, weight=0.25, cases=6),
        "far_rows": Group(scores.far_rows, FAR_ROWS, weight=0.5),
        "mixed": Group(any_of(scores.mixed, vector(scores.mixed)), MIXED, weight=0.5, cases=24),
    },
    examples=facts.POWERS_OF_E,
)

cross_entropy = Question(
    points=9,
    # The implied groups stay near zero, where an epsilon inside the logarithm does no harm.
    inputs={"scores": Array("N C", -2, 2, (float, int)), "labels": Array("N", 0, "C-1", int)},
    sizes=BATCH_SIZES,
    groups={
        "large": Group(labelled(scores.large), cases=3),
        "extremes": Group(labelled(scores.whole_range), weight=0.5),
        "leading": Group(scores.leading, titled("the right class leads", "正確類別領先"), weight=0.5),
        "trailing": Group(scores.trailing, titled("the right class trails", "正確類別落後"), cases=16),
        "far_from_zero": Group(labelled(scores.far_from_zero), FAR_FROM_ZERO, weight=0.5),
        "edge_of_exp": Group(labelled(scores.edge_of_exp), EDGE_OF_EXP, weight=0.25, cases=6),
        "far_rows": Group(labelled(scores.far_rows), FAR_ROWS, weight=0.5),
        "mixed": Group(labelled(scores.mixed), MIXED, weight=0.5),
    },
    examples=facts.CROSS_ENTROPIES,
)

hinge_loss = Question(
    points=8,
    groups={
        "typical": Group(with_margin(scores.typical, 1.0), weight=3),
        "size_one": Group(with_margin(scores.size_one, 1.0)),
        "square": Group(with_margin(scores.square, 1.0)),
        "large": Group(with_margin(scores.large, 1.0), cases=3),
        "ties": Group(with_margin(scores.ties, 1.0)),
        "extremes": Group(
            with_margin(any_of(scores.far_from_zero, scores.far_rows, scores.whole_range), 1.0), weight=0.5
        ),
        "default_margin": Group(labelled(scores.typical), titled("no margin given", "未指定 margin")),
        "margins": Group(
            with_margin(scores.typical, 0.001, 0.5, 2, 2.5, 10.0, 1e3), titled("other margins", "其他 margin")
        ),
        "zero_margin": Group(
            with_margin(any_of(scores.typical, scores.tiny), 0.0, 0),
            titled("a margin of 0", "margin 為 0"),
            weight=0.5,
        ),
        "int64": Group(with_margin(scores.integers, 1.0, 0.5, 1.5, 2.25), INTEGERS),
        "mixed": Group(
            with_margin(any_of(scores.mixed, scores.ties, scores.size_one), 0.0, 0.25, 3, 1e3),
            MIXED,
            weight=0.5,
            cases=20,
        ),
    },
    examples=facts.HINGE_LOSSES,
)

l2_penalty = Question(points=3, inputs={"W": Array("C D"), "strength": Scalar(0, 1e3)})

relu = Question(
    points=3,
    inputs={"x": Array("N D")},
    groups={"any_rank": Group(networks.any_rank, titled("other numbers of dimensions", "其他維度的陣列"))},
    examples=[facts.XOR_HIDDEN_POINTS],
)

NETWORKS = {
    "typical": Group(networks.typical, weight=3),
    "depths": Group(networks.every_depth, titled("from one layer to six", "從一層到六層"), weight=1.5),
    "size_one": Group(networks.size_one),
    "square": Group(networks.square),
    "large": Group(networks.large, cases=2),
    "ties": Group(networks.repeats, titled("zeros and repeated layers", "零與重複的層"), weight=0.5),
    "extremes": Group(networks.extremes),
}
mlp_forward = Question(
    points=8,
    groups={
        **NETWORKS,
        "close": Group(
            networks.cancelling, titled("large, nearly equal inputs", "很大且相近的輸入"), weight=0.5, cases=4
        ),
    },
    examples=tiny_examples.MLP_FORWARD,
)
collapse_linear = Question(
    points=5,
    groups={name: replace(group, generate=layers_of(group.generate)) for name, group in NETWORKS.items()},
    examples=[facts.TWO_LINEAR_LAYERS],
)
xor_network = Question(points=4, judge=computes_xor)

concept_shortcut = Choice("ABCD", points=2)
concept_close_pixels = Choice("ABCD", points=2)
concept_linear_stack = Choice("ABCD", points=2)
concept_confidence = Choice("ABCD", points=2)
