"""The CIFAR-10 loader and script, on tiny synthetic archives in the official formats."""

import hashlib
import importlib
import io
import pickle
import runpy
import struct
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = ROOT / "scripts" / "cifar10.py"
BATCHES = [f"data_batch_{number}" for number in range(1, 6)] + ["test_batch"]
IMAGES = np.random.default_rng(0).integers(0, 256, (24, 32, 32, 3), dtype=np.uint8)
LABELS = np.arange(24) % 10


@pytest.fixture
def cifar(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "assignments" / "pixels")
    return importlib.import_module("cifar")


def planes(image):
    return b"".join(image[:, :, channel].tobytes() for channel in range(3))


def binary_batch(images, labels):
    return b"".join(bytes([label]) + planes(image) for image, label in zip(images, labels))


def python_batch(images, labels):
    """As Python 2 pickled it, which today's pickler cannot do."""

    def string(content):
        return b"T" + struct.pack("<i", len(content)) + content

    def number(value):
        return b"J" + struct.pack("<i", value)

    dtype = b"cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|NNN" + number(-1) * 2 + b"K\x00tb"
    array = b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R(K\x01"
    array += number(len(images)) + number(3072) + b"\x86" + dtype + b"\x89"
    array += string(b"".join(map(planes, images))) + b"tb"
    label_list = b"](" + b"".join(map(number, labels)) + b"e"
    return b"\x80\x02}(" + string(b"data") + array + string(b"labels") + label_list + b"u."


def official(version, images=IMAGES, labels=LABELS):
    name, encode = {
        "binary": ("cifar-10-batches-bin/{}.bin", binary_batch),
        "python": ("cifar-10-batches-py/{}", python_batch),
    }[version]
    parts = zip(BATCHES, np.split(images, 6), np.split(labels, 6))
    return {name.format(batch): encode(some, their_labels) for batch, some, their_labels in parts}


def png(image):
    file = io.BytesIO()
    Image.fromarray(image).save(file, "PNG")
    return file.getvalue()


def by_class():
    names = [f"train/{name}/{n}.png" for name in ("cat", "dog") for n in range(3)]
    return {name: png(image) for name, image in zip([*names, "test/dog/0.png"], IMAGES)}


def as_tar(files, path):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def as_folder(files, path):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


@pytest.mark.filterwarnings("ignore")
def test_the_synthetic_python_batch_is_one_that_numpy_reads():
    batch = pickle.loads(python_batch(IMAGES[:2], [7, 3]), encoding="bytes")
    assert batch[b"labels"] == [7, 3]
    assert np.array_equal(batch[b"data"][1, 1024:2048], IMAGES[1, :, :, 1].ravel())


@pytest.mark.parametrize("store", [as_tar, as_folder])
@pytest.mark.parametrize("version", ["binary", "python"])
def test_official_formats_come_back_pixel_for_pixel(cifar, tmp_path, version, store):
    data = cifar.load(store(official(version), tmp_path / "data"))
    assert np.array_equal(data.train.images, IMAGES[:20])
    assert np.array_equal(data.test.images, IMAGES[20:])
    assert [*data.train.labels, *data.test.labels] == list(LABELS)
    assert data.classes[3] == "cat"


@pytest.mark.parametrize("store", [as_tar, as_folder])
def test_images_by_class_are_found_inside_a_wrapping_folder_among_litter(cifar, tmp_path, store):
    files = by_class() | {"train/cat/._0.png": b"resource fork", "README.md": b"notes"}
    data = cifar.load(store({f"copy/{name}": content for name, content in files.items()}, tmp_path / "data"))
    assert data.classes == ("cat", "dog")
    assert np.array_equal(data.train.images, IMAGES[:6])
    assert (list(data.train.labels), list(data.test.labels)) == ([0, 0, 0, 1, 1, 1], [1])


def test_a_subset_keeps_every_class_and_never_repeats_an_image(cifar, tmp_path):
    data = cifar.load(as_folder(by_class(), tmp_path), train=2, test=50)
    assert (list(data.train.labels), list(data.test.labels)) == ([0, 1], [1])
    with pytest.raises(cifar.CifarError, match="at least one"):
        cifar.load(tmp_path, train=0)


def test_a_pickle_that_names_a_function_is_refused_and_not_run(cifar, tmp_path):
    marker = tmp_path / "marker"

    class MakesMarker:
        def __reduce__(self):
            return open, (str(marker), "w")

    files = official("python") | {"cifar-10-batches-py/test_batch": pickle.dumps(MakesMarker())}
    with pytest.raises(cifar.CifarError, match="test_batch .* asks for _?io.open"):
        cifar.load(as_tar(files, tmp_path / "data"))
    assert not marker.exists()


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"notes.txt": b""}, "holds neither"),
        ({"data_batch_1.bin": bytes(3073)}, "data_batch_2 is missing"),
        ({"data_batch_1.bin": bytes(3000)}, "data_batch_1.bin is not a CIFAR-10 batch"),
        ({"data_batch_1.bin": b"\x0a" + bytes(3072)}, "labelled 0 to 9"),
        ({"train/cat/0.png": png(IMAGES[0])}, "no images in test/"),
        ({"train/cat/0.png": png(IMAGES[0, :8])}, "train/cat/0.png is 32x8"),
        ({"train/cat/0.jpg": b"text"}, "train/cat/0.jpg is not a readable"),
    ],
)
def test_bad_contents_are_named(cifar, tmp_path, files, complaint):
    with pytest.raises(cifar.CifarError, match=complaint):
        cifar.load(as_tar(files, tmp_path / "data"))


