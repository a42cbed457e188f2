import os
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from qa.index import Index

TEXT = "Ana Ruiz is a marine engineer. She founded Vela in 1998.\n\n" + "The sea was calm.\n\n" * 500
QUESTION = "When did Ana Ruiz found Vela?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    (folder / "vela.txt").write_text(TEXT)
    Index(folder / ".qa-index").add(folder / "vela.txt")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    """Calls a method of the SDK's client, which talks to a real `qa mcp` process."""
    server = StdioServerParameters(command=sys.executable, args=["-m", "qa", "mcp"], cwd=folder, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield lambda method, *arguments: portal.call(getattr(client, method), *arguments)


def test_the_tools_describe_their_arguments(client):
    tools = {tool.name: tool for tool in client("list_tools").tools}
    required = {name: tool.input_schema["required"] for name, tool in tools.items()}
    assert required == {"ask": ["question"], "read_passage": ["key"], "resolve": ["text"]}
    assert "in" in tools["ask"].input_schema["properties"]
    assert all(tool.annotations.read_only_hint for tool in tools.values())


def test_an_answer_is_the_librarys_and_can_be_read_in_place(client, folder):
    [answer] = client("call_tool", "ask", {"question": QUESTION, "top": 1}).structured_content["answers"]
    expected = Index(folder / ".qa-index").ask(QUESTION, top=1).answers[0]
    assert (answer["text"], answer["confidence"]) == ("1998", expected.confidence)
    passage = client("call_tool", "read_passage", {"key": answer["key"]}).structured_content
    assert passage["text"] == TEXT[: passage["end"]]
    assert passage["more"]


def test_a_question_can_be_narrowed(client):
    assert client("call_tool", "ask", {"question": QUESTION, "in": "*.md"}).structured_content["answers"] == []


def test_resolve(client):
    reply = client("call_tool", "resolve", {"text": "Ana Ruiz sold her boat."}).structured_content
    assert reply["anaphors"][0]["antecedent"]["text"] == "Ana Ruiz"


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("ask", {"question": " "}, "empty"),
        ("ask", {"question": QUESTION, "resolver": "my_module:resolver"}, "lappin-leass"),
        ("resolve", {"text": "He left.", "resolver": "outcomes.json"}, "lappin-leass"),
        ("read_passage", {"key": "vela.txt"}, "no document"),
    ],
)
def test_a_bad_call_gets_its_reason(client, tool, arguments, words):
    result = client("call_tool", tool, arguments)
    assert result.is_error
    assert words in result.content[0].text
