"""Large collections: indexing beside bm25s, growth to 1 GB, keeping up, and what size does to answers.

Each command prints one line of JSON. They share a work folder, which keeps the collections and indexes that they make.
"""

from __future__ import annotations

import gzip
import json
import random
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from typing import Annotated

import typer

from coref.errors import AnaphoraError
from eval.benchmarks.processes import QA, Cost, run
from eval.judging import Question, answer_rank
from eval.questions import read_questions
from eval.training.sets import DataArgument
from qa.files.formats import read
from qa.index import Index
from qa.interfaces.terminal import print_json
from qa.store.embedded import FOLDER
from qa.store.sync import SETTLED_SECONDS

WorkArgument = Annotated[Path, typer.Argument(metavar="WORK", help="A scratch folder with 4 GB free.")]
LimitOption = Annotated[int, typer.Option(min=1, help="How many of nq's dev questions to ask.")]

COPIES = 10
FILES = 5000
NQ = "qa/nq/corpus.jsonl.gz"
BM25S = """
import sys, bm25s, Stemmer
sentences = open(sys.argv[1], encoding="utf-8").read().split("\\n")
retriever = bm25s.BM25()
tokens = bm25s.tokenize(sentences, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)
retriever.index(tokens, show_progress=False)
retriever.save(sys.argv[2])
"""

app = typer.Typer(no_args_is_help=True, help="Large collections. Example: qa bench scale growth DATA /tmp/work")


@app.command()
def indexing(
    data: DataArgument,
    work: WorkArgument,
    peer_python: Annotated[Path, typer.Argument(help="A Python that has bm25s and PyStemmer.")],
) -> None:
    """Index Wikipedia, and have bm25s tokenise, index and save the same sentences, which it is given ready cut."""
    ours = _index_afresh(data / "wikipedia", work / "index-small")
    passages = (passage for _, passage in Index(work / "index-small").passages())
    sentences = (passage.prose(*span).text for passage in passages for span in passage.bounds)
    (work / "sentences.txt").write_text("\n".join(sentences), encoding="utf-8")
    theirs, _ = run(peer_python, "-c", BM25S, work / "sentences.txt", work / "bm25s")
    print_json({"qa": ours._asdict(), "bm25s": theirs._asdict(), "times_as_fast": theirs.seconds / ours.seconds})


@app.command()
def growth(data: DataArgument, work: WorkArgument) -> None:
    """Time, memory and disk for indexing Wikipedia, and ten shuffled copies of it."""
    text = sum(len(article["text"].encode()) for article in _articles(_parts(data)))
    rows = {}
    for size, source, copies in ("small", data / "wikipedia", 1), ("large", _copies(data, work), COPIES):
        cost = _index_afresh(source, work / f"index-{size}")
        info = Index(work / f"index-{size}").info()
        rows[size] = cost._asdict() | {
            "text_mb": copies * text / 1e6,
            "sentences": info.sentences,
            "disk_mb": info.bytes / 1e6,
            "disk_to_text": info.bytes / (copies * text),
        }
    print_json(rows | {"time_growth": rows["large"]["seconds"] / rows["small"]["seconds"]})


@app.command()
def latency(data: DataArgument, work: WorkArgument, limit: LimitOption = 100) -> None:
    """The median time for a question on nq alone, with Wikipedia, and with its ten copies, asked by turns."""
    indexes = {
        "nq": _with_nq(data, work / "index-nq"),
        "small": _with_nq(data, work / "index-small", data / "wikipedia"),
        "large": _with_nq(data, work / "index-large", _copies(data, work)),
    }
    for index in indexes.values():
        index.ask("Who loads the models?")
    seconds: dict[str, list[float]] = {size: [] for size in indexes}
    turns = random.Random(0)
    for question in _questions(data, limit):
        for size in turns.sample(list(indexes), len(indexes)):
            seconds[size].append(_seconds(indexes[size].ask, question.text))
    medians = {size: median(times) for size, times in seconds.items()}
    print_json({size: {"seconds": value, "to_nq": value / medians["nq"]} for size, value in medians.items()})


