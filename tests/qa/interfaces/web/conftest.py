import threading
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn

from qa.index import Index
from qa.interfaces.service import Service
from qa.interfaces.web.app import create_app
from qa.interfaces.web.listening import bind

FILLER = "\n\n".join(f"Entry {number} records calm weather and an empty harbour." for number in range(1200))
DOCUMENTS = {
    "firms/vela.txt": "Notes 🌊🌊\n\nAna Ruiz is a marine engineer 🛠 of note. She founded Vela in 1998.\n",
    "firms/<b>bold.txt": "Bo Lund painted <img src=x onerror=document.title='run'> the <i>Zephyr</i> mural in 1971.\n",
    "firms/gauges.md": "# Gauges\n\nTomas Lindqvist designed **the** [Petrel gauge](petrel.md).\n\n"
    "## Use\n\n```\nmeasure(tide)\n```\n\n- Call it daily.\n\n| Port | Range |\n|-|-|\n| Porto | 4 m |\n",
    "science/log.txt": f"{FILLER}\n\nMiriam Okafor discovered the comet in 1974.\n\n{FILLER}\n",
}


@contextmanager
def serving(service, limit=8, **options):
    with bind("127.0.0.1", 0, None) as listener:
        listener.listen()
        server = uvicorn.Server(uvicorn.Config(create_app(service, limit, **options), log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            with httpx2.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def collection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    for name, text in DOCUMENTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    Index(folder / ".index").add(folder)
    return folder


@pytest.fixture(scope="session")
def service(collection):
    return Service(Index(collection / ".index"))


@pytest.fixture(scope="session")
def http(service):
    """A client of a real server on a loopback port."""
    with serving(service) as client:
        yield client


@pytest.fixture
def serve():
    """Starts another server, and gives its client."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))
