from generators import batch, constant_column, many_ties, narrow, other_eps, whole_numbers, wide, with_dout
from uses import distances_after_fit, vote_after_fit

from fenshu.course import Array, Backward, Forward, Group, Module, Question, Scalar

layers = Module("nets/layers.py")
knn = Module("nets/knn.py")

affine_forward = Forward(points=5, inputs={"x": Array("N D"), "w": Array("D M"), "b": Array("M")})
affine_backward = Backward(points=9, of=affine_forward, dout=Array("N M"), gradients=["dx", "dw", "db"])


CORNERS = {
    "large_values": wide,
    "small_variance": narrow,
    "constant_column": constant_column,
    "other_eps": other_eps,
}
batchnorm_forward = Forward(points=7, inputs=batch, groups=CORNERS)
batchnorm_backward = Backward(
    points=12,
    of=batchnorm_forward,
    inputs=with_dout(batch),
    groups={name: with_dout(generate) for name, generate in CORNERS.items()},
    gradients=["dx", "dgamma", "dbeta"],
)


class KNN:
    given = ("fit",)

    distances = Question(points=6, inputs=whole_numbers, use=distances_after_fit, no_loops=True)
    vote = Question(
        points=6,
        inputs={"y": Array("N", 0, 999, int), "distances": Array("M N", 0, 1e6), "k": Scalar(1, "N", int)},
        use=vote_after_fit,
        groups={
            "tied_votes": Group(many_ties),
            "many_equal_distances": Group(many_ties, sizes=(25, 50), cases=12),
        },
    )
