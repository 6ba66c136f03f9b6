import hashlib
import os
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crowddesk.errors import Cancelled, InputError
from crowddesk.images.scan import Entry, identify, locate, natural_key, walk

NFC, NFD = (unicodedata.normalize(form, "été") for form in ("NFC", "NFD"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such files")


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def paths(listing):
    return [entry.path for entry in listing.files]


def test_images_are_listed_in_natural_order_without_litter(tmp_path):
    images = [
        "A.JPG",
        "bar/0.jpg",
        "foo/0.jpg",
        "foo/0.png",
        "img1.gif",
        "img2.gif",
        "img10.gif",
        "IMG_1.HEIC",
    ]
    litter = ["._A.JPG", ".DS_Store", "Thumbs.db", "__MACOSX/a.jpg", "@eaDir/a.jpg", ".thumbnails/a.png"]
    touch(tmp_path, *images, *litter, "foo/notes.txt")
    listing = walk(tmp_path)
    assert paths(listing) == images
    assert [(path, reason[:16]) for path, reason in listing.skipped] == [
        ("foo/notes.txt", "It is not a JPEG")
    ]


def test_a_file_without_a_suffix_is_judged_by_its_content(tmp_path, quadrants):
    quadrants.save(tmp_path / "download", "PNG")
    touch(tmp_path, "LICENSE", "png")
    assert paths(walk(tmp_path)) == ["download"]


def test_an_accented_name_is_the_same_on_every_system(tmp_path):
    touch(tmp_path, f"{NFD}/{NFC}/{NFD}.jpg")
    assert walk(tmp_path).files == [Entry(f"{NFC}/{NFC}/{NFC}.jpg", f"{NFD}/{NFC}/{NFD}.jpg")]
    assert locate(tmp_path, f"{NFC}/{NFC}/{NFC}.jpg").is_file()
    assert locate(tmp_path, f"{NFC}/gone.jpg").name == "gone.jpg"


@linux_only
def test_awkward_names_are_skipped_with_a_reason(tmp_path):
    touch(tmp_path, f"{NFC}.jpg", f"{NFD}.jpg", os.fsdecode(b"\xff.jpg"), "a\\b.jpg", "c:d.jpg", "12:30.jpg")
    os.mkfifo(tmp_path / "pipe.jpg")
    listing = walk(tmp_path)
    assert [entry.disk_path for entry in listing.files] == ["12:30.jpg", f"{NFC}.jpg"]
    assert all(locate(tmp_path, entry.path) == tmp_path / entry.disk_path for entry in listing.files)
    assert set(dict(listing.skipped)) == {f"{NFC}.jpg", "\ufffd.jpg", "a\\b.jpg", "c:d.jpg", "pipe.jpg"}


@linux_only
def test_links_are_followed_but_never_in_circles(tmp_path):
    touch(tmp_path, "photos/real/a.jpg", "elsewhere/b.jpg", "private/c.jpg")
    links = {
        "alias": "real",
        "real/loop": "..",
        "up": "..",
        "more": "../elsewhere",
        "x.jpg": "no",
        "me": "me",
    }
    for name, target in links.items():
        (tmp_path / "photos" / name).symlink_to(target)
    listing = walk(tmp_path / "photos")
    assert paths(listing) == ["more/b.jpg", "real/a.jpg"]
    assert set(dict(listing.skipped)) == set(links) - {"more"}


def test_an_unreadable_folder_does_not_stop_the_scan(tmp_path, monkeypatch):
    def scandir(folder, real=os.scandir):
        if folder.name == "locked":
            raise PermissionError(13, "Permission denied")
        return real(folder)

    touch(tmp_path, "locked/a.jpg", "open/b.jpg")
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        listing = walk(tmp_path)
    assert paths(listing) == ["open/b.jpg"]
    assert listing.skipped == [("locked", "The folder cannot be read (permission denied).")]
    with pytest.raises(InputError, match="cannot be read"):
        walk(tmp_path / "gone")


def test_a_scan_can_be_cancelled_inside_one_large_folder(tmp_path):
    def progress(done, total):
        if 0 < done < 600:
            raise Cancelled

    touch(tmp_path, *(f"{number}.jpg" for number in range(600)))
    with pytest.raises(Cancelled):
        walk(tmp_path, progress)


@pytest.mark.parametrize(
    "path",
    ["", ".", "/a.jpg", "../a.jpg", "a/../../b", "a/.. /b", "a/..", "C:/a", "c:a", "..\\a", "//b/a", "a\0"],
)
def test_a_path_cannot_leave_the_folder(tmp_path, path):
    with pytest.raises(InputError, match="inside the image folder"):
        locate(tmp_path, path)


@given(st.lists(st.sampled_from(["a", "..", ".", "/", "\\", ":", " "]), max_size=6).map("".join))
def test_whatever_is_located_is_inside(path):
    folder = Path("photos").absolute()
    try:
        file = locate(folder, path)
    except InputError:
        return
    assert folder in Path(os.path.normpath(file)).parents


@given(st.lists(st.tuples(st.integers(0, 10**30), st.integers(0, 4)), unique_by=lambda pair: pair[0]))
def test_numbers_sort_by_value_however_they_are_padded(numbers):
    names = {number: f"img{'0' * zeros}{number}.jpg" for number, zeros in numbers}
    assert sorted(names.values(), key=natural_key) == [names[number] for number in sorted(names)]


def test_the_look_outlives_new_metadata_but_not_a_new_picture(tmp_path, noise, camera_tags, suffix):
    def identity(image, **tags):
        image.save(file, **tags)
        return identify(file)

    file = tmp_path / f"a.{suffix}"
    plain = identity(noise)
    assert plain.digest == int(hashlib.sha256(file.read_bytes()).hexdigest()[:16], 16) >> 1
    assert plain.taken is None
    assert identity(noise.rotate(180)).look != plain.look
    tagged = identity(noise, exif=camera_tags, comment=b"seen")
    assert tagged.look == plain.look
    if suffix not in ("bmp", "gif"):
        assert tagged.digest != plain.digest
        assert tagged.taken == "2021-03-04T05:06:07"


@pytest.mark.parametrize("progressive", [False, True])
def test_what_a_phone_appends_to_a_jpeg_is_not_the_picture(tmp_path, noise, progressive):
    noise.save(file := tmp_path / "a.jpg", progressive=progressive)
    before, data = identify(file), file.read_bytes()
    file.write_bytes(data + b"a video\xff\xd9")
    assert identify(file).look == before.look


def test_the_end_of_an_embedded_thumbnail_does_not_hide_truncation(tmp_path, noise):
    noise.save(file := tmp_path / "a.jpg", comment=b"\xff\xd9")
    file.write_bytes(file.read_bytes()[:-500])
    with pytest.raises(InputError, match="truncated"):
        identify(file)


@pytest.mark.parametrize("chunk", [b"pHYs", b"IDAT"])
def test_a_png_with_a_flipped_bit_is_refused(tmp_path, noise, chunk):
    noise.save(file := tmp_path / "a.png", dpi=(72, 72))
    data = bytearray(file.read_bytes())
    data[data.index(chunk) + 8] ^= 1
    file.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        identify(file)
