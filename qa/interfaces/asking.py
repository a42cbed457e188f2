"""`qa ask` and `qa demo`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coref.errors import AnaphoraError
from coref.resolvers import RESOLVERS
from qa.answering.results import Result
from qa.answering.settings import PRESETS, Settings, check_question
from qa.interfaces.indexing import warn_skipped
from qa.interfaces.showing import show
from qa.interfaces.terminal import DEFAULT_INDEX, JsonOption, print_json, printable, progress, warn
from qa.semantics.strategies import STRATEGIES

if TYPE_CHECKING:
    from qa.index import Index

OneIndexOption = Annotated[
    str | None,
    typer.Option("--index", metavar="DIR", help=f"A folder or an OpenSearch URL.  [default: {DEFAULT_INDEX}]"),
]
DocsOption = Annotated[
    Path | None, typer.Option("--docs", metavar="PATH", help="Use a file or folder directly, through a cached index.")
]
PresetOption = Annotated[str, typer.Option("--preset", metavar="NAME", help=f"{', '.join(PRESETS)}.")]
StrategyOption = Annotated[str | None, typer.Option("--strategy", metavar="NAME", help=f"{', '.join(STRATEGIES)}.")]
ResolverOption = Annotated[
    str | None, typer.Option("--resolver", metavar="NAME", help=f"{', '.join(RESOLVERS)}, or module:object.")
]
WindowOption = Annotated[
    int | None, typer.Option("--window", metavar="N", help="Sentences to look back for an antecedent.  [default: 2]")
]
WithinOption = Annotated[str | None, typer.Option("--in", metavar="GLOB", help="Only files whose path matches.")]

WeightsOption = Annotated[
    str | None, typer.Option("--weights", metavar="DIR", help="The paper preset's weights, from qa train matcher.")
]

Asker = Callable[[str], Result]


def open_index(index: str | None, docs: Path | None) -> Index:
    """The index that `--index` or `--docs` names."""
    from qa.index import Index

    if docs is None:
        return Index(index or DEFAULT_INDEX)
    if index is not None:
        raise AnaphoraError("Give --index or --docs, not both.")
    with progress("Indexing") as advance:
        opened = Index.of_docs(docs, progress=advance)
    warn_skipped(opened.info().skipped)
    return opened


def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out for a prompt.", show_default=False)] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines with id and question, or a question a line.")
    ] = None,
    index: OneIndexOption = None,
    docs: DocsOption = None,
    as_json: JsonOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show links, graphs, scores and times.")] = False,
    top: Annotated[int | None, typer.Option(metavar="N", help="How many answers at most.  [default: 5]")] = None,
    within: WithinOption = None,
    preset: PresetOption = "default",
    strategy: StrategyOption = None,
    resolver: ResolverOption = None,
    window: WindowOption = None,
    weights: WeightsOption = None,
    threshold: Annotated[float | None, typer.Option(metavar="P", help="The least confidence that counts.")] = None,
) -> None:
    """Answer a question. Example: qa ask "Who founded Vela?" --docs notes/"""
    if question is not None and questions is not None:
        raise AnaphoraError("Give a question or --questions, not both.")
    if question is not None:
        check_question(question)
    settings = Settings.of(
        preset, strategy=strategy, resolver=resolver, window=window, weights=weights, top=top, threshold=threshold
    )
    lines = _read_lines(questions) if questions else None
    asker = _start(open_index(index, docs), settings, within, explain)
    if question is not None:
        result = asker(question)
        print_json({"id": "1", **result.to_json()}) if as_json else show(result, settings.threshold)
    elif lines is None:
        for number, line in enumerate(_prompt(), 1):
            _answer_line(asker, settings, number, line, as_json, echo=False)
    else:
        with progress("Answering") as advance:
            for number, line in enumerate(lines, 1):
                _answer_line(asker, settings, number, line, as_json, echo=True)
                advance(number, len(lines))


def demo(preset: PresetOption = "default") -> None:
    """Answer a few questions over the sample collection. Example: qa demo"""
    sample = Path(str(files("anaphora_qa_data").joinpath("questions.jsonl"))).parent
    settings = Settings.of(preset, top=1)
    asker = _start(open_index(None, sample / "documents"), settings, None, False)
    for number, line in enumerate(_read_lines(sample / "questions.jsonl")[:5], 1):
        _answer_line(asker, settings, number, line, as_json=False, echo=True)
    print('Now try your own files: qa ask "Your question?" --docs FOLDER')


def _start(index: Index, settings: Settings, within: str | None, explain: bool) -> Asker:
    from qa.answering.pipeline import warm_up
    from qa.store.catalog import versions_within

    with index.snapshot() as state:  # A missing index is reported before any model is fetched.
        if within and not versions_within(state.catalog.names(), within):
            warn(f"No indexed file matches --in {within}. It is matched against paths below the indexed folder.")
    warm_up(settings)
    return partial(index.ask, within=within, explain=explain, **asdict(settings))


def _read_lines(path: Path) -> list[str]:
    """A question on each line. A table's rows become lines of JSON."""
    from qa.files.opening import read_text, suffix_of
    from qa.files.rows import read_rows

    if suffix_of(path) in (".csv", ".tsv") and any(row.get("question") for row in read_rows(path)):
        return [
            json.dumps({"id": row.get("id") or str(row.number), "question": row.get("question")})
            for row in read_rows(path)
        ]
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if not any(map(str.strip, lines)):
        raise AnaphoraError(f"{path} holds no questions.")
    return lines


def _prompt() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("Question (Ctrl-D to leave): ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            return
        yield line


def _answer_line(asker: Asker, settings: Settings, number: int, line: str, as_json: bool, echo: bool) -> None:
    """Print the result of one line, or an error row if the line is bad."""
    if not (question := line.strip()):
        return
    name: object = str(number)
    try:
        if question.startswith(("{", "[")):
            row = _json_row(question)
            name, question = row.get("id", name), row.get("question")  # type: ignore[assignment]
            if not isinstance(question, str):
                raise AnaphoraError(f'There is no text under "question". The fields are: {", ".join(row) or "none"}.')
        check_question(question)
    except AnaphoraError as error:
        warn(message := f"Line {number}: {error}")
        if as_json:
            print_json({"id": name, **Result(line.strip(), False, 0.0, (), ()).to_json(), "error": message})
        return
    result = asker(question)
    if as_json:
        print_json({"id": name, **result.to_json()})
        return
    if echo:
        print(f"Q: {printable(question)}")
    show(result, settings.threshold)
    print(flush=True)


def _json_row(line: str) -> dict[str, object]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise AnaphoraError(f"This is not valid JSON: {error}.") from error
    if not isinstance(row, dict):
        raise AnaphoraError('Expected an object such as {"id": "q1", "question": "Who?"}.')
    return {field.casefold(): value for field, value in row.items()}
