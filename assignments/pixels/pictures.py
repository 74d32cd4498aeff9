"""An 8×8 cat and dog, and three changes that leave a cat a cat."""

import numpy as np

_GREYS = {".": 0, "-": 70, "+": 130, "#": 210}


def _draw(sketch: str) -> np.ndarray:
    return np.array([[_GREYS[mark] for mark in row] for row in sketch.split()], dtype=np.uint8)


CAT = _draw("""
    #.....+.
    ##...++.
    ##+#+##.
    #.###.#.
    #######.
    +##-##+.
    .#+#+#..
    ..###...
""")

DOG = _draw("""
    ..####..
    ++####++
    ++####++
    +#.##.#+
    ++####++
    +.#..#.+
    ..####..
    ...+....
""")


def shift_right(image: np.ndarray, pixels: int = 1) -> np.ndarray:
    """Move a grey image, or a stack of them, to the right (left if negative); black fills the gap."""
    moved = np.roll(image, pixels, axis=-1)
    gap = slice(0, pixels) if pixels >= 0 else slice(pixels, None)
    moved[..., gap] = 0
    return moved


def brighten(image: np.ndarray, amount: int) -> np.ndarray:
    return np.clip(image.astype(np.int64) + amount, 0, 255).astype(np.uint8)


def flip(image: np.ndarray) -> np.ndarray:
    """Mirror a grey image from left to right."""
    return image[..., ::-1].copy()
