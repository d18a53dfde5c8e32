"""From an image file to a stored original, a rendition and a thumbnail."""

import hashlib
import io
import struct
import tempfile
from typing import IO

import numpy as np
import pillow_heif
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from annotation import pictures
from annotation.errors import Refusal
from annotation.models import Picture

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "HEIF", "AVIF"]
EXTENSIONS = {
    ".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif",
    ".avif",
}  # fmt: skip
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP"
MAX_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
RENDITION_SIDE = 1600
THUMBNAIL_SIDE = 360
PLAIN_MODES = ("RGB", "CMYK", "L")
SRGB = ImageCms.createProfile("sRGB")
COSINES = np.cos(np.pi * np.outer(np.arange(8), np.arange(32) + 0.5) / 32)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"The image is larger than {MAX_BYTES // 1_000_000} MB.")


def read_limited(file: IO[bytes]) -> bytes:
    """An image file's content, of which no more than the limit is ever read."""
    blocks, size = [], 0
    while block := file.read(2**20):
        blocks.append(block)
        check_size(size := size + len(block))
    return b"".join(blocks)


def store_files(content: bytes) -> Picture:
    """Write an image's files and return its unsaved row. No database, so safe in threads."""
    check_size(len(content))
    image, extension = decode(content, RENDITION_SIDE)
    digest = hashlib.sha256(content).hexdigest()
    picture = Picture(digest=digest, extension=extension, width=image.width, height=image.height)
    default_storage.save(pictures.original_name(picture), ContentFile(content))
    _save_jpeg(image, pictures.rendition_name(picture.digest), quality=90)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    _save_jpeg(image, pictures.thumbnail_name(picture.digest), quality=80)
    picture.likeness = likeness(image)
    picture.tint = image.resize((1, 1), Image.Resampling.BOX).tobytes().hex()
    return picture


def store_picture(content: bytes) -> Picture:
    picture = store_files(content)
    Picture.objects.bulk_create([picture], ignore_conflicts=True)
    return picture


def decode(content: bytes, side: int) -> tuple[Image.Image, str]:
    """The image upright, in 8-bit sRGB, no longer than `side`; and its format's extension."""
    try:
        opened = Image.open(io.BytesIO(content), formats=FORMATS)
        if opened.width * opened.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        extension = "." + (opened.format or "").lower().replace("jpeg", "jpg").replace("mpo", "jpg")
        scale = min(1, side / max(opened.size))
        opened.draft(None, (max(1, int(opened.width * scale)), max(1, int(opened.height * scale))))
        opened.load()
        ImageOps.exif_transpose(opened, in_place=True)
        if opened.mode in PLAIN_MODES and not opened.has_transparency_data:
            # Fewer pixels then go through the colour profile.
            opened.thumbnail((side, side), Image.Resampling.LANCZOS)
        image = _to_srgb(opened)
    except UnidentifiedImageError:
        raise Refusal("This is not an image in a known format.") from None
    except Image.DecompressionBombError:
        raise Refusal(f"The image has more than {MAX_PIXELS // 1_000_000} megapixels.") from None
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        TypeError,
        struct.error,
    ) as error:
        raise Refusal(f"The image is damaged ({error}).") from error
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image.info.clear()
    return image, extension


def likeness(image: Image.Image) -> str:
    """A perceptual hash: which of the 8 x 8 lowest frequencies are above their median."""
    cells = np.asarray(image.convert("L").resize((32, 32), Image.Resampling.BOX), dtype=float)
    low = (COSINES @ cells @ COSINES.T).round(3)
    return np.packbits(low > np.median(low)).tobytes().hex()


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips at 255 instead of scaling.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    elif image.mode == "F" and np.asarray(image).max() <= 1:
        image = image.point(lambda value: value * 255)
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in PLAIN_MODES:
        image = image.convert("L" if image.mode in ("LA", "1", "F") else "RGB")
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            image = ImageCms.profileToProfile(image, source, SRGB, outputMode="RGB") or image
        except (OSError, ImageCms.PyCMSError):
            pass  # Browsers ignore a broken profile too.
    image = image.convert("RGB")
    if alpha:
        return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image


def _save_jpeg(image: Image.Image, name: str, quality: int) -> None:
    # Pillow lets other threads run while it encodes to a real file, but not to memory.
    with tempfile.TemporaryFile() as encoded:
        image.save(encoded, "JPEG", quality=quality)
        encoded.seek(0)
        default_storage.save(name, ContentFile(encoded.read()))
