"""Runs as files: TREC's question answering runs, a sentence run with its qrels, and the lines of `qa ask --json`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import quote, unquote

import msgspec

from coref.errors import AnaphoraError
from eval.judging import DEPTH, Question, distinct
from eval.measures import MEASURES, is_right
from eval.nist import NIL, Line, lines_of
from eval.responses import Kind, Response, Submission
from eval.runs import Outcome, Run
from qa.files.opening import FilePath

TAG = "anaphora-qa"
ANSWER_KINDS: tuple[Kind, ...] = "exact", "50-byte", "250-byte"


def run_files(run: Run) -> dict[str, str]:
    """The text of each file, by its name. Scores fall with rank, so that no tool has a tie to break."""
    files: dict[str, list[str]] = defaultdict(list)
    for question, outcome in zip(run.questions, run.outcomes, strict=True):
        name = _token(question.id)
        for kind in ANSWER_KINDS:
            for rank, one in enumerate(outcome.submission[kind] or [Response(NIL, "")], 1):
                line = f"{name} Q0 {_token(one.doc)} {rank} {DEPTH + 1 - rank} {TAG} {one.text}"
                files[f"{kind}.run"].append(" ".join(line.split()))
        if (sentences := outcome.submission.get("sentence")) is not None:
            ids = [_token(f"{one.doc}:{one.key}:{one.sentence_start}") for one in sentences]
            judged = zip(ids, MEASURES["sentence_mrr"].verdicts(question, sentences), strict=True)
            # A question without sentences gets a line too, or it would drop out of the denominator.
            for rank, (sentence, right) in enumerate(list(judged) or [(NIL, False)], 1):
                files["sentences.run"].append(f"{name} Q0 {sentence} {rank} {DEPTH + 1 - rank} {TAG}")
                files["sentences.qrels"].append(f"{name} 0 {sentence} {int(right)}")
    return {name: "".join(f"{line}\n" for line in lines) for name, lines in files.items()}


def _token(text: str) -> str:
    """An id without white space, which parts the columns."""
    return re.sub(r"[\s%]", lambda found: quote(found[0]), text)


def read_run(path: FilePath, questions: Sequence[Question]) -> Run:
    """Judge the run of any system. A question that it leaves out scores 0."""
    lines = list(lines_of(path))
    if not lines:
        raise AnaphoraError(f"{path} holds no responses.")
    outcomes = list(_asked(lines, questions) if lines[0].text.startswith("{") else _submitted(lines, questions))
    return Run(str(path), questions, outcomes, {"settings": {"run": str(path)}})


class _Entry(NamedTuple):
    rank: float
    score: float
    response: Response


def _submitted(lines: Sequence[Line], questions: Sequence[Question]) -> Iterator[Outcome]:
    entries: dict[str, list[_Entry]] = defaultdict(list)
    for line in lines:
        if line.text.split()[1:2] == ["Q0"]:
            name, _, doc, rank, score, tagged = line.fields("question Q0 document rank score tag")
            order, answer = (line.number("rank", rank), line.number("score", score)), _after_first(tagged)
        else:
            name, _, cited = line.fields("question tag document")
            doc, order, answer = cited.split()[0], (len(entries[unquote(name)]) + 1.0, 0.0), _after_first(cited)
        if not answer and doc != NIL:
            raise AnaphoraError(f"{line.place} has no answer at its end.")
        entries[unquote(name)].append(_Entry(*order, Response(unquote(doc), answer)))
    _check_ids(entries, lines, questions)
    for question in questions:
        submission = {kind: _ranked(question, kind, entries.get(question.id, [])) for kind in ANSWER_KINDS}
        yield Outcome.of(question, submission, answered=any(one.text for one in submission["exact"][:1]))


def _after_first(text: str) -> str:
    return "".join(text.split(maxsplit=1)[1:])


def _ranked(question: Question, kind: Kind, entries: Sequence[_Entry]) -> list[Response]:
    """By rank, then by score. Of those that still tie, the worse goes first."""

    def order(entry: _Entry) -> tuple[float, ...]:
        verdicts = (is_right(question, kind, entry.response, strict) for strict in (False, True))
        return entry.rank, -entry.score, *verdicts, question.f1(entry.response.text)

    responses = [entry.response for entry in sorted(entries, key=order)]
    return distinct(responses, attrgetter("text")) if kind == "exact" else responses[:DEPTH]


class _Cited(msgspec.Struct):
    text: str
    doc: str | int = ""


class _Row(msgspec.Struct):
    id: str | int
    answers: list[_Cited]
    sentences: list[_Cited] = []
    answered: bool = True
    seconds: float | None = None


def _asked(lines: Sequence[Line], questions: Sequence[Question]) -> Iterator[Outcome]:
    rows: dict[str, _Row] = {}
    for line in lines:
        try:
            row = msgspec.json.decode(line.text, type=_Row)
        except (msgspec.DecodeError, RecursionError) as error:
            raise AnaphoraError(f"{line.place} is not a row of `qa ask --json` ({error}).") from error
        if rows.setdefault(str(row.id), row) is not row:
            raise AnaphoraError(f"{line.place}: the question {row.id!r} was answered before.")
    _check_ids(rows, lines, questions)
    for question in questions:
        row = rows.get(question.id, _Row(question.id, []))
        answers, sentences = (
            [Response(str(one.doc), one.text) for one in part] for part in (row.answers, row.sentences)
        )
        submission: Submission = {"exact": distinct(answers, attrgetter("text")), "sentence": sentences[:DEPTH]}
        yield Outcome.of(question, submission, answered=row.answered and bool(answers), seconds=row.seconds)


def _check_ids(ids: Collection[str], lines: Sequence[Line], questions: Sequence[Question]) -> None:
    if not any(question.id in ids for question in questions):
        raise AnaphoraError(f"{lines[0].place}: the run has none of the questions' ids, such as {questions[0].id!r}.")
