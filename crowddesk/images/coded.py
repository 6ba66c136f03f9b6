"""The coded picture inside a file, apart from its metadata, found without decoding it.

Each reader walks the file's structure, so it also notices a file that ends too soon (EOFError).
"""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crowddesk.images.formats import check_size

_JPEG_SEGMENT = re.compile(rb"\xff([^\0\xff])(..)", re.DOTALL)
_END_OF_JPEG = re.compile(b"\xff\xd9")


class Coded(NamedTuple):
    parts: list[memoryview]
    exif: bytes | None
    ordinary: bool = True
    """False for a rare variant, where only decoding shows whether it can be read."""


def _jpeg(data: memoryview) -> Coded:
    parts, exif, at, ordinary, marker = [], None, 2, False, 0
    while marker != 0xDA:  # the first scan
        start = _JPEG_SEGMENT.search(data, at)  # some cameras pad between segments
        if start is None:
            raise EOFError
        marker, segment = start[1][0], _slice(data, start.start(), 2 + int.from_bytes(start[2]))
        at = start.start() + len(segment)
        if marker == 0xE1 and bytes(segment[4:8]) == b"Exif":
            exif = exif or bytes(segment[4:])
        elif marker < 0xE0:
            parts.append(segment)
        if marker in (0xC0, 0xC1, 0xC2):
            bits, height, width, channels = struct.unpack_from(">BHHB", segment, 4)
            check_size(width, height)
            ordinary = bits == 8 and channels in (1, 3, 4) and width * height > 0
    # Phones append further pictures or a video, so the first end marker counts.
    end = _END_OF_JPEG.search(data, at)
    return Coded([*parts, data[at : end.start() if end else None]], exif, ordinary and end is not None)


def _png(data: memoryview) -> Coded:
    parts, exif, at, kind, has_pixels, intact = [], None, 8, b"", False, True
    while kind != b"IEND" and at < len(data):
        length, kind = struct.unpack(">I4s", _slice(data, at, 8))
        chunk = _slice(data, at + 4, length + 8)
        at += length + 12
        if kind == b"IHDR":
            check_size(*struct.unpack_from(">II", chunk, 4))
        sound = zlib.crc32(chunk[:-4]) == int.from_bytes(chunk[-4:])
        intact &= sound
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            if not sound:
                raise ValueError("wrong checksum")
            parts.append(chunk[4:-4])
            has_pixels |= kind == b"IDAT"
        elif kind == b"eXIf":
            exif = bytes(chunk[4:-4])
    return Coded(parts, exif, has_pixels and intact and kind == b"IEND")


def _webp(data: memoryview) -> Coded:
    data = _slice(data, 0, 8 + int.from_bytes(data[4:8], "little"))
    parts, exif, at = [], None, 12
    while at + 8 <= len(data):
        kind, length = struct.unpack_from("<4sI", data, at)
        chunk = _slice(data, at + 8, length)
        at += 8 + length + length % 2
        if kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            parts.append(chunk)
        elif kind == b"EXIF":
            exif = bytes(chunk)
    return Coded(parts, exif, bool(parts))


def _heif(data: memoryview) -> Coded:
    """HEIC and AVIF list their items in `iinf` and say in `iloc` where each one's bytes lie."""
    meta = next((body for kind, body in _boxes(data) if kind == b"meta"), None)
    if meta is None:  # a bare sequence of frames
        return Coded([data], None, ordinary=False)
    tables = dict(_boxes(meta[4:]))
    kinds = {}
    for _, entry in _boxes(tables[b"iinf"][8 if tables[b"iinf"][0] else 6 :]):
        item, kind = struct.unpack_from(">H2x4s" if entry[0] == 2 else ">I2x4s", entry, 4)
        kinds[item] = kind
    parts, exif = [], None
    for item, start, length in _extents(tables[b"iloc"]):
        if kinds.get(item) in (b"hvc1", b"av01"):
            parts.append(_slice(data, start, length))
        elif kinds.get(item) == b"Exif":
            block = _slice(data, start, length)
            exif = bytes(block[4 + int.from_bytes(block[:4]) :])
    return Coded(parts, exif) if any(parts) else Coded([data], exif, ordinary=False)


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    at = 0
    while at + 8 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        header = 16 if size == 1 else 8
        size = int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size or len(data) - at
        yield kind, _slice(data, at + header, size - header)
        at += size


def _extents(iloc: memoryview) -> Iterator[tuple[int, int, int]]:
    """(item, start, length) of each run of bytes that is addressed from the start of the file."""
    version, at = iloc[0], 6
    (start_size, length_size), (base_size, index_size) = divmod(iloc[4], 16), divmod(iloc[5], 16)

    def number(size: int) -> int:
        nonlocal at
        at += size
        return int.from_bytes(_slice(iloc, at - size, size))

    id_size = 4 if version == 2 else 2
    for _ in range(number(id_size)):
        item, method, _, base = number(id_size), number(2 if version else 0), number(2), number(base_size)
        for _ in range(number(2)):
            number(index_size if version else 0)
            start, length = number(start_size), number(length_size)
            if method == 0:
                yield item, base + start, length


def _slice(data: memoryview, start: int, length: int) -> memoryview:
    if length < 0 or start + length > len(data):
        raise EOFError
    return data[start : start + length]


READERS: dict[str, Callable[[memoryview], Coded]] = {
    "Jpeg": _jpeg,
    "Png": _png,
    "WebP": _webp,
    "Heif": _heif,
    "Avif": _heif,
}