@app.command()
def dilution(data: DataArgument, work: WorkArgument, limit: LimitOption = 200) -> None:
    """MRR on nq, alone and with Wikipedia mixed in. It leaves the mixture in one file, for the peer."""
    _write_articles(work / "mixed.jsonl.gz", _articles([data / NQ, *_parts(data)]))
    questions = _questions(data, limit)
    alone = _mrr(_with_nq(data, work / "index-nq"), questions)
    mixed = _mrr(_with_nq(data, work / "index-small", data / "wikipedia"), questions)
    print_json({"alone": alone, "mixed": mixed, "drop": alone - mixed, "corpus": str(work / "mixed.jsonl.gz")})


@app.command()
def cluster(
    data: DataArgument,
    work: WorkArgument,
    url: Annotated[str, typer.Argument(help="A new index, such as http://127.0.0.1:9200/nq?shards=3")],
    limit: LimitOption = 200,
) -> None:
    """MRR on nq from OpenSearch and from the embedded store."""
    questions = _questions(data, limit)
    embedded, opensearch = (_mrr(_with_nq(data, place), questions) for place in (work / "index-nq", url))
    print_json({"embedded": embedded, "opensearch": opensearch, "difference": opensearch - embedded})


@app.command()
def sync(data: DataArgument, work: WorkArgument) -> None:
    """Index 5,000 articles as text files, update with nothing changed, and update after one edit."""
    folder, location = work / "files", work / "index-files"
    folder.mkdir(parents=True, exist_ok=True)
    for article in islice(_articles(_parts(data)), FILES):
        (last := folder / f"{article['id']}.txt").write_text(article["text"], encoding="utf-8")
    time.sleep(SETTLED_SECONDS)
    first = _index_afresh(folder, location).seconds
    command = *QA, "index", "--index", location
    unchanged = median(run(*command)[0].seconds for _ in range(5))
    in_python = median(_seconds(Index(location).update) for _ in range(5))
    last.write_text("This article was edited.", encoding="utf-8")
    row = {
        "index": first,
        "unchanged": unchanged,
        "unchanged_in_python": in_python,
        "one_edit": run(*command)[0].seconds,
    }
    print_json({step: {"seconds": seconds, "share": seconds / first} for step, seconds in row.items()})


def _seconds(function: Callable[..., object], *arguments: str) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def _index_afresh(source: Path, location: Path) -> Cost:
    shutil.rmtree(location / FOLDER, ignore_errors=True)
    return run(*QA, "index", source, "--index", location)[0]


def _with_nq(data: Path, location: str | Path, *others: Path) -> Index:
    index = Index(location)
    index.add(data / NQ, *others)
    return index


def _questions(data: Path, limit: int) -> list[Question]:
    return read_questions(data / "qa/nq/dev.jsonl")[:limit]


def _mrr(index: Index, questions: Sequence[Question]) -> float:
    return fmean(answer_rank(q, (answer.text for answer in index.ask(q.text).answers)) for q in questions)


def _parts(data: Path) -> list[Path]:
    if not (parts := sorted(data.glob("wikipedia/*.jsonl.gz"))):
        raise AnaphoraError(f"There are no .jsonl.gz files in {data / 'wikipedia'}.")
    return parts


def _articles(paths: Iterable[Path]) -> Iterator[dict[str, str]]:
    for path in paths:
        yield from ({"id": doc.origin.id, "title": doc.origin.title, "text": doc.text} for doc in read(path))


def _write_articles(path: Path, articles: Iterable[dict[str, str]]) -> None:
    """The file appears whole or not at all, as later runs take it as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}")
    with gzip.open(partial, "wt", encoding="utf-8", compresslevel=1) as file:
        file.writelines(f"{json.dumps(article)}\n" for article in articles)
    partial.replace(path)


def _copies(data: Path, work: Path) -> Path:
    """Wikipedia ten times over, under new ids, with each article's paragraphs shuffled."""

    def shuffled(article: dict[str, str], copy: int) -> dict[str, str]:
        name, paragraphs = f"{article['id']}-{copy}", article["text"].split("\n\n")
        random.Random(name).shuffle(paragraphs)
        return article | {"id": name, "text": "\n\n".join(paragraphs)}

    for part in _parts(data):
        if missing := {n: path for n in range(COPIES) if not (path := work / "copies" / f"{n}-{part.name}").exists()}:
            articles = list(_articles([part]))
            for copy, path in missing.items():
                _write_articles(path, (shuffled(article, copy) for article in articles))
    return work / "copies"
