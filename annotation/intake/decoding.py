"""From an image file's bytes to upright sRGB pixels. Free of Django, so notebooks can use it."""

import io
import struct
from functools import lru_cache

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from annotation.errors import Refusal

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "HEIF", "AVIF"]
MAX_PIXELS = 80_000_000
PLAIN_MODES = ("RGB", "CMYK", "L")
SRGB = ImageCms.createProfile("sRGB")
# What Pillow's decoders raise on a broken file.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)


def decode(content: bytes, side: int) -> tuple[Image.Image, str]:
    """The image upright, in 8-bit sRGB, no longer than `side`; and its format's extension."""
    image = _open(content, side, of_longer_side=True)
    extension = "." + (image.format or "").lower().replace("jpeg", "jpg").replace("mpo", "jpg")
    if image.mode in PLAIN_MODES and not image.has_transparency_data:
        # Fewer pixels then go through the colour profile.
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image = _to_srgb(image)
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image.info.clear()
    return image, extension


def open_upright(content: bytes, at_least: int) -> Image.Image:
    """Upright and in sRGB. A JPEG is decoded smaller, while both sides stay `at_least` long."""
    return _to_srgb(_open(content, at_least, of_longer_side=False))


def _open(content: bytes, length: int, of_longer_side: bool) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        scale = length / (max(image.size) if of_longer_side else min(image.size))
        image.draft(None, (max(1, int(image.width * scale)), max(1, int(image.height * scale))))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
    except UnidentifiedImageError:
        raise Refusal("This is not an image in a known format.") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refusal(f"The image has more than {MAX_PIXELS // 1_000_000} megapixels.") from None
    except DAMAGE as error:
        raise Refusal(f"The image is damaged ({error}).") from error
    return image


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    # Pillow's own conversion of deep greys clips at 255 instead of scaling.
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    elif image.mode == "F" and np.asarray(image).max() <= 1:
        image = image.point(lambda value: value * 255)
    alpha = None
    if image.has_transparency_data:
        image = image if image.mode == "LA" else image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode not in PLAIN_MODES:
        image = image.convert("L" if image.mode in ("LA", "1", "F") else "RGB")
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        # Without its cache of the last pixel, threads can share a transform.
        return ImageCms.buildTransform(source, SRGB, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
    except (OSError, ImageCms.PyCMSError):
        return None  # Browsers ignore a broken profile too.
