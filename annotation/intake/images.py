"""From an image file to a stored original, a rendition and a thumbnail."""

import hashlib
import io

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
MAX_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
RENDITION_SIDE = 1600
THUMBNAIL_SIDE = 360
SRGB = ImageCms.createProfile("sRGB")


def store_files(content: bytes) -> Picture:
    """Write an image's files and return its unsaved row. No database, so safe in threads."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"The image is larger than {MAX_BYTES // 1_000_000} MB.")
    image, extension = decode(content, RENDITION_SIDE)
    digest = hashlib.sha256(content).hexdigest()
    picture = Picture(digest=digest, extension=extension, width=image.width, height=image.height)
    default_storage.save(pictures.original_name(picture), ContentFile(content))
    _save_jpeg(image, pictures.rendition_name(picture.digest), quality=90)
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    _save_jpeg(image, pictures.thumbnail_name(picture.digest), quality=80)
    picture.likeness = likeness(image)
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
        image = _to_srgb(ImageOps.exif_transpose(opened))
    except UnidentifiedImageError:
        raise Refusal("This is not an image in a known format.") from None
    except Image.DecompressionBombError:
        raise Refusal(f"The image has more than {MAX_PIXELS // 1_000_000} megapixels.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Refusal(f"The image is damaged ({error}).") from error
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image.info.clear()
    return image, extension


def likeness(image: Image.Image) -> str:
    """A difference hash: whether each of 8 x 8 cells is brighter than its right neighbour."""
    cells = np.asarray(image.convert("L").resize((9, 8), Image.Resampling.BOX))
    return np.packbits(cells[:, 1:] > cells[:, :-1]).tobytes().hex()


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Pillow's own conversion clips at 255 instead of scaling.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
    if image.mode not in ("RGB", "CMYK", "L"):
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
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=quality)
    default_storage.save(name, ContentFile(encoded.getvalue()))
