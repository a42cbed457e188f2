"""Fitting the `paper` preset's weights: which phrase is the answer, which sentence holds it, and how sure that is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from coref.errors import AnaphoraError
from eval.judging import Question
from eval.questions import read_questions
from eval.training.scorers import Choice, fit, save
from eval.training.sets import Asked, training_questions
from qa.answering import paper
from qa.answering.analysis import Analyst
from qa.answering.retrieve import Candidate, retrieve
from qa.answering.scorer import Scorer, columns
from qa.answering.settings import Settings
from qa.index import Index
from qa.interfaces.terminal import progress
from qa.semantics.lexicon import FEATURE_SETS
from qa.semantics.matching import CONFLICTS

FEWEST = 20
"""The fewest questions with a right phrase that weights can be fitted on."""
UNFITTED = {"merged", *CONFLICTS}
"""A merged predication counts as one of the sentence's own, times its weight. Conflicts are too rare to weigh."""


class Example(NamedTuple):
    question: Question
    analyst: Analyst
    candidates: list[Candidate]


def matcher(
    source: Annotated[
        Path,
        typer.Argument(metavar="DATA", help="The folder that holds qa/nq, qa/squad and qa/quoref, or a question file."),
    ],
    docs: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The documents that a question file asks of.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. [default: the shipped weights]")
    ] = None,
    limit: Annotated[int, typer.Option(min=FEWEST, help="How many questions to use, evenly spaced.")] = 3200,
) -> None:
    """Fit the graph matcher's weights. Example: qa train matcher questions.jsonl --docs notes --out weights"""
    if source.is_dir() == (docs is not None) or (docs and not out):
        raise AnaphoraError("Give the folder of the public sets, or a question file with --docs and --out.")

    def asked() -> Iterator[Asked]:
        return _own_questions(source, docs) if docs else training_questions(source)

    total = sum(1 for _ in asked())
    step = -(-total // limit) or 1
    with progress("Matching") as report:
        rankers = _fit_rankers(_examples(islice(asked(), 0, None, step), total // step, report))
    # Confidence is calibrated on other questions, where there are enough.
    spacing = 3 * step if step > 1 else 1
    with progress("Calibrating") as report:
        confidences = _fit_confidences(_examples(islice(asked(), 1, None, spacing), total // spacing, report), rankers)
    for features, (binding, sentence) in rankers.items():
        folder = (out or paper.SHIPPED) / features
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for name, scorer in paper.Weights(binding, sentence, confidences[features])._asdict().items():
                save(scorer, folder / f"{name}.json")
        except OSError as error:
            raise AnaphoraError(f"Cannot write {folder}: {error.strerror}.") from error


def _own_questions(path: Path, docs: Path) -> Iterator[Asked]:
    questions = [question for question in read_questions(path) if question.judged]
    with Index.of_docs(docs).snapshot() as snapshot:
        yield from (Asked(path.stem, question, snapshot) for question in questions)


def _examples(asked: Iterable[Asked], total: int, report: Callable[[int, int], None]) -> Iterator[Example]:
    for done, (_, question, snapshot) in enumerate(asked):
        report(done, total)
        retrieval = retrieve(snapshot, question.text)
        if retrieval.candidates:
            analyst = Analyst(snapshot, question.text, retrieval.idf)
            yield Example(question, analyst, retrieval.candidates[: paper.CANDIDATES])


def _fit_rankers(examples: Iterable[Example]) -> dict[str, tuple[Scorer, Scorer]]:
    """For each set of features, the scorers of bindings and of sentences.

    Sentences are fitted under `baseline`, so that the weights favour no strategy and no resolver.
    """
    phrases: dict[str, list[Choice]] = defaultdict(list)
    sentences: dict[str, list[Choice]] = defaultdict(list)
    for question, analyst, candidates in examples:
        found = [candidate.sentence for candidate in candidates]
        right = [question.is_answered_by(one.passage.origin.id, one.phrase.text) for one in found]
        # The best sentence of the right document may answer through a pronoun, without holding the answer itself.
        best = next((one for one in found if question.is_supported_by(one.passage.origin.id)), None)
        answering = list(dict.fromkeys([*compress(found, right), best]))[:3] if best else []
        for features in FEATURE_SETS:
            alone = analyst.analyse(found, Settings.of("paper", strategy="baseline", features=features))
            sentences[features].append(Choice(columns(list(map(paper.describe, candidates, alone))), right))
            for analysis in analyst.analyse(answering, Settings.of("paper", features=features)):
                exact = [question.is_right(analysis.found(one.start, one.end).text) for one in analysis.fillers]
                if any(exact) and analyst.question.kind == "factoid":
                    phrases[features].append(Choice(analysis.filler_features, exact))
    if (usable := min(len(phrases[features]) for features in FEATURE_SETS)) < FEWEST:
        raise AnaphoraError(
            f"An answer was found in only {usable} retrieved sentences. Fitting needs {FEWEST} or more."
        )
    return {
        features: (_fit(phrases[features], 8, 5e-3), _fit(sentences[features], 0, 3e-2)) for features in FEATURE_SETS
    }


def _fit_confidences(examples: Iterable[Example], rankers: Mapping[str, tuple[Scorer, Scorer]]) -> dict[str, Scorer]:
    """A logistic regression on whether the first answer is right.

    Each question is also asked without its document, and as if of a tiny collection with and without it, where being
    the best sentence says little.
    """
    choices: dict[str, list[Choice]] = defaultdict(list)
    for question, analyst, candidates in examples:
        related = [one for one in candidates if question.is_supported_by(one.sentence.passage.origin.id)]
        unrelated = [one for one in candidates if one not in related]
        for features, (binding, sentence) in rankers.items():
            settings = Settings.of("paper", features=features)
            for offered, weight in ((candidates, 1.0), (unrelated, 0.5), (related, 0.5), (unrelated[-2:], 0.5)):
                analyses = analyst.analyse([candidate.sentence for candidate in offered], settings)
                offers = paper.offer(paper.rank(offered, analyses, sentence), binding)
                for places, described in paper.propose(offers)[:1]:
                    text = places[0].text
                    right = question.f1(text) >= 0.5 or (analyst.question.kind != "factoid" and question.is_in(text))
                    choices[features].append(Choice(columns([described]), [right], weight))
    return {features: _fit(choices[features], 0, 3e-3, abstains=True) for features in rankers}


def _fit(choices: Sequence[Choice], units: int, decay: float, abstains: bool = False) -> Scorer:
    return fit(choices, [name for name in choices[0].columns if name not in UNFITTED], units, decay, abstains)
