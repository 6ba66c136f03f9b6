import io
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from crowddesk.errors import InputError
from crowddesk.images.colour import GROUND
from crowddesk.images.decode import decode
from crowddesk.images.scan import identify, walk

RAMP = np.tile(np.linspace(0, 1, 256), (8, 1))


def saved(image, format, **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def difference(first, second):
    assert first.size == second.size
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean()


def deep_png(width, height, rows):
    """16-bit RGB, which Pillow cannot write."""
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 16, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def test_every_format_is_shown_without_its_metadata(tmp_path, quadrants, camera_tags, suffix):
    quadrants.save(file := tmp_path / f"a.{suffix}", exif=camera_tags)
    for source in (file, file.read_bytes()):
        image = decode(source)
        assert (type(image), image.mode, image.info, dict(image.getexif())) == (Image.Image, "RGB", {}, {})
        assert difference(image, quadrants) < 6
    assert identify(file).taken == (None if suffix in ("bmp", "gif") else "2021-03-04T05:06:07")


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize(
    ("orientation", "stored_as"), [(2, "FLIP_LEFT_RIGHT"), (6, "ROTATE_90"), (7, "TRANSVERSE")]
)
def test_pictures_are_upright(quadrants, format, orientation, stored_as):
    exif = Image.Exif()
    exif[0x112] = orientation
    data = saved(quadrants.transpose(Image.Transpose[stored_as]), format, exif=exif.tobytes())
    assert difference(decode(data), quadrants) < 6
    assert difference(decode(data, 48), quadrants.reduce(2)) < 8
    assert decode(data, (48, 500)).size == decode(data, (500, 32)).size == (48, 32)


@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 400), st.sampled_from(["JPEG", "PNG"]))
def test_scaling_keeps_the_shape_and_never_enlarges(width, height, longest, format):
    image = decode(saved(Image.new("RGB", (width, height)), format), longest)
    scale = min(1, longest / max(width, height))
    assert max(image.size) == min(longest, max(width, height))
    assert image.size == pytest.approx((width * scale, height * scale), abs=1)


@pytest.mark.parametrize(
    "values",
    [
        (RAMP * 4095).astype(np.uint16),
        (RAMP * 4095).astype(">u2"),
        (RAMP * 65535).astype(np.uint16),
        (RAMP * 300 + 32768).astype(np.uint16),
        (RAMP * 2e6 - 1e6).astype(np.int32),
        (RAMP * 1e-3).astype(np.float32),
    ],
)
def test_deep_grey_is_a_visible_ramp(values):
    shown = np.asarray(decode(saved(Image.fromarray(values), "TIFF")))
    assert np.abs(shown[..., 0] - RAMP * 255).max() < 2


def test_twelve_bits_of_colour_are_a_smooth_ramp():
    row = b"\0" + np.repeat(RAMP[0] * 4095, 3).astype(">u2").tobytes()
    assert np.abs(np.asarray(decode(deep_png(256, 8, row * 8)))[..., 1] - RAMP * 255).max() < 2


def test_a_sixteen_bit_photo_keeps_its_tones():
    shown = np.asarray(decode(saved(Image.fromarray(((50 + RAMP * 150) * 257).astype(np.uint16)), "PNG")))
    assert (shown.min(), shown.max()) == (50, 200)


@pytest.mark.parametrize("outlier", [1e30, np.inf, np.nan])
def test_one_wild_pixel_does_not_hide_the_rest(outlier):
    values = RAMP.astype(np.float32)
    values[0, 0] = outlier
    assert (
        np.abs(np.asarray(decode(saved(Image.fromarray(values), "TIFF")))[1, :, 0] - RAMP[1] * 255).max() < 2
    )


@pytest.mark.parametrize("value", [0, -3, np.nan])
def test_a_blank_measurement_is_blank(value):
    assert len(decode(saved(Image.new("F", (4, 4), value), "TIFF")).getcolors()) == 1


def test_cmyk_has_the_right_colours(quadrants):
    assert difference(decode(saved(quadrants.convert("CMYK"), "JPEG")), quadrants) < 3


@pytest.mark.parametrize(
    ("mode", "format"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "GIF"), ("RGBA", "WEBP")]
)
def test_transparency_lies_on_a_neutral_ground(mode, format):
    image = Image.new("RGBA", (32, 32), (255, 0, 255, 0))
    image.paste((0, 0, 0, 255), (16, 0, 32, 32))
    shown = decode(saved(image.convert(mode), format, lossless=True), 16)
    assert (shown.getpixel((0, 0)), shown.getpixel((15, 0))) == (GROUND, (0, 0, 0))


def test_colour_profiles_are_applied_in_any_thread(quadrants):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_for_blue = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    data = saved(Image.merge("RGB", quadrants.split()[::-1]), "PNG", icc_profile=red_for_blue)
    with ThreadPoolExecutor(4) as pool:
        assert max(difference(image, quadrants) for image in pool.map(decode, [data] * 20)) < 1


def test_broken_metadata_does_not_hide_the_picture(tmp_path, quadrants):
    quadrants.save(file := tmp_path / "a.jpg", icc_profile=b"no profile", exif=b"Exif\0\0no tags here")
    assert difference(decode(file), quadrants) < 6
    assert identify(file).taken is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "missing"),
        (b"", "empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "not a JPEG"),
        (deep_png(20_000, 20_000, b""), "more than 250 million pixels"),
        (deep_png(90_000, 90_000, b""), "more than 250 million pixels"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    file = tmp_path / "a.jpg"
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(InputError, match=f"“a.jpg” cannot be shown: .*{cause}"):
        decode(file)
    with pytest.raises(InputError, match=cause):
        identify(file)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_a_truncated_file_is_refused(tmp_path, noise, suffix, share):
    noise.save(file := tmp_path / f"a.{suffix}")
    file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
    with pytest.raises(InputError, match=r"truncated|incomplete"):
        decode(file)
    with pytest.raises(InputError, match="truncated" if share > 0.1 else "truncated|incomplete"):
        identify(file)


def test_a_jpeg_loads_nothing_that_it_does_not_need(tmp_path, quadrants):
    quadrants.save(file := tmp_path / "a.jpg")
    script = (
        "import sys, pathlib; from crowddesk.images import decode, model, previews, scan;"
        "decode.decode(pathlib.Path(sys.argv[1]), 50); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, file], text=True).split()
    assert not {"numpy", "pillow_heif", "PIL.ImageCms", "PIL.AvifImagePlugin", "ssl"} & set(loaded)


def test_awkward_public_files_are_all_shown(public_data):
    folder = public_data / "formats"
    shown = {entry.path: decode(folder / entry.disk_path, 64) for entry in walk(folder).files}
    assert len(shown) > 200
    assert all(identify(folder / path).digest for path in shown)
    upright = shown["exif-orientation/Portrait_1.jpg"]
    assert all(difference(shown[f"exif-orientation/Portrait_{n}.jpg"], upright) < 3 for n in range(2, 9))


def test_a_transparent_level_of_deep_grey_shows_the_ground():
    shown = decode(saved(Image.fromarray((RAMP * 65535).astype(np.uint16)), "PNG", transparency=0))
    assert (shown.getpixel((0, 0)), shown.getpixel((255, 0))) == (GROUND, (255, 255, 255))
