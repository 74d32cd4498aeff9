"""The probe in which a digit moves, and the magnitudes of its spectrum stay."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np

from fenshu_student import demonstration, live

from .digits import split_digits
from .drawing import tiles
from .showing import paragraph, speaker


@demonstration
def sliding_digit(spectrum: Callable, language: str = "en") -> None:
    say, digit = speaker(language), split_digits()[0].pixels[3].reshape(8, 8).astype(float)
    shift = widgets.IntSlider(1, min=0, max=7, description=say("shift", "平移"))

    def magnitudes(image: np.ndarray) -> np.ndarray:
        return np.abs([spectrum(row) for row in image])

    def view() -> str:
        images = np.array([digit, np.roll(digit, shift.value, axis=1)])
        spectra = np.array([magnitudes(image) for image in images])
        by_pixel, by_wave = (np.linalg.norm(pair[0] - pair[1]) for pair in (images, spectra))
        verdict = say(
            f"The L2 distance is {by_pixel:.1f} between the pixels, and {by_wave:.1f} between the magnitudes.",
            f"像素之間的 L2 距離是 {by_pixel:.1f}，絕對值之間的距離是 {by_wave:.1f}。",
        )
        return (
            tiles(images, say("The digit, before and after.", "平移前後的數字。"), numbered=False)
            + tiles(
                spectra, say("The magnitudes of each row's spectrum.", "每一列頻譜的絕對值。"), numbered=False
            )
            + paragraph(verdict)
        )

    live(view, shift)
