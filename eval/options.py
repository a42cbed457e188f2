"""The options of the evaluation commands, in groups that each know what to do with theirs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coref.errors import AnaphoraError
from coref.resolvers import RESOLVERS
from eval.systems import GOLD, RETRIEVERS, System, grid
from qa.answering.settings import PRESETS
from qa.interfaces import asking
from qa.interfaces.terminal import JsonOption, print_json, progress, warn
from qa.semantics.lexicon import FEATURE_SETS
from qa.semantics.strategies import STRATEGIES

if TYPE_CHECKING:
    from eval.journal import Journal
    from eval.judging import Question
    from eval.runs import Run
    from eval.tables import Table


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass that a command takes, as if they were its own parameters."""
    shown: list[Parameter] = []
    groups = {}
    for name, parameter in signature(command, eval_str=True).parameters.items():
        if isinstance(group := parameter.annotation, type) and is_dataclass(group):
            fields = signature(group, eval_str=True).parameters
            groups[name] = group, fields
            shown += fields.values()
        else:
            shown.append(parameter)

    @wraps(command)
    def flat(**values: Any) -> None:
        built = {name: group(*map(values.pop, fields)) for name, (group, fields) in groups.items()}
        command(**built, **values)

    flat.__signature__ = Signature([one.replace(kind=Parameter.KEYWORD_ONLY) for one in shown])  # type: ignore[attr-defined]
    flat.__annotations__ = {one.name: one.annotation for one in shown}
    return flat


def option(*flags: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, **limits)


@dataclass(frozen=True, slots=True)
class QuestionSet:
    path: Annotated[Path, typer.Argument(metavar="QUESTIONS", help="JSON Lines, CSV, TSV, SQuAD JSON or NIST topics.")]
    patterns: Annotated[Path | None, option(metavar="FILE", help="NIST's answer patterns.")] = None
    qrels: Annotated[Path | None, option(metavar="FILE", help="Supporting documents, as TREC qrels.")] = None
    limit: Annotated[int | None, option(metavar="N", help="Only the first N judged questions.", min=1)] = None

    def read(self) -> list[Question]:
        from eval.questions import read_questions

        questions = read_questions(self.path, self.patterns, self.qrels)
        if not (judged := [question for question in questions if question.judged]):
            raise AnaphoraError(
                f'{self.path} has nothing to judge by. Give its questions "answers", or add --patterns.'
            )
        if left := [question.place.removeprefix(f"{self.path}, ") for question in questions if not question.judged]:
            more = f" and {len(left) - 5:,} more" if len(left) > 5 else ""
            warn(f"Left out, having no answer or pattern: {self.path}, {', '.join(left[:5])}{more}.")
        return judged[: self.limit]


@dataclass(frozen=True, slots=True)
class Collection:
    index: asking.OneIndexOption = None
    docs: asking.DocsOption = None
    within: asking.WithinOption = None
    gold_links: Annotated[Path | None, option(metavar="FILE", help="Links, as `qa resolve --json` writes them.")] = None

    def run(self, questions: Sequence[Question], systems: Sequence[System], journal: Journal) -> list[Run]:
        from eval.experiment import run_systems
        from eval.gold import read_gold_links

        index = asking.open_index(self.index, self.docs)
        gold = read_gold_links(self.gold_links, index.passages()) if self.gold_links else None
        with progress("Answering") as step:
            return run_systems(index, questions, systems, within=self.within, gold=gold, journal=journal, progress=step)


@dataclass(frozen=True, slots=True)
class Choices:
    preset: asking.PresetOption = "default"
    strategy: asking.StrategyOption = None
    resolver: asking.ResolverOption = None
    window: asking.WindowOption = None
    threshold: Annotated[float | None, option(metavar="P", help="The least confidence that counts.")] = None
    features: Annotated[str | None, option(metavar="NAME", help=f"{', '.join(FEATURE_SETS)}.")] = None
    retriever: Annotated[str, option(metavar="NAME", help=f"{', '.join(RETRIEVERS)}.")] = "tantivy"
    weights: asking.WeightsOption = None

    def system(self, gold: bool) -> System:
        if gold and self.resolver not in (None, GOLD):
            raise AnaphoraError("Give --resolver or --gold-links, not both. `qa compare` sets them side by side.")
        return System.of("", **asdict(self) | ({"resolver": GOLD} if gold else {}))


