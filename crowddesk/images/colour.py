"""From the pixels that a file holds to the 8-bit sRGB that a screen shows."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PIL import Image

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.ImageCms import ImageCmsTransform

GROUND = (176, 176, 176)
"""Behind transparent pixels: a grey on which both black and white drawings can be seen."""

DIM = 1 << 14
"""16-bit data that stays below this comes from a sensor with fewer bits, and would look black."""


def visible_ramp(values: "NDArray[Any]") -> Image.Image:
    """An 8-bit image of 16-bit, 32-bit or floating-point values.

    A 16-bit picture that uses its range keeps its tones. Anything else is a measurement, and is
    stretched between its 0.1th and 99.9th percentiles so that a hot pixel cannot darken the rest.
    """
    import numpy as np

    step = 1 + int((values.size / 250_000) ** 0.5)
    sample = values[::step, ::step]
    sample = sample[np.isfinite(sample)].astype(np.float64)
    low, high = np.percentile(sample, [0.1, 99.9]) if sample.size else (0.0, 0.0)
    if low == high:
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    if values.dtype.kind == "u" and high >= DIM and (high - low >= DIM or low == high):
        low, high = 0, 65535
    elif low == high:
        low, high = min(0, 2 * low), max(0, 2 * high) or 1
    with np.errstate(over="ignore", invalid="ignore"):
        levels = values.astype(np.float32)
        levels -= np.float32(low)
        levels *= np.float32(255 / (high - low))
    levels += 0.5
    return Image.fromarray(np.fmin(np.fmax(levels, 0, out=levels), 255, out=levels).astype(np.uint8))


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Apply the colour profile and put transparency on GROUND."""
    alpha = image.getchannel("A") if image.mode in ("LA", "RGBA") else None
    if alpha:
        image = image.convert(image.mode[:-1])
    transform = _transform(profile, image.mode) if profile else None
    if transform:
        image = transform.apply(image)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    return Image.composite(image, Image.new("RGB", image.size, GROUND), alpha) if alpha else image


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None where the profile is sRGB already, or is broken, which browsers also treat as sRGB."""
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # its one-pixel cache is not meant for several threads
        )
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":
        levels = range(0, 256, 51)
        probe = bytes(value for r in levels for g in levels for b in levels for value in (r, g, b))
        shown = transform.apply(Image.frombytes("RGB", (len(probe) // 3, 1), probe)).tobytes()
        if all(abs(before - after) <= 1 for before, after in zip(probe, shown, strict=True)):
            return None
    return transform
