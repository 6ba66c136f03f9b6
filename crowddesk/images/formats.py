"""Which files are images, how one is opened, and what is said when it cannot be."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import BinaryIO

from PIL import Image, ImageFile

from crowddesk.errors import InputError

MAX_PIXELS = 250_000_000
"""Admits the 200-megapixel photos of phones. At full resolution such an image takes 1 GB."""
Image.MAX_IMAGE_PIXELS = max(MAX_PIXELS, Image.MAX_IMAGE_PIXELS or 0)

SUFFIXES = frozenset(
    {"jpg", "jpeg", "jpe", "jfif", "mpo", "png", "apng", "tif", "tiff", "webp", "bmp", "gif"}
    | {"heic", "heif", "hif", "avif", "avifs"}
)
UNSUPPORTED = "it is not a JPEG, PNG, TIFF, WebP, BMP, GIF, HEIC or AVIF image"
HEAD_BYTES = 64

# Each group is named after Pillow's plugin for the format.
_SIGNATURE = re.compile(
    rb"(?P<Jpeg>\xff\xd8\xff)|(?P<Png>\x89PNG)|(?P<Tiff>II[*+]\0|MM\0[*+])|(?P<WebP>RIFF....WEBP)"
    rb"|(?P<Bmp>BM)|(?P<Gif>GIF8)|(?P<Avif>....ftyp(?:....){0,8}avi[fs])"
    rb"|(?P<Heif>....ftyp(?:he[iv][cxms]|m[is]f1))",
    re.DOTALL,
)


def format_of(head: bytes) -> str | None:
    """The format that a file's first HEAD_BYTES announce, whatever the file is called."""
    match = _SIGNATURE.match(head)
    return match.lastgroup if match else None


def read_format(stream: BinaryIO) -> str:
    """The format of an open file, which is left at its start."""
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    name = format_of(head)
    if name is None:
        raise InputError(UNSUPPORTED if head else "the file is empty")
    return name


def open_picture(stream: BinaryIO) -> ImageFile.ImageFile:
    """Read the header only. Call it within `explained`."""
    name = read_format(stream)
    load_plugin(name)
    picture = Image.open(stream, formats=[name.upper()])
    check_size(*picture.size)
    return picture


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def explained(name: str | None = None) -> Iterator[None]:
    """Turn whatever reading an image raises into a sentence, about the named file if one is given.

    Decoders fail on damaged data with almost any type of exception, so all are caught.
    """
    try:
        yield
    except Exception as error:
        reason = _reason(error)
        sentence = f"“{name}” cannot be shown: {reason}." if name else f"{reason[0].upper()}{reason[1:]}."
        raise InputError(sentence) from error


def _reason(error: Exception) -> str:
    match error:
        case InputError():
            return str(error)
        case FileNotFoundError() | NotADirectoryError():
            return "the file is missing"
        case Image.DecompressionBombError() | Image.DecompressionBombWarning():
            return f"it has more than {MAX_PIXELS // 1_000_000} million pixels"
        case MemoryError():
            return "there is not enough memory for it"
        case OSError(errno=int(), strerror=str(cause)):
            return f"the file cannot be read ({cause.lower()})"
        case _ if isinstance(error, EOFError) or "truncated" in str(error).lower():
            return "the file is truncated, as after a copy that did not finish"
        case _:
            return (
                "the file is damaged or incomplete, or is a variant of its format that CrowdDesk cannot read"
            )


@cache
def load_plugin(name: str) -> None:
    """Loading every decoder would delay the first question, so each waits for its first file."""
    if name == "Heif":
        import pillow_heif

        pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
    else:
        importlib.import_module(f"PIL.{name}ImagePlugin")
