"""Contrast, HSV means, emotional dimensions and Itten's histograms: 33 of the paper's features."""

import numpy as np
from PIL import Image

HUES = (
    "red", "orange", "yellow", "chartreuse", "green", "spring green", "cyan", "azure", "blue",
    "violet", "magenta", "rose",
)  # fmt: skip
SATURATIONS = ("very low", "low", "medium", "high", "very high")
BRIGHTNESSES = ("dark", "middling", "light")
CHANNELS = ("hue", "saturation", "brightness")

NAMES = (
    "Luminance contrast",
    *(f"Mean {channel}" for channel in CHANNELS),
    *(f"Mean {channel} of the centre" for channel in CHANNELS),
    "Pleasure",
    "Arousal",
    "Dominance",
    *(f"Share of hue: {hue}" for hue in HUES),
    *(f"Share of saturation: {level}" for level in SATURATIONS),
    *(f"Share of brightness: {level}" for level in BRIGHTNESSES),
    *(f"Itten contrast of {channel}" for channel in CHANNELS),
)

_LEVELS = np.arange(256)
# For each channel, the bin of each of its 256 levels. A hue's bin is centred on that hue.
_BINS = (
    np.rint(_LEVELS * len(HUES) / 255).astype(int) % len(HUES),
    _LEVELS * len(SATURATIONS) // 256,
    _LEVELS * len(BRIGHTNESSES) // 256,
)
# The paper's equation 2: weights of mean saturation and mean brightness.
_EMOTIONS = np.array([[0.22, 0.69], [0.60, -0.31], [0.32, 0.76]])


def colour_features(square: Image.Image, luminance: np.ndarray) -> np.ndarray:
    hsv = square.convert("HSV")
    third = round(hsv.width / 3)
    whole = _level_shares(hsv)
    centre = _level_shares(hsv.crop((third, third, hsv.width - third, hsv.height - third)))
    means = whole @ _LEVELS / 255
    histograms = [np.bincount(bins, shares) for bins, shares in zip(_BINS, whole, strict=True)]
    # The floor of one level keeps a black image finite.
    contrast = np.ptp(luminance) / max(luminance.mean(), 1)
    return np.concatenate(
        [
            [contrast],
            means,
            centre @ _LEVELS / 255,
            _EMOTIONS @ means[1:],
            *histograms,
            [histogram.std() for histogram in histograms],
        ]
    )


def _level_shares(hsv: Image.Image) -> np.ndarray:
    return np.array(hsv.histogram(), float).reshape(3, 256) / (hsv.width * hsv.height)
