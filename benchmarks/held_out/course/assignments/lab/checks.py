from fenshu.course import Array, Question, Scalar

sigmoid = Question(inputs={"z": Array("N D", dtype=(float, int))})
binary_cross_entropy = Question(inputs={"y": Array("N", 0, 1, int), "p": Array("N", 0, 1)})
covariance = Question(inputs={"X": Array("N D", -100, 100)}, sizes={"N": (2, 50)})
poly_features = Question(inputs={"x": Array("N", -10, 10), "degree": Scalar(0, 8, int)})
central_diff = Question(
    inputs={"y": Array("N", dtype=(float, int)), "h": Scalar(0.01, 10)}, sizes={"N": (2, 50)}
)
minmax_scale = Question(inputs={"X": Array("N D", dtype=(float, int))})
accuracy = Question(
    inputs={"scores": Array("N C"), "labels": Array("N", 0, "C-1", int)}, sizes={"C": (2, 10)}
)
ridge_loss = Question(
    inputs={
        "X": Array("N D", -10, 10),
        "y": Array("N", -10, 10),
        "w": Array("D", -10, 10),
        "b": Scalar(-10, 10),
        "lam": Scalar(0, 10),
    },
)
horner = Question(
    inputs={"coeffs": Array("K", -10, 10), "x": Array("N", -5, 5, dtype=(float, int))}, sizes={"K": (1, 8)}
)
normalize_rows = Question(inputs={"X": Array("N D", dtype=(float, int))})