@pytest.mark.parametrize("kept", [0, 30, 40_000])
def test_an_archive_cut_short_is_reported(cifar, tmp_path, kept):
    archive = as_tar(official("binary"), tmp_path / "data")
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(cifar.CifarError, match="whole tar archive"):
        cifar.load(archive)


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = self.headers["Range"]
            start = int(asked[len("bytes=") : -1]) if asked and served.resumes else 0
            served.starts.append(start)
            self.send_response(416 if start >= len(served.body) else 206 if start else served.status)
            self.send_header("Content-Length", str(len(served.body[start:])))
            self.end_headers()
            self.wfile.write(served.body[start:][: served.breaks.pop(0) if served.breaks else None])

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    content = as_tar(official("binary"), tmp_path / "served").read_bytes()
    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.starts, served.status, served.body = [], 200, content
        served.resumes, served.breaks = True, []  # Each break is the bytes that one connection carries.
        served.url = f"http://127.0.0.1:{served.server_port}/cifar-10-binary.tar.gz"
        served.md5 = hashlib.md5(content).hexdigest()
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield served
        served.shutdown()


def test_a_download_shows_progress_and_is_repeated_only_if_damaged(cifar, tmp_path, server, capsys):
    archive = cifar.download(tmp_path / "cache", server.url, server.md5)
    assert "100%" in capsys.readouterr().out
    assert cifar.download(tmp_path / "cache", server.url, server.md5) == archive
    assert server.starts == [0]
    archive.write_bytes(b"damaged")
    cifar.download(tmp_path / "cache", server.url, server.md5)
    assert np.array_equal(cifar.load(archive).test.images, IMAGES[20:])


@pytest.mark.parametrize(("status", "complaint"), [(200, "damaged"), (404, "Could not download .* 404")])
def test_a_failed_download_leaves_nothing_behind(cifar, tmp_path, server, status, complaint):
    server.status, server.body = status, server.body[:100]
    with pytest.raises(cifar.CifarError, match=complaint):
        cifar.download(tmp_path / "cache", server.url, server.md5)
    assert list((tmp_path / "cache").iterdir()) == []


@pytest.mark.parametrize(("resumes", "last_start"), [(True, 3000), (False, 0)])
def test_a_download_goes_on_from_where_it_broke(cifar, tmp_path, server, resumes, last_start):
    server.breaks = [1000, 2000, 0]
    with pytest.raises(cifar.CifarError, match="connection broke.* are kept"):
        cifar.download(tmp_path / "cache", server.url, server.md5)
    server.resumes = resumes
    archive = cifar.download(tmp_path / "cache", server.url, server.md5)
    assert server.starts == [0, 1000, 3000, last_start]
    assert archive.read_bytes() == server.body and list(archive.parent.iterdir()) == [archive]


def test_a_download_that_was_stopped_at_its_last_byte_is_kept(cifar, tmp_path, server):
    (tmp_path / "cifar-10-binary.tar.gz.part").write_bytes(server.body)
    assert cifar.download(tmp_path, server.url, server.md5).read_bytes() == server.body
    assert server.starts == [len(server.body)]


@pytest.mark.parametrize(("name", "power"), [("L1", 1), ("L2", 2)])
def test_the_script_agrees_with_an_exhaustive_search_even_on_ties(cifar, name, power):
    script = runpy.run_path(str(SCRIPT))
    random = np.random.default_rng(1)
    # Flat patches make the bounds tight and the ties many; noise makes the bounds misleading.
    flat = (40 * random.integers(0, 3, (190, 2, 2, 3))).repeat(16, axis=1).repeat(16, axis=2)
    noise = random.integers(0, 60, flat.shape) * random.integers(0, 2, (190, 1, 1, 1))
    train, queries = np.split((flat + noise).astype(np.uint8), [80])
    labels = random.permutation(80)
    distances = np.array([(abs(train - query.astype(int)) ** power).sum(axis=(1, 2, 3)) for query in queries])
    assert ((distances == distances.min(axis=1, keepdims=True)).sum(axis=1) > 1).any()
    predicted = script["predictions"](cifar.Split(train, labels), queries, script[name])
    assert list(predicted) == list(labels[distances.argmin(axis=1)])


def test_the_script_prints_both_accuracies(tmp_path):
    images, labels = IMAGES.copy(), LABELS.copy()
    images[20:], labels[20:] = IMAGES[:4], [0, 1, 2, 9]
    archive = as_tar(official("binary", images, labels), tmp_path / "data")
    run = subprocess.run([sys.executable, SCRIPT, archive], capture_output=True, text=True, check=True)
    assert "L1: 75.00% (3 of 4)" in run.stdout
    assert "L2: 75.00% (3 of 4)" in run.stdout


def test_the_script_explains_a_wrong_path(tmp_path):
    run = subprocess.run([sys.executable, SCRIPT, tmp_path / "absent"], capture_output=True, text=True)
    assert (run.returncode, run.stderr.strip()) == (1, f"{tmp_path / 'absent'} does not exist.")
