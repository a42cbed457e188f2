import csv
import json

import pytest
from typer.testing import CliRunner

from coref.errors import AnaphoraError
from eval import experiment
from qa.index import Index, drop_docs_cache
from qa.interfaces.cli import build_app
from qa.semantics.strategies import STRATEGIES

DOCUMENTS = {
    "ruiz": "Ana Ruiz is an engineer. She was born in Cádiz.",
    "soler": "Luis Soler is a painter. He was born in Lima.",
    "rival": "A biography of Ana Ruiz was written by a man born in Oslo.",
    "vela": "Kestrel Marine bought Vela in 2004.",
}
QUESTIONS = [
    {"id": "born", "question": "Where was Ana Ruiz born?", "answers": ["Cádiz"], "doc": "ruiz"},
    {"id": "bought", "question": "Who bought Vela?", "patterns": [r"Kestrel\s+Marine"]},
    {"id": "nothing", "question": "Which zebras yodel?", "answers": ["none"]},
    {"id": "unjudged", "question": "Who is Luis Soler?"},
]


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluation")
    write_rows(folder / "questions.jsonl", QUESTIONS)
    documents = write_rows(folder / "documents.jsonl", [{"id": name, "text": text} for name, text in DOCUMENTS.items()])
    Index(folder / ".qa-index").add(documents)
    return folder


@pytest.fixture
def qa(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def run(command, *options):
        arguments = [command, "questions.jsonl", *map(str, options)]
        return CliRunner().invoke(build_app(command), arguments, catch_exceptions=False)

    return run


def test_eval_counts_every_judged_question_and_records_how_it_ran(qa):
    result = qa("eval", "--json", "--window", 1)
    summary = json.loads(result.stdout)
    assert result.stderr == "Left out, having no answer or pattern: questions.jsonl, line 4.\n"
    assert (summary["questions"], summary["unanswered"]) == (3, 1)
    assert summary["mrr"] == summary["strict_mrr_50"] == summary["recall"]["retrieved"] == 2 / 3
    assert (summary["settings"]["window"], summary["versions"]["en_core_web_sm"]) == (1, "3.8.0")


def test_eval_scores_its_own_run_file_the_same(qa, tmp_path):
    summary = json.loads(qa("eval", "--json", "--preset", "paper", "--out", tmp_path).stdout)
    assert json.loads((tmp_path / "summary.json").read_bytes()) == summary
    again = json.loads(qa("eval", "--json", "--run", tmp_path / "exact.run").stdout)
    assert (again["mrr"], again["strict_mrr"]) == (summary["mrr"], summary["strict_mrr"])


def test_an_interrupted_run_resumes_where_it_stopped(qa, monkeypatch):
    asked, inquiry = [], experiment.Inquiry

    def interrupting(snapshot, question, within):
        asked.append(question)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return inquiry(snapshot, question, within)

    whole = qa("compare", "--preset", "paper").stdout
    monkeypatch.setattr(experiment, "Inquiry", interrupting)
    assert "will resume" in qa("compare", "--preset", "paper").stderr
    assert qa("compare", "--preset", "paper").stdout == whole
    assert asked == [QUESTIONS[number]["question"] for number in (0, 1, 1, 2)]


def test_compare_exports_every_strategy(qa, tmp_path):
    qa("compare", "--preset", "paper", "--out", tmp_path)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".csv", ".html", ".json", ".md", ".tex"]
    rows = {row["System"]: row for row in csv.DictReader((tmp_path / "comparison.csv").read_text().splitlines())}
    assert [name.removesuffix(" (upper bound)") for name in rows] == list(STRATEGIES)
    assert rows["context (upper bound)"]["Sentence"] == rows["baseline"]["Sentence"]
    assert int(rows["context (upper bound)"]["Bytes"]) > int(rows["baseline"]["Bytes"])


def test_a_grid_is_named_by_what_varies_and_both_retrievers_agree(qa):
    options = "--preset", "paper", "--window", "1,2", "--retriever", "all", "--baseline", "window=2 tantivy"
    comparison = json.loads(qa("compare", *options, "--json").stdout)
    names = [system["name"] for system in comparison["systems"]]
    assert names == ["window=1 tantivy", "window=1 rank-bm25", "window=2 tantivy", "window=2 rank-bm25"]
    assert [system.get("difference") for system in comparison["systems"]] == [0, 0, None, 0]


def test_gold_links_take_the_place_of_the_resolver(qa, tmp_path):
    link = {"text": "She", "start": 25, "end": 28, "antecedent": {"start": 0, "end": 8}}
    links = write_rows(tmp_path / "links.jsonl", [{"id": "ruiz", "anaphors": [link]}])
    options = "--preset", "paper", "--resolver", "none", "--gold-links", links, "--limit", 1, "--json"
    none, gold = json.loads(qa("compare", *options).stdout)["systems"]
    assert (none["name"], gold["name"], gold["sentence_mrr"]) == ("none", "gold", 1)
    assert gold["mean_bytes"] > none["mean_bytes"]


def test_the_study_puts_the_papers_figures_beside_ours(qa, tmp_path):
    qa("study", "--docs", "documents.jsonl", "--out", tmp_path)
    drop_docs_cache("documents.jsonl")
    findings = json.loads((tmp_path / "study.json").read_bytes())["ours"]
    assert findings["contexts"]["interP"] >= 1
    assert [one["run"]["mrr"] for one in findings["architectures"].values()] == [2 / 3, 2 / 3]
    assert "| antecedent | 0.510 | 0.667 |" in (tmp_path / "study.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eval", "--index", "missing"], "There is no index"),
        (["eval", "--retriever", "grep"], "Unknown retriever 'grep'. Choose from: tantivy, rank-bm25"),
        (["eval", "--resolver", "gold"], "needs a file of links"),
        (["eval", "--run", "exact.run", "--preset", "paper"], "takes no index and no settings"),
        (["eval", "--out", "questions.jsonl/out"], "questions.jsonl is not a folder"),
        (["compare", "--window", "two"], "A window is a number"),
        (["compare", "--strategy", "baseline"], "nothing to compare"),
        (["compare", "--strategy", "best"], "Unknown strategy 'best'"),
        (["compare", "--baseline", "best"], "Unknown baseline 'best'. Choose from: baseline, antecedent"),
        (["compare", "--measure", "map"], "Unknown measure"),
        (["study"], "with --docs"),
    ],
)
def test_a_mistake_is_named(qa, arguments, message):
    with pytest.raises(AnaphoraError, match=message):
        qa(*arguments)
