"""Pictures for hand-outs, encoded once on every core and held on disk until the files are written."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO

from crowddesk.errors import InputError
from crowddesk.images.previews import PreviewSize, encode_preview
from crowddesk.progress import Progress

Source = Callable[[int], Path | bytes]
"""Where an image's pixels are, as `Catalogue.source` says."""

_THREADS = min(os.cpu_count() or 1, 6)


def encode(source: Path | bytes, size: PreviewSize) -> bytes:
    return source if isinstance(source, bytes) else encode_preview(source, size)


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[int, tuple[int, int]] = {}
        self.failures: dict[int, str] = {}
        """Why an image has no picture."""

    def fill(self, images: Sequence[int], source: Source, size: PreviewSize, progress: Progress) -> None:
        """Encode those of the images that were not tried yet. `source` is called on this thread only."""
        images = [image for image in images if image not in self._places and image not in self.failures]
        running: dict[int, Future[bytes]] = {}
        with ThreadPoolExecutor(_THREADS, "encode") as pool:
            for done, image in enumerate(images):
                progress(done, len(images))
                try:
                    running[image] = pool.submit(encode, source(image), size)
                except InputError as error:
                    self.failures[image] = str(error)
                if len(running) > 2 * _THREADS:
                    oldest = next(iter(running))
                    self._keep(oldest, running.pop(oldest))
            for image, future in running.items():
                self._keep(image, future)

    def size(self, image: int) -> int:
        return self._places.get(image, (0, 0))[1]

    def read(self, image: int) -> bytes:
        start, size = self._places[image]
        self._file.seek(start)
        return self._file.read(size)

    def _keep(self, image: int, future: Future[bytes]) -> None:
        try:
            data = future.result()
        except InputError as error:
            self.failures[image] = str(error)
        else:
            self._places[image] = self._file.seek(0, os.SEEK_END), len(data)
            self._file.write(data)
