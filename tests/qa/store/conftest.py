"""The OpenSearch tests run when QA_TEST_OPENSEARCH names a conda environment that holds the server."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import urlopen
from uuid import uuid4

import pytest

from qa.files import workers
from qa.files.faults import PartlyRead, UnreadableFile
from qa.index import Index
from qa.store.terms import terms

SCRIPT = Path(__file__).parents[3] / "scripts" / "opensearch.sh"


class Server:
    def __init__(self, prefix, data):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.command = [SCRIPT, prefix, data, str(port)]

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                return urlopen(f"{self.url}/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards")
            except OSError:
                time.sleep(0.5)
        pytest.fail("OpenSearch did not start.")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def new_index(self):
        return f"{self.url}/{uuid4().hex}?shards=3&replicas=0"


@pytest.fixture(scope="session")
def server():
    if not (prefix := os.environ.get("QA_TEST_OPENSEARCH")):
        pytest.skip("QA_TEST_OPENSEARCH is not set")
    # Not below tmp_path, which the server could not enter if it has to run as another user.
    data = Path(tempfile.mkdtemp())
    data.chmod(0o755)
    server = Server(prefix, data)
    server.start()
    yield server
    server.kill()
    shutil.rmtree(data)


@pytest.fixture
def tmp_path():
    """In memory where that can be had, as these tests commit a thousand times and each commit waits for the disk."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        yield Path(folder).resolve()


@pytest.fixture(params=["embedded", "opensearch"])
def new_location(request, tmp_path):
    if request.param == "opensearch":
        return request.getfixturevalue("server").new_index
    return lambda: str(tmp_path / uuid4().hex)


@pytest.fixture
def index(new_location):
    return Index(new_location())


@pytest.fixture(autouse=True)
def reading_in_process(monkeypatch):
    """Starting workers would be most of these tests' time. Those that run a process have the real ones."""

    def inline(work, jobs):
        for job in jobs:
            try:
                yield from ((job, item) for item in work(job))
                yield job, workers.Done()
            except PartlyRead as error:
                yield job, workers.Done(error.reason)
            except UnreadableFile as error:
                yield job, workers.Failed(error.reason)

    monkeypatch.setattr(workers, "isolated", inline)


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


@pytest.fixture
def write(docs):
    """Writes files below `docs`, given their names and texts."""

    def write(files):
        for name, text in files.items():
            (docs / name).parent.mkdir(parents=True, exist_ok=True)
            (docs / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def find():
    """The texts of the passages that some words find, best first."""

    def find(index, words, within=None, limit=10):
        with index.snapshot() as snapshot:
            hits = snapshot.search(dict.fromkeys(terms(words), 1.0), limit, within)
        return [hit.passage.text.strip() for hit in hits]

    return find
