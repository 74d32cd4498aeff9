"""A source of randomness that is passed as an argument: a NumPy generator, or the integer that seeds one."""

from dataclasses import dataclass
from typing import Any

from numpy.random import Generator, default_rng

from fenshu_student.values.value_type import Reader, ValueType, Walk, Writer, expect


@dataclass(frozen=True)
class Seed:
    number: int
    is_generator: bool = True


class Seeds(ValueType):
    classes = (Seed,)
    tags = ("seed",)

    def takes(self, value: Any) -> bool:
        return isinstance(value, Generator)

    def encode(self, value: Any, writer: Writer) -> Any:
        seed = value if type(value) is Seed else Seed(int(value.integers(1000)))
        return {"seed": [seed.number, seed.is_generator]}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        number, is_generator = expect(list, content)
        return Seed(abs(expect(int, number)) % 2**32, expect(bool, is_generator))

    def live(self, value: Any, layout: str) -> Any:
        return default_rng(value.number) if value.is_generator else value.number

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        """Drawing from a generator does not count as changing the argument."""
        return "seed"

    def outline(self, value: Any) -> Any:
        return "?"

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        return self.code(value, "C", walk)

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        return f"np.random.default_rng({value.number})" if value.is_generator else str(value.number)
