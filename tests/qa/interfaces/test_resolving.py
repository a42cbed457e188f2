import json

import pytest
from typer.testing import CliRunner

from qa.interfaces.cli import build_app
from qa.interfaces.resolving import resolve_plain


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def resolve(name, content, *options):
        (tmp_path / name).write_bytes(content.encode())
        return CliRunner().invoke(build_app("resolve"), ["resolve", name, *options])

    return resolve


def test_json_has_a_line_for_each_record(run):
    records = [{"id": "a", "text": "Ana Ruiz sails. She won."}, {"id": "b", "text": "Nothing here."}]
    first, second = map(json.loads, run("r.jsonl", "\n".join(map(json.dumps, records)), "--json").stdout.splitlines())
    (anaphor,) = first["anaphors"]
    assert anaphor.pop("confidence") > 0.9
    antecedent = {"text": "Ana Ruiz", "start": 0, "end": 8, "head": 4}
    assert anaphor == {"text": "She", "start": 16, "end": 19, "kind": "pronoun", "antecedent": antecedent}
    assert (first["id"], second["id"], second["anaphors"]) == ("a", "b", [])


def test_offsets_and_rewriting_keep_the_markup(run):
    text = "# Notes\r\n\r\n**Ana Ruiz** builds   boats.\r\n\r\n- *Her* yard is small.\r\n"
    row = json.loads(run("n.md", text, "--json", "--rewrite").stdout)
    (anaphor,) = row["anaphors"]
    assert (anaphor["start"], anaphor["antecedent"]["start"]) == (text.index("Her"), text.index("Ana"))
    assert row["rewritten"] == text.replace("Her", "Ana Ruiz's")


def test_mars_sees_a_markdown_heading(run):
    text = "# What about the kettle?\n\nBread is good. Jam is sweet. People eat. They rest. It whistles.\n"
    row = json.loads(run("n.md", text, "--json", "--resolver", "mars", "--window", "1").stdout)
    assert row["anaphors"][-1]["antecedent"]["text"] == "the kettle"


def test_highlighted_text_shows_control_codes_harmlessly(run):
    shown = run("n.txt", "Ana Ruiz sails. She won.\n\nBye \x1b[2J\n", "--resolver", "recent").stdout
    assert shown == "Ana Ruiz sails. She [Ana Ruiz, 0.41] won.\n\nBye \\x1b[2J\n"


def test_a_missing_file_does_not_stop_the_rest(run):
    result = run("n.txt", "Ana Ruiz sails. She won.", "missing.txt", "n.txt", "--rewrite")
    assert result.exit_code == 1
    assert result.stdout == "==> n.txt <==\nAna Ruiz sails. Ana Ruiz won.\n" * 2
    assert result.stderr.startswith("Error: missing.txt")


def test_resolve_plain():
    assert resolve_plain("Ana Ruiz sails. She won.")["rewritten"] == "Ana Ruiz sails. Ana Ruiz won."
    assert resolve_plain("") == {"anaphors": [], "rewritten": ""}
