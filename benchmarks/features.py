"""Picture features: speed, agreement with the reference implementation, and what they tell apart.

    python -m benchmarks.features [--reference]

`--reference` needs torch and transformers. The model is downloaded if it is not installed.
"""

import argparse
import hashlib
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.data import data_folder
from crowddesk.folders import user_folder
from crowddesk.images import model
from crowddesk.images.decode import decode
from crowddesk.images.features import MODEL_NAME, extract, pooled
from crowddesk.images.scan import walk

SETS = ("labelme", "flowers")


def folder_features(folder: Path) -> tuple[list[str], np.ndarray]:
    """The relative paths of a folder's images and a row of features for each, computed once."""
    entries = walk(folder).files
    files = [folder / entry.disk_path for entry in entries]
    state = repr([(str(file.resolve()), file.stat().st_mtime_ns) for file in files])
    cache = user_folder("models") / f"{MODEL_NAME}-{hashlib.sha256(state.encode()).hexdigest()[:16]}.npy"
    if not cache.exists():
        if not model.is_installed():
            model.download()
        np.save(cache, np.stack(list(extract(files))))
    return [entry.path for entry in entries], np.load(cache)


def camera_photo(folder: Path) -> Path:
    """A 12-megapixel phone photo, saved as a camera's JPEG."""
    decode(data_folder() / "formats/pillow-heif/pug.heic").save(folder / "camera.jpg", quality=95)
    return folder / "camera.jpg"


def centred(features: np.ndarray) -> np.ndarray:
    features = features.astype(np.float32) - features.mean(axis=0, dtype=np.float32)
    return features / np.linalg.norm(features, axis=1, keepdims=True)


def neighbour_accuracy(features: np.ndarray, paths: list[str]) -> float:
    """How often the nearest other image lies in the same class folder."""
    classes = np.array([path.split("/")[0] for path in paths])
    similarity = centred(features) @ centred(features).T
    np.fill_diagonal(similarity, -1)
    return float(np.mean(classes[similarity.argmax(axis=1)] == classes))


def report_speed(name: str, files: list[Path]) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    count = len(list(extract(files, threads=2)))
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(
        f"{name}: {count / wall:.1f} images/s on two threads, {1000 * processor / count:.0f} ms of CPU each"
    )


def report_reference(folder: Path, paths: list[str], features: np.ndarray) -> None:
    """The reference opens, resizes and normalises the files itself, and computes in 32 bits."""
    import torch
    from transformers import AutoModel, BitImageProcessor

    network = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    prepare = BitImageProcessor.from_pretrained(
        "facebook/dinov2-small", size={"height": model.SIDE, "width": model.SIDE}, do_center_crop=False
    )
    rows = []
    for path in paths:
        with Image.open(folder / path) as image, torch.no_grad():
            rows.append(pooled(network(**prepare(image, return_tensors="pt")).last_hidden_state[0].numpy()))
    expected = np.stack(rows)
    cosine = np.sum(expected.astype(np.float32) * features, axis=1)
    print(
        f"  against the reference on {len(paths)} photos: cosine mean {cosine.mean():.4f}, "
        f"least {cosine.min():.4f}; nearest neighbour {neighbour_accuracy(features, paths):.1%} "
        f"(reference {neighbour_accuracy(expected, paths):.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", action="store_true", help="compare with transformers")
    reference = parser.parse_args().reference
    for name in SETS:
        folder = data_folder() / "images" / name
        paths, features = folder_features(folder)
        report_speed(name, [folder / path for path in paths[::10]])
        print(f"  nearest neighbour has the same class: {neighbour_accuracy(features, paths):.1%}")
        if reference:
            report_reference(folder, paths[::10], features[::10])
    with tempfile.TemporaryDirectory() as scratch:
        report_speed("12-megapixel JPEG", [camera_photo(Path(scratch))] * 100)
    print(f"model: {model.model_file().stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
