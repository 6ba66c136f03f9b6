"""A tiny random model goes the way of the real one: download, checksum, conversion, extraction."""

import hashlib
import io
import itertools
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest
import safetensors.numpy
from PIL import Image
from scipy.special import erf, softmax

from crowddesk.errors import Cancelled, InputError, StorageError
from crowddesk.images import model
from crowddesk.images.features import extract, pooled

WIDTH = 128


@pytest.fixture(scope="module")
def weights():
    rng = np.random.default_rng(0)
    layers = {"embeddings.patch_embeddings.projection": (WIDTH, 3, 14, 14), "layernorm": (WIDTH,)}
    shapes = {"embeddings.cls_token": (1, 1, WIDTH), "embeddings.position_embeddings": (1, 257, WIDTH)}
    for block in ("encoder.layer.0", "encoder.layer.1"):
        for name in ("attention.query", "attention.key", "attention.value", "output.dense"):
            layers[f"{block}.attention.{name}"] = (WIDTH, WIDTH)
        layers |= {f"{block}.mlp.fc1": (64, WIDTH), f"{block}.mlp.fc2": (WIDTH, 64)}
        layers |= {f"{block}.norm{n}": (WIDTH,) for n in (1, 2)}
        shapes |= {f"{block}.layer_scale{n}.lambda1": (WIDTH,) for n in (1, 2)}
    values = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    for name, shape in layers.items():
        values[f"{name}.weight"] = rng.normal(size=shape) / np.prod(shape[1:]) ** 0.5
        values[f"{name}.bias"] = rng.normal(size=shape[0]) / 10
    return {name: value.astype(np.float32) for name, value in values.items()}


@pytest.fixture
def published(weights, tmp_path, monkeypatch):
    data = safetensors.numpy.save(weights)
    monkeypatch.setattr(model, "WEIGHTS_SHA256", hashlib.sha256(data).hexdigest())
    monkeypatch.setattr(model, "WEIGHTS_BYTES", len(data))
    (file := tmp_path / "model.safetensors").write_bytes(data)
    return file


@pytest.fixture
def hub(published, monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        status, body, withheld = 200, published.read_bytes(), 0

        def do_GET(self):
            self.send_response(self.status)
            self.send_header("Content-Length", str(len(self.body) + self.withheld))
            self.end_headers()
            self.wfile.write(self.body)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.handle_error = lambda *_: None  # a cancelled download breaks its pipe
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(model, "WEIGHTS_URL", f"http://127.0.0.1:{server.server_port}/model.safetensors")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Hub
        server.shutdown()


def png(image):
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=0)
    return stream.getvalue()


def plain_transformer(weights, pixels):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].reshape(-1, x.shape[-1]).T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    image = (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    patches = image.reshape(16, 14, 16, 14, 3).transpose(0, 2, 4, 1, 3).reshape(256, -1)
    x = np.vstack(
        [weights["embeddings.cls_token"][0], linear(patches, "embeddings.patch_embeddings.projection")]
    )
    x += weights["embeddings.position_embeddings"][0]
    for block in ("encoder.layer.0", "encoder.layer.1"):
        q, k, v = (
            linear(norm(x, f"{block}.norm1"), f"{block}.attention.attention.{name}")
            .reshape(257, 2, 64)
            .swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        mixed = np.hstack(softmax(q @ k.swapaxes(1, 2) / 8, axis=-1) @ v)
        x += linear(mixed, f"{block}.attention.output.dense") * weights[f"{block}.layer_scale1.lambda1"]
        hidden = linear(norm(x, f"{block}.norm2"), f"{block}.mlp.fc1")
        hidden *= (1 + erf(hidden / 2**0.5)) / 2
        x += linear(hidden, f"{block}.mlp.fc2") * weights[f"{block}.layer_scale2.lambda1"]
    return norm(x, "layernorm")


def test_the_graph_computes_the_transformer(weights, published, quadrants):
    model.install_from(published)
    image = quadrants.resize((224, 224))
    (features,) = extract([png(image)])
    assert features.dtype == np.float16
    assert features.astype(float) @ pooled(plain_transformer(weights, np.asarray(image))) > 0.999
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_features_come_in_order_and_do_not_depend_on_other_pictures(published, noise, tmp_path):
    model.install_from(published)
    pictures = [png(noise.point(lambda value, n=n: value // n)) for n in range(1, 8)]
    *together, broken, missing = extract([*pictures, b"no picture", tmp_path / "gone.jpg"], threads=2)
    assert broken is missing is None
    assert len({features.tobytes() for features in together}) == 7
    assert np.array_equal(together, [next(extract([picture], threads=1)) for picture in pictures])


def test_closing_stops_an_endless_extraction(published):
    model.install_from(published)
    before = set(threading.enumerate())
    features = extract(itertools.repeat(png(Image.new("L", (1, 1)))))
    assert np.isfinite(next(features)).all()
    features.close()
    assert set(threading.enumerate()) <= before


def test_no_pair_of_products_can_overflow_sixteen_bits(published):
    model.install_from(published)
    constants = map(onnx.numpy_helper.to_array, onnx.load(model.model_file()).graph.initializer)
    assert 2 * 255 * max(np.abs(c.astype(int)).max() for c in constants if c.dtype == np.int8) < 2**15


def test_a_missing_or_damaged_model_is_named():
    with pytest.raises(InputError, match="not installed"):
        next(extract([]))
    model.model_file().write_bytes(b"half a model")
    with pytest.raises(InputError, match="damaged"):
        next(extract([]))


def test_download_installs_the_model(hub):
    reports = []
    assert not model.is_installed()
    model.download(lambda done, total: reports.append(done / total))
    assert list(model.model_file().parent.iterdir()) == [model.model_file()]
    assert (reports[0], reports[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("fault", "cause"), [({}, "checksum"), ({"status": 404}, "Not Found"), ({"withheld": 9}, "broke off")]
)
def test_a_failed_download_installs_nothing(hub, fault, cause):
    for name, value in {"body": b"<html>Please log in</html>", **fault}.items():
        setattr(hub, name, value)
    with pytest.raises(InputError, match=cause):
        model.download()
    assert not any(model.model_file().parent.iterdir())


def test_a_cancelled_download_installs_nothing(hub):
    def progress(done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        model.download(progress)
    assert not any(model.model_file().parent.iterdir())


def test_another_file_is_not_installed(published):
    published.write_bytes(published.read_bytes() + b"more")
    with pytest.raises(InputError, match="not the picture model"):
        model.install_from(published)
    with pytest.raises(InputError, match="cannot be read"):
        model.install_from(published.with_name("gone"))
    assert not model.is_installed()


def test_a_frozen_program_finds_its_own_model(hub, published, tmp_path, monkeypatch):
    bundled = model.write_model(tmp_path / "app" / "models")
    assert not model.is_installed()
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "app"), raising=False)
    assert model.model_file() == bundled
    with pytest.raises(StorageError, match="could not be written"):
        model.write_model(published / "models")
