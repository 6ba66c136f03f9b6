import numpy as np
import pillow_heif
import pytest
from PIL import Image

pillow_heif.register_heif_opener()


@pytest.fixture
def quadrants():
    """96 × 64: red and green above, blue and yellow below."""
    colours = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (230, 230, 30)]], np.uint8)
    return Image.fromarray(colours).resize((96, 64), Image.Resampling.NEAREST)


@pytest.fixture
def noise():
    return Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 96, 3), dtype=np.uint8))


@pytest.fixture
def camera_tags():
    exif = Image.Exif()
    exif[0x10F] = "SecretMaker"
    exif[0x8769] = {0x9003: "2021:03:04 05:06:07"}
    exif[0x8825] = {1: "N", 18: "SecretDatum"}
    return exif.tobytes()


@pytest.fixture(params=["jpg", "png", "tif", "webp", "bmp", "gif", "heic", "avif"])
def suffix(request):
    return request.param
