"""A result as a person reads it in a terminal."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import typer

from qa.answering.results import Answer, Citation, CitedLink, Explanation, Result, ShownPredication
from qa.interfaces.terminal import printable

# After the first answer, one this unlikely is noise to a reader. `--json` has them all.
WORTH_SHOWING = 0.05
MORE_PLACES = 3


def show(result: Result, threshold: float) -> None:
    if result.answered:
        for rank, answer in enumerate(result.answers):
            is_variant = any(_overlap(answer, better) for better in result.answers[:rank])
            if not rank or (answer.confidence >= min(WORTH_SHOWING, threshold) and not is_variant):
                _show_answer(answer)
    else:
        typer.secho("No answer found.", bold=True)
        if result.answers:
            closest = result.answers[0]
            if closest.start < closest.sentence_start:  # Its page and line are those of an antecedent.
                closest = replace(closest, page=None, line=None)
            _say(f"The closest passage, in {_place(closest)}:", 1)
            _say(closest.sentence, 1)
    if result.explanation:
        _explain(result.explanation)


def _overlap(one: Citation, other: Citation) -> bool:
    return one.key == other.key and one.start < other.end and other.start < one.end


def _say(text: str, depth: int = 0) -> None:
    typer.echo("  " * depth + printable(text))


def _show_answer(answer: Answer) -> None:
    typer.echo(f"{typer.style(printable(answer.text), bold=True)}  ({answer.confidence:.0%})")
    _say(answer.sentence, 1)
    _show_links(answer.links, 1)
    _say(_place(answer), 1)
    for citation in answer.citations[:MORE_PLACES]:
        _say(f"also {_place(citation)}", 1)
    if len(answer.citations) > MORE_PLACES:
        _say(f"and {len(answer.citations) - MORE_PLACES} more places", 1)


def _show_links(links: Iterable[CitedLink], depth: int) -> None:
    for link in links:
        _say(f'"{link.anaphor.text}" = "{link.antecedent.text}"', depth)


def _place(citation: Citation) -> str:
    path = Path(citation.path)
    with suppress(ValueError, OSError):
        path = path.relative_to(Path.cwd())
    numbers = {"page": citation.page, "line": citation.line, "row": citation.row}
    parts = [str(path), *(f"{name} {number}" for name, number in numbers.items() if number)]
    if citation.doc != citation.path:
        parts.append(f"id {citation.doc}")
    titles = " > ".join(dict.fromkeys(filter(None, [citation.title, citation.heading])))
    return ", ".join(parts) + (f" ({titles})" if titles else "")


def _explain(explanation: Explanation) -> None:
    typer.echo()
    _say(f"The question, which expects {explanation.sort}:")
    _show_graph(explanation.graph)
    for rank, candidate in enumerate(explanation.candidates, 1):
        typer.echo()
        _say(f"Sentence {rank}: {candidate.sentence.text}")
        _say(", ".join(f"{stage} {score:.2f}" for stage, score in candidate.scores.items()), 1)
        _show_links(candidate.sentence.links, 1)
        _show_graph(candidate.graph)
    typer.echo()
    _say("Time: " + ", ".join(f"{stage} {1000 * seconds:.0f} ms" for stage, seconds in explanation.seconds.items()))


def _show_graph(graph: Iterable[ShownPredication]) -> None:
    for one in graph:
        arguments = ", ".join([one.variable, *(f"{role}: {filler}" for role, filler in one.roles.items())])
        notes = [*["merged"] * one.merged, *([f"matches {one.matches}"] if one.matches else [])]
        _say(f"{one.predicate}({arguments})" + (f" [{', '.join(notes)}]" if notes else ""), 2)
