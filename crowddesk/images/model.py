"""Getting the picture model onto this computer. `download` is CrowdDesk's only use of the network."""

import hashlib
import sys
from pathlib import Path

from crowddesk.errors import InputError
from crowddesk.files import written_whole
from crowddesk.folders import user_folder
from crowddesk.progress import Progress, quiet

WEIGHTS_URL = "https://huggingface.co/facebook/dinov2-small/resolve/main/model.safetensors"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
WEIGHTS_BYTES = 88_249_960
FILE_NAME = "dinov2-small-v1.onnx"
SIDE = 224
"""The model sees a picture as this many pixels square."""


def model_file() -> Path:
    """The model that a frozen program carries in its `models` folder, or else the user's."""
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle and (bundled := Path(bundle, "models", FILE_NAME)).is_file():
        return bundled
    return user_folder("models") / FILE_NAME


def is_installed() -> bool:
    return model_file().is_file()


def download(progress: Progress = quiet) -> None:
    """Fetch the weights from their publisher and install them. Progress counts bytes."""
    write_model(user_folder("models"), progress)


def write_model(folder: Path, progress: Progress = quiet) -> Path:
    """Download the weights and leave the ready model in a folder, such as an installer's."""
    weights = _fetch(progress)
    if not _is_genuine(weights):
        raise InputError(
            "The download is not the picture model that CrowdDesk expects: its checksum differs."
        )
    return _convert(weights, folder)


def install_from(file: Path) -> None:
    """Install from a copy of the file at WEIGHTS_URL, for a computer without a network."""
    try:
        with file.open("rb") as stream:
            weights = stream.read(WEIGHTS_BYTES + 1)
    except OSError as error:
        raise InputError(f"“{file.name}” cannot be read ({error.strerror}).") from error
    if not _is_genuine(weights):
        raise InputError(f"“{file.name}” is not the picture model, which is the file at {WEIGHTS_URL}")
    _convert(weights, user_folder("models"))


def _is_genuine(weights: bytes) -> bool:
    return hashlib.sha256(weights).hexdigest() == WEIGHTS_SHA256


def _fetch(progress: Progress) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    weights = bytearray()
    progress(0, WEIGHTS_BYTES)
    try:
        with urlopen(WEIGHTS_URL, timeout=30) as response:
            while len(weights) <= WEIGHTS_BYTES and (block := response.read1(1 << 18)):
                weights += block
                progress(min(len(weights), WEIGHTS_BYTES), WEIGHTS_BYTES)
            if response.length and len(weights) < WEIGHTS_BYTES:
                raise ConnectionError("the connection broke off")
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError):
            error.close()
        cause = getattr(error, "reason", error)
        raise InputError(
            f"The picture model could not be downloaded ({getattr(cause, 'strerror', None) or cause}); "
            f"try again, or install it from a copy of {WEIGHTS_URL}"
        ) from error
    return bytes(weights)


def _convert(weights: bytes, folder: Path) -> Path:
    from safetensors.numpy import load

    from crowddesk.images.network import build

    graph = build(load(weights), SIDE)
    with written_whole(folder / FILE_NAME) as draft:
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(graph)
    return folder / FILE_NAME
