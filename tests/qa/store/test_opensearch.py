"""What is particular to a cluster. Faults that a healthy server does not give come from a stand-in."""

import json
import ssl
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from coref.errors import AnaphoraError
from qa.index import Index
from qa.store.opensearch import cluster, writer
from qa.store.opensearch.cluster import Cluster
from qa.store.protocol import StoreError


@contextmanager
def stand_in(*replies, tls=None):
    """A server that gives these statuses and bodies in turn. Yields its address, and the requests that it gets."""
    requests, replies = [], iter(replies)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
            status, body = next(replies)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(cluster.time, "sleep", (waits := []).append)
    return waits


def search(address):
    found = Cluster(f"http://{address}/x")
    return found.call(found.client.search, body={})


def bulk_reply(*statuses):
    return 200, {"items": [{"index": {"status": status, "error": {"type": "some_exception"}}} for status in statuses]}


def test_a_busy_cluster_is_asked_again_ever_more_slowly(waits):
    with stand_in((429, {}), (429, {}), (200, {"hits": 1})) as (address, _):
        assert search(address) == {"hits": 1}
    assert waits == [0.5, 1]
    with stand_in(*[(429, {})] * 7) as (address, _), pytest.raises(StoreError, match="429"):
        search(address)


@pytest.mark.parametrize("reply", [{"timed_out": True}, {"_shards": {"total": 3, "failed": 1}}, {"failures": [{}]}])
def test_a_partial_result_is_an_error(reply):
    with stand_in((200, reply)) as (address, _), pytest.raises(StoreError, match="partial result"):
        search(address)


def test_a_bulk_request_that_fails_in_part(waits):
    actions = [{"_id": name, "_source": {}} for name in ("first", "second")]
    with stand_in((429, {}), bulk_reply(201, 429), bulk_reply(201)) as (address, requests):
        Cluster(f"http://{address}").bulk(actions)
    assert [(b"first" in body, b"second" in body) for _, body in requests] == [(True, True)] * 2 + [(False, True)]
    with stand_in(bulk_reply(201, 400)) as (address, _), pytest.raises(StoreError, match="400: some_exception"):
        Cluster(f"http://{address}").bulk(actions)


def test_credentials_are_sent_and_never_shown(monkeypatch, caplog):
    monkeypatch.setenv("QA_OPENSEARCH_USER", "ana")
    monkeypatch.setenv("QA_OPENSEARCH_PASSWORD", "s3cr@t")
    with stand_in((401, {}), (401, {})) as (address, requests):
        for url in f"http://ana:s3cr%40t@{address}", f"http://{address}":
            with pytest.raises(StoreError, match="refused access") as raised:
                Index(url).info()
            assert "s3cr" not in str(raised.value) + caplog.text
    assert [headers["Authorization"] for headers, _ in requests] == ["Basic YW5hOnMzY3JAdA=="] * 2


@pytest.mark.parametrize(
    "rest", ["ana:s3/cret@host", "ana:1/s3@host", "ana:1#s3@host", "ana:1?s3@host", "host/*", "host/a,b", "host/_all"]
)
def test_a_malformed_url_is_refused_without_being_quoted(rest):
    with pytest.raises(AnaphoraError, match="has the form") as raised:
        Index(f"https://{rest}")
    assert "s3" not in str(raised.value)


def test_certificates_are_checked(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with stand_in(*[(404, {"status": 404})] * 2, tls=tls) as (address, _):
        with pytest.raises(StoreError, match="failed the TLS check"):
            Index(f"https://{address}").info()
        with pytest.raises(StoreError, match="There is no index"):
            Index(f"https://{address}?ca={certificate}").info()


def stored(url):
    """How many passages the server has, seen or not."""
    found = Cluster(url)
    found.client.indices.refresh(index=found.index)
    return found.client.count(index=found.index, body={"query": {"exists": {"field": "number"}}})["count"]


def test_an_index_that_something_else_made_is_never_altered(server, docs, write):
    write({"a.txt": "A."})
    theirs = Cluster(url := server.new_index())
    theirs.client.index(index=theirs.index, id="head", body={"number": 1})
    for use in Index(url).info, lambda: Index(url).add(docs), lambda: Index(url).remove(docs):
        with pytest.raises(StoreError, match="not made by anaphora-qa"):
            use()
    assert stored(url) == theirs.client.get(index=theirs.index, id="head")["_version"] == 1


def test_indexers_work_side_by_side_and_the_last_wins_a_source(server, docs, write, find, monkeypatch):
    def meanwhile(path):
        return lambda done, total: Index(url).add(path)

    monkeypatch.setattr(writer, "BULK_PASSAGES", 1)
    url = server.new_index()
    write({"a/1.txt": "Reef a.", "b/1.txt": "Reef b."})
    Index(url).add(docs / "a", progress=meanwhile(docs / "b"))
    assert sorted(find(Index(url), "reef")) == ["Reef a.", "Reef b."]
    write({"a/1.txt": "Reef c."})
    with pytest.raises(StoreError, match="Another process is updating the same files"):
        Index(url).add(docs / "a", progress=meanwhile(docs))
    assert sorted(find(Index(url), "reef")) == ["Reef b.", "Reef c."]
    assert stored(url) == 2


def test_the_server_is_killed_during_indexing(server, docs, write, find, monkeypatch):
    monkeypatch.setattr(writer, "BULK_PASSAGES", 1)
    index = Index(url := server.new_index())
    write({"0.txt": "Old wave."})
    index.add(docs)
    write({f"{n}.txt": f"Wave {n}." for n in range(6)})
    with pytest.raises(StoreError, match=r"cannot be reached.*keeps its last commit"):
        index.update(progress=lambda done, total: done > total / 2 and server.kill())
    server.start()
    assert find(index, "wave") == ["Old wave."]
    index.update()
    assert sorted(find(index, "wave")) == [f"Wave {n}." for n in range(6)]
    assert stored(url) == 6
