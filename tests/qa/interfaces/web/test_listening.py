import pytest

from coref.errors import AnaphoraError
from qa.interfaces.web.listening import bind


@pytest.mark.parametrize(
    ("host", "token", "words"),
    [
        ("0.0.0.0", None, "QA_TOKEN"),
        ("::", None, "QA_TOKEN"),
        ("0.0.0.0", "", "printable ASCII"),
        ("127.0.0.1", "sésame", "printable ASCII"),
        ("", None, "IP address"),
    ],
)
def test_refusals_come_before_any_socket(host, token, words, monkeypatch):
    monkeypatch.delattr("socket.socket")
    with pytest.raises(AnaphoraError, match=words):
        bind(host, 0, token)


def test_a_port_in_use_is_named():
    with bind("localhost", 0, None) as first:
        first.listen()
        port = first.getsockname()[1]
        with pytest.raises(AnaphoraError, match=f"port {port}"):
            bind("localhost", port, None)
