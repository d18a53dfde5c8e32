"""The 47 features of Schifanella, Redi and Aiello, "An Image is Worth More than a Thousand
Favorites" (ICWSM 2015), section 5."""

import numpy as np
from PIL import Image

from scoring.features import colour, layout, texture

NAMES = (*colour.NAMES, *layout.NAMES, *texture.NAMES)

# Every image is measured on a square of this side, so a JPEG can be decoded at reduced size.
SIDE = 128


def paper_features(image: Image.Image) -> np.ndarray:
    """The features of an RGB image, in the order of NAMES."""
    square = image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    grey = square.convert("L")
    pixels = np.asarray(grey)
    luminance = pixels.astype(np.float32)
    return np.concatenate(
        [
            colour.colour_features(square, luminance),
            [layout.asymmetry(luminance)],
            layout.saliency_in_thirds(np.asarray(grey.reduce(2), np.float32)),
            texture.haralick(pixels),
        ],
        dtype=np.float32,
    )
