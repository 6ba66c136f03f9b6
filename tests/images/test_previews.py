import io

import numpy as np
import pytest
from PIL import Image

from crowddesk.images.decode import decode
from crowddesk.images.previews import LONGEST, MOST_BYTES, encode_preview, thumbnail_bytes


@pytest.mark.parametrize("size", ["small", "normal", "original"])
def test_previews_hold_no_metadata(tmp_path, quadrants, camera_tags, suffix, size):
    file = tmp_path / f"Secret.{suffix}"
    quadrants.save(file, exif=camera_tags, xmp=b"<x>SecretPlace</x>", comment=b"SecretNote")
    assert suffix == "bmp" or b"Secret" in file.read_bytes()
    preview = encode_preview(file, size)
    assert not any(word in preview for word in (b"Secret", b"2021:", b"Exif", b"eXIf"))
    assert np.abs(np.asarray(decode(preview), int) - quadrants).mean() < 6


def test_previews_and_thumbnails_are_upright(tmp_path, quadrants):
    exif = Image.Exif()
    exif[0x112] = 6
    quadrants.save(file := tmp_path / "a.jpg", exif=exif)
    assert (
        decode(encode_preview(file, "small")).size
        == decode(encode_preview(file, "original")).size
        == (64, 96)
    )
    assert Image.open(io.BytesIO(thumbnail_bytes(decode(file), 48))).size == (32, 48)


@pytest.mark.parametrize("size", ["small", "normal"])
def test_a_busy_photo_fits_the_budget(tmp_path, noise, size):
    scale = LONGEST[size] // 640
    noise.resize((96 * 8, 64 * 8), Image.Resampling.BICUBIC).save(file := tmp_path / "a.bmp")
    Image.fromarray(np.tile(decode(file), (scale, scale, 1))).save(file)
    preview = encode_preview(file, size)
    assert MOST_BYTES[size] / 2 < len(preview) <= MOST_BYTES[size]
    assert decode(preview).width == LONGEST[size]


def test_a_lossless_original_stays_lossless(tmp_path, noise):
    noise.save(file := tmp_path / "a.tif")
    assert decode(encode_preview(file, "original")).tobytes() == noise.tobytes()
