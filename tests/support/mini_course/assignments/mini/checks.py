import judges
import numpy as np

from fenshu.course import Array, Choice, Example, Number, Question

positive_part = Question(points=2, inputs={"x": Array("N", dtype=(float, int))})

positive_total = Question(
    points=3,
    inputs={"x": Array("N")},
    examples=[Example(np.array([1.0, -2.0, 4.0]), value=5, says="1 and 4 should make 5; yours is {got}.")],
)

row_means = Question(points=2.5, inputs={"X": Array("N D")}, forbid=["numpy.average"])

long_vector = Question(points=1, judge=judges.has_length_five)

concept_count = Number(points=1)

concept_pick = Choice("ABC", points=0.5)
