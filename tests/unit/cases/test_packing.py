"""What a worker is sent of a case."""

from hypothesis import given

from fenshu_student.cases.case import Case
from fenshu_student.cases.packing import pack_cases, unpack_in_worker
from fenshu_student.values import codec
from sample_values import VALUES


@given(VALUES)
def test_a_worker_gets_the_arguments_as_they_are_and_nothing_of_what_is_expected(value):
    packed = pack_cases([Case(codec.carried((value,)), "the secret")])
    ((arguments, *_),) = unpack_in_worker(packed)
    assert repr(arguments) == repr((value,)) and b"secret" not in packed
