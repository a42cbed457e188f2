"""One question's costly steps, each done once however many settings ask for it."""

from __future__ import annotations

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from qa.answering.analysis import Analysis, Analyst
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.retrieve import Retrieval, label, retrieve
from qa.answering.settings import Settings
from qa.neural.models import Model
from qa.neural.reader import Reading, labelled, read
from qa.neural.runtime import WORKERS, Transformer, start_loading
from qa.store.protocol import Snapshot


class Work:
    def __init__(self, snapshot: Snapshot, question: str, within: str | None) -> None:
        self.snapshot, self._within = snapshot, within
        # A terminal in another encoding hands over lone surrogates, which no tokeniser takes.
        self.question = " ".join(question.encode(errors="replace").decode().split())
        self.seconds: dict[str, float] = defaultdict(float)
        """What this thread spent on each stage, waiting for the models included."""
        self._jobs: dict[tuple, Future] = {}

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - started

    @cached_property
    def retrieval(self) -> Retrieval:
        with self.timed("retrieve"):
            return retrieve(self.snapshot, self.question, self._within)

    @cached_property
    def analyst(self) -> Analyst:
        return Analyst(self.snapshot, self.question, self.retrieval.idf)

    def score(self, ranker: Model | None, sentence: Sentence, text: str) -> Future[float]:
        """Start the ranker on a sentence, worded as `text`."""
        if ranker is None:
            return WORKERS.submit(lambda: math.nan)
        return self._start(_score, ranker, labelled(label(sentence), text)[0])

    def read(self, reader: Model, title: str, frame: Excerpt) -> Future[Reading]:
        return self._start(read, reader, title, frame.text)

    def _start(self, job: Callable[..., Any], model: Model, *texts: str) -> Future:
        if (model, texts) not in self._jobs:
            self._jobs[model, texts] = WORKERS.submit(job, start_loading(model).result(), self.question, *texts)
        return self._jobs[model, texts]


class Analyses:
    """The sentences that one answering has parsed. What other settings parsed must not sway it."""

    def __init__(self, work: Work, settings: Settings) -> None:
        self._work, self._settings = work, settings
        self._known: dict[tuple[str, int], Analysis] = {}

    def of(self, sentences: Sequence[Sentence]) -> list[Analysis]:
        with self._work.timed("parse, resolve and merge"):
            analyses = self._work.analyst.analyse(sentences, self._settings)
        self._known.update(zip((sentence.place for sentence in sentences), analyses, strict=True))
        return analyses

    def known(self, sentence: Sentence) -> Analysis | None:
        return self._known.get(sentence.place)


def _score(ranker: Transformer, question: str, text: str) -> float:
    return ranker.run(ranker.pieces(question, text)).item()
