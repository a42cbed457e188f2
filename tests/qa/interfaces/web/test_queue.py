import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from types import SimpleNamespace

import pytest
from starlette.exceptions import HTTPException

from qa.interfaces.web.queue import Queue


def test_overload_is_refused_while_the_queue_is_still_busy(serve, service):
    release = threading.Event()
    http = serve(SimpleNamespace(ask=lambda _: {"released": release.wait(60)}, health=service.health), limit=2)
    with ThreadPoolExecutor(5) as clients:
        replies = as_completed(clients.submit(http.post, "/api/ask", json={"question": "Who?"}) for _ in range(5))
        refused = [next(replies).result() for _ in range(3)]
        health = http.get("/api/health")
        release.set()
        assert [reply.result().json() for reply in replies] == [{"released": True}] * 2
    assert [(reply.status_code, reply.headers["Retry-After"]) for reply in refused] == [(503, "1")] * 3
    assert health.status_code == 200
    assert http.post("/api/ask", json={"question": "Who?"}).status_code == 200


def test_nothing_is_done_for_a_client_that_has_left():
    queue, done = Queue(1), []
    with pytest.raises(HTTPException):
        asyncio.run(queue.run(SimpleNamespace(is_disconnected=lambda: asyncio.sleep(0, True)), done.append, 1))
    assert (done, queue.length) == ([], 0)


def test_clients_together_get_the_answers_of_one(http):
    def answers(question):
        return http.post("/api/ask", json={"question": question}).json()["answers"]

    questions = ["Who founded Vela?", "Who discovered the comet?", "When was the mural painted?"]
    with ThreadPoolExecutor(6) as clients:
        assert list(clients.map(answers, questions * 2)) == [answers(question) for question in questions] * 2
