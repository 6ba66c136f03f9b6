"""Features: a few hundred numbers per picture, which are close for pictures that look alike."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from crowddesk.errors import InputError
from crowddesk.images import model
from crowddesk.images.decode import decode

MODEL_NAME = "dinov2-small-v1"
"""Stored with features. Those of different names cannot be compared, so rename it on any change."""

THREADS = min(8, max(2, (os.cpu_count() or 2) // 2))

_DECODED = 320  # the size of the thumbnail in a phone's HEIC, which is far quicker to read than the photo

Features = NDArray[np.float16]


def extract(
    sources: Iterable[Path | bytes], threads: int = THREADS
) -> Generator[Features | None, None, None]:
    """A vector of length 1 for each picture, in order, or None where it cannot be read.

    `sources` is read in the caller's thread, a few ahead. Closing the generator stops the work.
    """
    session = _open_session()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="features")
    running: deque[Future[Features | None]] = deque()
    try:
        for source in sources:
            running.append(pool.submit(_features, session, source))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _model_input(source: Path | bytes) -> NDArray[np.uint8]:
    """The whole picture squeezed into a square: a crop would lose an animal at the edge."""
    image = decode(source, _DECODED)
    return np.asarray(image.resize((model.SIDE, model.SIDE), Image.Resampling.BICUBIC))


def pooled(tokens: NDArray[np.float32]) -> Features:
    """The class token, which describes the object, plus the mean patch, which describes the scene."""
    both = _unit(tokens[0]) + _unit(tokens[1:].mean(axis=0))
    return _unit(both).astype(np.float16)


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / float(np.linalg.norm(vector))


def _features(session: Any, source: Path | bytes) -> Features | None:
    try:
        pixels = _model_input(source)
    except InputError:
        return None
    return pooled(session.run(["tokens"], {"pixels": pixels[None]})[0][0])


def _open_session() -> Any:
    if not model.is_installed():
        raise InputError("The picture model is not installed on this computer.")
    # The runtime reports to its maker from the moment it is imported, unless this is set first.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # the switch of older Windows builds
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a picture per thread needs no waiting between threads
    file = model.model_file()
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors share no narrower base
        raise InputError(f"The picture model in “{file}” is damaged; install it again.") from error