def _axis(*flags: str, choices: Iterable[str]) -> Any:
    return option(*flags, metavar="NAME,...", help=f"Any of {', '.join(choices)}; or all.")


@dataclass(frozen=True, slots=True)
class Axes:
    presets: Annotated[list[str] | None, _axis("--preset", "--presets", choices=PRESETS)] = None
    strategies: Annotated[list[str] | None, _axis("--strategy", "--strategies", choices=STRATEGIES)] = None
    resolvers: Annotated[list[str] | None, _axis("--resolver", "--resolvers", choices=RESOLVERS)] = None
    windows: Annotated[list[str] | None, option("--window", "--windows", metavar="N,...", help="In sentences.")] = None
    features: Annotated[list[str] | None, _axis("--features", choices=FEATURE_SETS)] = None
    retrievers: Annotated[list[str] | None, _axis("--retriever", "--retrievers", choices=RETRIEVERS)] = None
    weights: asking.WeightsOption = None

    def systems(self, gold: bool) -> list[System]:
        """The grid. If nothing varies in it, the strategy does."""
        axes: dict[str, list[Any]] = {
            "preset": _listed(self.presets, PRESETS) or ["default"],
            "strategy": _listed(self.strategies, STRATEGIES),
            "resolver": _listed(self.resolvers, RESOLVERS),
            "window": list(map(_window, _listed(self.windows, ["all"]))),
            "features": _listed(self.features, FEATURE_SETS),
            "retriever": _listed(self.retrievers, RETRIEVERS),
            "weights": [self.weights],
        }
        if gold:
            axes["resolver"] = [*(axes["resolver"] or (one.settings.resolver for one in grid(**axes))), GOLD]
        if len(grid(**axes)) == 1:
            axes["strategy"] = ["baseline", *(axes["strategy"] or STRATEGIES)]
        if len(systems := grid(**axes)) == 1:
            raise AnaphoraError("There is nothing to compare. Name several values: --strategy baseline,selective.")
        return systems


def _listed(given: Sequence[str] | None, every: Iterable[str]) -> list[str]:
    """The values of an option that may be repeated, and may hold commas."""
    values = [value.strip() for one in given or () for value in one.split(",") if value.strip()]
    return [name for value in values for name in (every if value == "all" else [value])]


def _window(size: str) -> int:
    try:
        return int(size)
    except ValueError:
        raise AnaphoraError(f"A window is a number of sentences, not {size!r}.") from None


@dataclass(frozen=True, slots=True)
class Output:
    as_json: JsonOption = False
    out: Annotated[Path | None, option(metavar="DIR", help="Write the results there as files.")] = None
    seed: Annotated[int, option(metavar="N", help="For intervals and tests.", min=0)] = 0
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume an interrupted run.")] = False

    @contextmanager
    def resumable(self) -> Iterator[Journal]:
        from eval.exports import check_folder
        from eval.journal import open_journal

        if self.out:
            check_folder(self.out)
        with open_journal(self.fresh) as journal:
            try:
                yield journal
            except KeyboardInterrupt:
                warn("Interrupted. The same command will resume from here.")
                raise
        if journal.resumed:
            warn(f"Resumed an interrupted run, which had answered {journal.resumed:,}. --fresh starts again.")

    def give(self, row: dict[str, Any], tables: Iterable[Table], files: Callable[[], dict[str, str]]) -> None:
        from eval.exports import write

        if self.out:
            write(self.out, files())
            warn(f"The files are in {self.out}.")
        if self.as_json:
            print_json(row)
        else:
            print("\n".join(table.text() for table in tables), end="")
