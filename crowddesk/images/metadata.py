"""The two EXIF facts that CrowdDesk uses. A damaged tag never makes a picture unusable."""

from contextlib import suppress
from datetime import datetime

from PIL import Image

_ORIENTATION, _CAMERA_TAGS, _TIME_ORIGINAL, _TIME_DIGITISED, _TIME = 0x112, 0x8769, 0x9003, 0x9004, 0x132
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def turn_upright(picture: Image.Image) -> Image.Transpose | None:
    """What a loaded picture still needs; the TIFF and HEIC decoders have turned theirs already."""
    with suppress(Exception):
        return _TURNS.get(picture.getexif().get(_ORIENTATION, 1))
    return None


def time_taken(source: Image.Image | bytes) -> str | None:
    """The camera's clock as ISO text, from an opened picture or an EXIF block."""
    with suppress(Exception):
        if isinstance(source, bytes):
            exif = Image.Exif()
            exif.load(source)
        else:
            exif = source.getexif()
        camera = exif.get_ifd(_CAMERA_TAGS)
        for text in (camera.get(_TIME_ORIGINAL), camera.get(_TIME_DIGITISED), exif.get(_TIME)):
            with suppress(ValueError):
                return datetime.fromisoformat(str(text)[:19].replace(":", "-", 2)).isoformat()
    return None
