import json
import shutil

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings, strategies
from schemathesis import checks
from typer.testing import CliRunner

from qa.index import Index
from qa.interfaces import service as service_module
from qa.interfaces.cli import build_app
from qa.interfaces.service import MAX_STRETCH, MAX_TEXT, Service
from qa.interfaces.web import replies
from qa.interfaces.web.guard import MAX_BODY
from qa.semantics.strategies import STRATEGIES

QUESTION = "When did Ana Ruiz found Vela?"
JSON = {"Content-Type": "application/json"}


def ask(http, question=QUESTION, **options):
    response = http.post("/api/ask", json={"question": question, **options})
    assert response.status_code == 200, response.text
    return response.json()


def command(*arguments):
    run = CliRunner().invoke(build_app(arguments[0]), [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(run.stdout)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top": 1, "in": "firms", "threshold": 1.0},
        {"preset": "paper", "strategy": "full-rmrs", "resolver": "mars", "window": 1},
    ],
)
def test_ask_gives_what_the_command_prints(http, collection, options):
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    printed = command("ask", QUESTION, "--index", collection / ".index", *flags)
    assert printed["answers"][0]["text"] == "1998"
    assert ask(http, **options) | {"seconds": 0} == printed | {"seconds": 0}


def test_the_description_has_every_field_of_a_result(http):
    result = ask(http, id=7, explain=True)
    assert result["id"] == 7
    assert result["explanation"]["graph"]
    assert replies.Asked(**result).model_dump(mode="json") == result


def test_each_strategy_answers_as_it_does_alone(http):
    reply = http.post("/api/strategies", json={"question": QUESTION, "strategy": "antecedent"}).json()
    assert reply["chosen"] == "antecedent"
    assert list(reply["results"]) == list(STRATEGIES)
    for strategy in "baseline", "selective":
        assert reply["results"][strategy]["answers"] == ask(http, strategy=strategy)["answers"]


def test_resolve_gives_what_the_command_prints(http, tmp_path):
    text = "🌊 Ana Ruiz sold her boat."
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    reply = http.post("/api/resolve", json={"text": text, "resolver": "mars"}).json()
    assert reply["anaphors"] == command("resolve", tmp_path / "text.txt", "--resolver", "mars")["anaphors"]
    assert reply["rewritten"] == "🌊 Ana Ruiz sold Ana Ruiz's boat."


def test_a_document_is_read_in_stretches_that_tile_it(http, collection):
    key = ask(http, "Who discovered the comet?")["answers"][0]["key"]
    text, part = "", {"end": 0, "more": True}
    while part["more"]:
        part = http.get("/api/document", params={"key": key, "start": part["end"], "end": part["end"] + 30_000}).json()
        assert len(part["text"]) < 31_000
        text += part["text"]
    assert text == (collection / "science/log.txt").read_text()
    assert len(text) < MAX_STRETCH
    assert http.get("/api/document", params={"key": key}).json()["text"] == text


def test_only_indexed_text_is_served(http, collection):
    for key in str(collection / "firms/vela.txt"), "firms/vela.txt", "":
        assert http.get("/api/document", params={"key": key}).status_code == 404
    assert http.get("/static/%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    ("route", "body", "status", "words"),
    [
        ("ask", "{", 400, "not valid JSON"),
        ("ask", b'{"question": "\xff"}', 400, "body"),
        ("ask", "[" * 100_000, 400, "body"),
        ("ask", " " * (MAX_BODY + 1), 413, "1,000,000 bytes"),
        ("ask", "", 422, "body: Field required"),
        ("ask", {}, 422, "question: Field required"),
        ("ask", {"question": " "}, 422, "empty"),
        ("ask", {"question": "a" * 1001}, 422, "at most 1000 characters"),
        ("ask", {"question": "Who \ud800?"}, 422, "question: "),
        ("ask", {"question": "Who?", "\ud800": 1}, 422, "unicode"),
        ("ask", {"question": "Who?", "top": 0}, 422, "top: "),
        ("ask", {"question": "Who?", "threshold": float("nan")}, 422, "threshold: "),
        ("ask", {"question": "Who?", "strategy": "best"}, 422, "'selective'"),
        ("ask", {"question": "Who?", "weights": "folder"}, 422, "weights: "),
        ("ask", {"question": "Who?", "resolver": "my_module:resolver"}, 422, "'lappin-leass'"),
        ("resolve", {"text": "He left.", "resolver": "outcomes.json"}, 422, "'lappin-leass'"),
        ("resolve", {"text": "a" * (MAX_TEXT + 1)}, 422, "at most 50000 characters"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_request_is_refused_with_its_reason(http, route, body, status, words):
    response = http.post(f"/api/{route}", content=json.dumps(body) if isinstance(body, dict) else body, headers=JSON)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_a_body_of_unstated_length_is_limited_too(http):
    assert http.post("/api/ask", content=iter([b" " * MAX_BODY, b"{}"]), headers=JSON).status_code == 413


def test_a_form_is_told_to_be_json(http):
    response = http.post("/api/ask", data={"question": QUESTION})
    assert (response.status_code, "application/json" in response.json()["detail"]) == (415, True)


def test_an_updated_or_lost_index_is_noticed(serve, tmp_path):
    notes, index = tmp_path / "notes.txt", Index(tmp_path / "index")
    notes.write_text("Ana Ruiz founded Vela in 1998.")
    index.add(notes)
    http = serve(Service(Index(tmp_path / "index")))
    assert ask(http)["answers"][0]["text"] == "1998"
    notes.write_text("Ana Ruiz founded Vela in 2001.")
    index.update()
    assert ask(http)["answers"][0]["text"] == "2001"
    assert http.get("/api/health").json() == {"status": "ok", "passages": 1}
    shutil.rmtree(tmp_path / "index")
    assert http.get("/api/health").status_code == 503


def test_docs_are_followed(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("qa.index.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(service_module, "MAX_STALENESS", 0)
    notes = tmp_path / "notes.txt"
    notes.write_text("Ana Ruiz founded Vela in 1998.")
    http = serve(Service(Index.of_docs(notes), notes))
    notes.write_text("Ana Ruiz founded Vela in 2001.")
    assert ask(http)["answers"][0]["text"] == "2001"
    notes.unlink()
    assert http.post("/api/ask", json={"question": QUESTION}).status_code == 503


@pytest.fixture(scope="module")
def described(http):
    return schemathesis.openapi.from_url(str(http.base_url.join("/openapi.json")))


@pytest.mark.parametrize(("path", "method"), [("ask", "POST"), ("resolve", "POST"), ("document", "GET")])
@given(data=strategies.data())
@settings(max_examples=10, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
def test_generated_requests_meet_no_server_error(described, path, method, data):
    case = data.draw(described[f"/api/{path}"][method].as_strategy())
    if path != "document":  # Some presets and resolvers would fetch the larger models.
        case.body = {name: value for name, value in case.body.items() if name not in ("preset", "resolver")}
    case.call_and_validate(checks=[checks.not_a_server_error, checks.response_schema_conformance])
