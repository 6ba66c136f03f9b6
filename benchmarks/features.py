"""From files to features: the speed of each step, and agreement with the reference implementation.

    python -m benchmarks.features [--reference]

`--reference` needs torch and transformers. The model is downloaded if it is not installed.
"""

import argparse
import hashlib
import io
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.data import data_folder
from crowddesk.folders import user_folder
from crowddesk.images import model
from crowddesk.images.decode import decode
from crowddesk.images.features import MODEL_NAME, extract, pooled
from crowddesk.images.previews import encode_preview
from crowddesk.images.scan import identify, walk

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


def milliseconds(work: Callable[..., object], *arguments: object) -> str:
    """The median processor time of five calls."""
    times = []
    for _ in range(5):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return f"{1000 * statistics.median(times):.0f} ms"


def report_files(photo: Path) -> None:
    formats = data_folder() / "formats"
    for file in (photo, formats / "pillow-heif/pug.heic"):
        steps = (
            f"decode to {size}: {milliseconds(decode, file, size)}" for size in (160, (1280, 720), 1280, None)
        )
        print(f"{file.name}: identify {milliseconds(identify, file)}", *steps, sep=", ")
    others = ("pillow-heif/arrow.heic", "exif-orientation/Landscape_1.jpg", "exif-orientation/Portrait_1.jpg")
    for size in ("small", "normal"):
        previews = [encode_preview(file, size) for file in (photo, *(formats / name for name in others))]
        print(
            f"{size} previews: {[round(len(preview) / 1000) for preview in previews]} kB; {photo.name}: "
            f"encode {milliseconds(encode_preview, photo, size)}, decode {milliseconds(decode, previews[0])}"
        )


def report_scan(folder: Path, count: int = 100_000) -> None:
    Image.effect_noise((32, 32), 40).save(tiny := io.BytesIO(), "JPEG")
    files = [folder / f"camera {number // 1000}" / f"IMG_{number}.jpg" for number in range(count)]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(tiny.getvalue())
    start = time.process_time()
    for file in files:
        identify(file)
    print(
        f"{count:,} tiny JPEGs: identify {time.process_time() - start:.1f} s, walk {milliseconds(walk, folder)}"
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
        photo = camera_photo(Path(scratch))
        report_speed("12-megapixel JPEG", [photo] * 100)
        report_files(photo)
        report_scan(Path(scratch, "many"))
    print(f"model: {model.model_file().stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
