"""Pictures that leave the image folder, in hand-outs and reports. They hold pixels and nothing else."""

import io
from pathlib import Path
from typing import Literal

from PIL import Image

from crowddesk.images.decode import decode, shrink

PreviewSize = Literal["small", "normal", "original"]
LONGEST = {"small": 640, "normal": 1280}
_BUDGET = {"small": 24_000, "normal": 96_000}


def encode_preview(file: Path, size: PreviewSize) -> bytes:
    """A picture for a hand-out, which `decode` reads."""
    if size == "original":
        return _encoded(decode(file), "JPEG", quality=92, subsampling=0)
    return _encoded(decode(file, LONGEST[size]), "WEBP", quality=60, method=2)


def thumbnail_bytes(image: Image.Image, longest: int) -> bytes:
    """A decoded image as a small JPEG, which every browser and mail program shows."""
    return _encoded(shrink(image, longest), "JPEG", quality=80, optimize=True)


def _encoded(image: Image.Image, format: str, **options: object) -> bytes:
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()
