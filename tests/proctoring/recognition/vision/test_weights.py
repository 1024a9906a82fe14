import functools
import hashlib
import http.server
import threading
from dataclasses import replace

import pytest

from proctoring.recognition.vision.weights import WeightFile, WeightsMissing, fetch_weights, verify_weights

CONTENT = b"weights" * 1000


@pytest.fixture
def hub(tmp_path):
    (tmp_path / "net.onnx").write_bytes(CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def file(hub):
    return WeightFile(
        "net.onnx", f"http://127.0.0.1:{hub.server_port}", len(CONTENT), hashlib.sha256(CONTENT).hexdigest()
    )


def test_a_missing_or_damaged_file_is_fetched_and_a_good_one_is_not(file, tmp_path):
    folder = tmp_path / "new" / "models"
    fetch_weights(folder, [file])
    (folder / file.name).write_bytes(b"damaged")
    fetch_weights(folder, [file])
    (tmp_path / file.name).unlink()
    fetch_weights(folder, [file])
    assert [path.read_bytes() for path in folder.iterdir()] == [CONTENT]


@pytest.mark.parametrize(("change", "cause"), [({"sha256": "0" * 64}, "SHA-256"), ({"name": "gone.onnx"}, "404")])
def test_a_bad_download_leaves_nothing_behind(file, tmp_path, change, cause):
    with pytest.raises(WeightsMissing, match=cause):
        fetch_weights(tmp_path / "models", [replace(file, **change)])
    assert not list((tmp_path / "models").iterdir())


def test_a_hub_that_is_down_names_the_command_that_mends_it(hub, file, tmp_path):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(WeightsMissing, match=r"Could not fetch net\.onnx.*sameface models"):
        fetch_weights(tmp_path / "models", [file])


def test_only_sface_needs_a_folder_of_weights(tmp_path):
    verify_weights("dlib", tmp_path)
    with pytest.raises(WeightsMissing, match=r"MiniFASNet.*sameface models"):
        verify_weights("sface", tmp_path)
