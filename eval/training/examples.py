"""What the adapters learn from: each train question with the texts that the pipeline would show the models."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from eval.training.near_misses import NearMisses
from eval.training.sets import Asked, holds_answer, training_questions
from eval.training.templates import pairs
from qa.answering.analysis import Analyst
from qa.answering.effort import Effort
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.frames import NARROW, WIDE, frame
from qa.answering.ranking import worth_enriching
from qa.answering.retrieve import Candidate, Retrieval, label, retrieve
from qa.answering.settings import Settings
from qa.files.formats import read
from qa.neural.reader import labelled

RANKED = 16
FRAMES = 4
NEARBY = 0.2
"""The merit of a sentence whose frame holds the answer, where the sentence that holds it has 1."""

Example = dict[str, Any]


def write_examples(data: Path, folder: Path) -> None:
    """Write `ranker.jsonl.gz` and `reader.jsonl.gz`."""
    chance = random.Random(0)
    near_misses = NearMisses([asked.question.text for asked in training_questions(data, "adapters")], chance)
    rankings, readings = [], []
    for asked in training_questions(data, "adapters"):
        retrieval = retrieve(asked.snapshot, asked.question.text)
        if any(holds_answer(asked.question, candidate.sentence) for candidate in retrieval.candidates):
            rankings.append(ranking_example(asked, retrieval))
            readings.append(reading_example(asked, retrieval.candidates, near_misses, chance))
    readings += template_examples(data, chance)
    folder.mkdir(parents=True, exist_ok=True)
    _write(rankings, folder / "ranker.jsonl.gz")
    _write(readings, folder / "reader.jsonl.gz")


def ranking_example(asked: Asked, retrieval: Retrieval) -> Example:
    question, candidates = asked.question, retrieval.candidates[:RANKED]
    if not any(holds_answer(question, candidate.sentence) for candidate in candidates):
        candidates += [one for one in retrieval.candidates if holds_answer(question, one.sentence)][:1]
    texts = {candidate.sentence: candidate.sentence.prose.text for candidate in candidates}
    if chosen := [one.sentence for one in worth_enriching(candidates, Effort(enriched=2))]:
        analyses = Analyst(asked.snapshot, question.text, retrieval.idf).analyse(chosen, Settings())
        texts |= {sentence: analysis.enriched.text for sentence, analysis in zip(chosen, analyses, strict=True)}

    def merit(sentence: Sentence) -> float:
        if not question.is_supported_by(sentence.passage.origin.id):
            return NEARBY * question.is_in(sentence.prose.text)
        return question.is_in(texts[sentence]) or NEARBY * question.is_in(frame(asked.snapshot, sentence).text)

    return {
        "question": question.text,
        "texts": [labelled(label(sentence), text)[0] for sentence, text in texts.items()],
        "merit": [float(merit(sentence)) for sentence in texts],
    }


def reading_example(
    asked: Asked, candidates: Sequence[Candidate], near_misses: NearMisses, chance: random.Random
) -> Example:
    """The best frame that answers, the best others, and at times a near miss."""
    question = asked.question
    sentences = [candidate.sentence for candidate in candidates]
    best = next(sentence for sentence in sentences if holds_answer(question, sentence))
    frames = [
        frame(asked.snapshot, best, WIDE if chance.random() < (0.6 if asked.set == "quoref" else 0.1) else NARROW)
    ]
    for sentence in sentences:
        if len(frames) < FRAMES and all(sentence.place != seen.place for one in frames for seen in one.sentences):
            frames.append(frame(asked.snapshot, sentence))
    windows = []
    for one in frames:
        window = _window(question.text, one, one.text, question.answers)
        # The answer's words can stand in a frame by chance, so only the first is sure to answer.
        if one is frames[0] or not window["answers"]:
            windows.append({**window, "weight": 1.0 if one is frames[0] else 0.3})
        elif question.is_supported_by(one.sentences[0].passage.origin.id):
            windows.append({**window, "weight": 0.0})
    if asked.set != "quoref" and (miss := near_misses.make(question.text, frames[0])):
        windows.append({**_window(miss[0], frames[0], miss[1], ()), "weight": 0.7})
    return {"windows": windows}


def template_examples(data: Path, chance: random.Random) -> Iterator[Example]:
    parts = sorted((data / "wikipedia").glob("*.jsonl.gz"))
    for fact, answered, missed in pairs((document for part in parts for document in read(part)), chance):
        text, start = labelled(fact.title if chance.random() < 0.5 else "", fact.text)
        spans = {answered: [[start + offset for offset in fact.answer]], missed: []}
        typed = str if chance.random() < 0.8 else lambda question: question.lower().rstrip("?")
        yield {
            "windows": [
                {"question": typed(question), "text": text, "start": start, "answers": answers, "weight": 0.5}
                for question, answers in spans.items()
            ]
        }


def _window(question: str, excerpt: Excerpt, text: str, answers: Iterable[str]) -> Example:
    shown, start = labelled(label(excerpt.sentences[excerpt.target]), text)
    patterns = (re.compile(rf"(?<!\w){re.escape(answer.strip(' .,'))}(?!\w)") for answer in answers)
    spans = {found.span() for pattern in patterns for found in pattern.finditer(shown, start)}
    return {"question": question, "text": shown, "start": start, "answers": sorted(spans)}


def _write(examples: Iterable[Example], path: Path) -> None:
    path.write_bytes(gzip.compress("".join(json.dumps(example) + "\n" for example in examples).encode()))
