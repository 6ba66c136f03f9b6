"""Any supported file as an upright sRGB picture. Every function may be called from any thread."""

import io
import sys
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageFile

from crowddesk.images.colour import DIM, to_srgb, visible_ramp
from crowddesk.images.formats import explained, open_picture
from crowddesk.images.metadata import turn_upright

Size = tuple[int, int]

_SIDEWAYS = {Image.Transpose[name] for name in ("ROTATE_90", "ROTATE_270", "TRANSPOSE", "TRANSVERSE")}


def decode(source: Path | bytes, longest: int | Size | None = None) -> Image.Image:
    """The first frame in RGB with no metadata, scaled down (never up) to `longest` pixels a side.

    `longest` may also be a (width, height) box for the upright picture.
    Raises InputError for a file that is missing, damaged, unsupported or over `formats.MAX_PIXELS`.
    """
    with (
        explained(source.name if isinstance(source, Path) else None),
        source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream,
    ):
        picture = open_picture(stream)
        whole = picture.size
        if longest and picture.format in ("JPEG", "MPO", "HEIF"):
            # A JPEG decodes at a fraction of its size, and a HEIC may have a thumbnail.
            picture.draft(None, _fitted(whole, longest, turn_upright(picture)))
        deep_colour = _has_deep_colour(picture)
        picture.load()
        if picture.format == "TIFF":  # loading has turned it
            whole = picture.size
        turn = turn_upright(picture)
        image = _brightened(picture, stream) if deep_colour else _eight_bit(picture)
        if longest:
            image = _resized(image, _fitted(whole, longest, turn))
        image = to_srgb(image, picture.info.get("icc_profile"))
        if turn is not None:
            image = image.transpose(turn)
    # A file's own image object remembers its tags and frames, and would write them out again.
    image = image.copy() if image is picture else image
    image.info = {}
    return image


def shrink(image: Image.Image, longest: int) -> Image.Image:
    """The image scaled down to `longest` pixels a side, or itself if it fits."""
    return _resized(image, _fitted(image.size, longest))


def _fitted(size: Size, box: int | Size, turn: Image.Transpose | None = None) -> Size:
    """The size to scale to, so that the picture fits the box after the turn."""
    width, height = (box[::-1] if turn in _SIDEWAYS else box) if isinstance(box, tuple) else (box, box)
    scale = min(1, width / size[0], height / size[1])
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _resized(image: Image.Image, size: Size) -> Image.Image:
    return image if image.size == size else image.resize(size, Image.Resampling.HAMMING, reducing_gap=2)


def _eight_bit(picture: Image.Image) -> Image.Image:
    """In a mode that can be resized smoothly and that `to_srgb` takes."""
    if picture.mode[0] in "IF":
        import numpy as np

        values = np.asarray(picture)
        image = visible_ramp(values)
        if "transparency" in picture.info:
            image.putalpha(Image.fromarray(values != picture.info["transparency"]))
        return image
    grey = picture.mode in ("1", "L", "LA")
    if picture.has_transparency_data:
        mode = "LA" if grey else "RGBA"
    else:
        mode = "L" if grey else "CMYK" if picture.mode == "CMYK" else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _raw_mode(tile: ImageFile._Tile) -> str:
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _has_deep_colour(picture: ImageFile.ImageFile) -> bool:
    return picture.format in ("PNG", "TIFF") and _raw_mode(picture.tile[0]).startswith(("RGB;16", "RGBA;16"))


def _brightened(picture: Image.Image, stream: BinaryIO) -> Image.Image:
    """Pillow keeps only the high byte of 16-bit colour, which leaves 12-bit data almost black.

    Reading such a file again with the byte order swapped gives the low bytes.
    """
    import numpy as np

    high = np.asarray(picture)[..., :3]
    if high.max() >= DIM >> 8:
        return _eight_bit(picture)
    stream.seek(0)
    again = open_picture(stream)
    mode = _raw_mode(again.tile[0])
    swapped = mode[:-1] + {"L": "B", "B": "L", "N": "B" if sys.byteorder == "little" else "L"}[mode[-1]]
    again.tile = [
        tile._replace(args=(swapped, *tile.args[1:]) if isinstance(tile.args, tuple) else swapped)
        for tile in again.tile
    ]
    image = visible_ramp(high.astype(np.uint16) << 8 | np.asarray(again)[..., :3])
    if picture.mode == "RGBA":
        image.putalpha(picture.getchannel("A"))
    return image
