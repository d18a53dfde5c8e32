"""From an image file to a stored original, a rendition and a thumbnail."""

import hashlib
import tempfile
from typing import IO

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from annotation import pictures
from annotation.errors import Refusal
from annotation.intake.decoding import decode
from annotation.models import Picture

EXTENSIONS = {
    ".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif",
    ".avif",
}  # fmt: skip
FORMAT_NAMES = "JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP"
MAX_BYTES = 100_000_000
RENDITION_SIDE = 1600
THUMBNAIL_SIDE = 360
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


def likeness(image: Image.Image) -> str:
    """A perceptual hash: which of the 8 x 8 lowest frequencies are above their median."""
    cells = np.asarray(image.convert("L").resize((32, 32), Image.Resampling.BOX), dtype=float)
    low = (COSINES @ cells @ COSINES.T).round(3)
    return np.packbits(low > np.median(low)).tobytes().hex()


def _save_jpeg(image: Image.Image, name: str, quality: int) -> None:
    # Pillow lets other threads run while it encodes to a real file, but not to memory.
    with tempfile.TemporaryFile() as encoded:
        image.save(encoded, "JPEG", quality=quality)
        encoded.seek(0)
        default_storage.save(name, ContentFile(encoded.read()))
