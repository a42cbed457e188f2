"""`qa eval`, `qa compare` and `qa study`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from coref.errors import AnaphoraError, choose
from coref.resolvers import RESOLVERS
from eval.systems import GOLD, RETRIEVERS, System, grid
from qa.answering.settings import PRESETS
from qa.interfaces.asking import (
    DocsOption,
    OneIndexOption,
    PresetOption,
    ResolverOption,
    StrategyOption,
    WindowOption,
    WithinOption,
    open_index,
)
from qa.interfaces.terminal import JsonOption, print_json, progress, warn
from qa.semantics.lexicon import FEATURE_SETS
from qa.semantics.strategies import STRATEGIES

if TYPE_CHECKING:
    from eval.journal import Journal
    from eval.judging import Question
    from eval.runs import Run
    from qa.index import Index


def _option(*flags: str, metavar: str, help: str, **limits: Any) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, show_default=False, **limits)


def _axis(*flags: str, choices: Iterable[str]) -> Any:
    return _option(*flags, metavar="NAME,...", help=f"Any of {', '.join(choices)}; or all.")


QuestionsArgument = Annotated[
    Path, typer.Argument(metavar="QUESTIONS", help="JSON Lines, CSV, TSV, SQuAD JSON or NIST topics.")
]
PatternsOption = Annotated[Path | None, _option("--patterns", metavar="FILE", help="NIST's answer patterns.")]
QrelsOption = Annotated[Path | None, _option("--qrels", metavar="FILE", help="Supporting documents, as TREC qrels.")]
LimitOption = Annotated[int | None, _option("--limit", metavar="N", help="Only the first N judged questions.", min=1)]
GoldOption = Annotated[
    Path | None, _option("--gold-links", metavar="FILE", help="Links as `qa resolve --json` writes them.")
]
WeightsOption = Annotated[str | None, _option("--weights", metavar="DIR", help="From `qa train matcher`.")]
OutOption = Annotated[Path | None, _option("--out", metavar="DIR", help="Write the results there as files.")]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="For intervals and tests.", min=0)]
FreshOption = Annotated[bool, typer.Option("--fresh", help="Do not resume an interrupted run.")]


def evaluate(
    questions: QuestionsArgument,
    index: OneIndexOption = None,
    docs: DocsOption = None,
    patterns: PatternsOption = None,
    qrels: QrelsOption = None,
    limit: LimitOption = None,
    run: Annotated[Path | None, _option(metavar="FILE", help="Judge a TREC run or `qa ask --json` lines.")] = None,
    within: WithinOption = None,
    preset: PresetOption = "default",
    strategy: StrategyOption = None,
    resolver: ResolverOption = None,
    window: WindowOption = None,
    threshold: Annotated[float | None, _option(metavar="P", help="The least confidence that counts.")] = None,
    features: Annotated[str | None, _option(metavar="NAME", help=f"{', '.join(FEATURE_SETS)}.")] = None,
    retriever: Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(RETRIEVERS)}.")] = "tantivy",
    weights: WeightsOption = None,
    gold_links: GoldOption = None,
    as_json: JsonOption = False,
    out: OutOption = None,
    seed: SeedOption = 0,
    fresh: FreshOption = False,
) -> None:
    """Measure MRR on questions with known answers. Example: qa eval questions.jsonl --docs notes/"""
    from eval import exports
    from eval.runfiles import read_run
    from eval.runs import summary_table

    if gold_links and resolver not in (None, GOLD):
        raise AnaphoraError("Give --resolver or --gold-links, not both. `qa compare` sets them side by side.")
    changes = {"strategy": strategy, "window": window, "threshold": threshold, "features": features, "weights": weights}
    system = System.of("", preset, retriever, resolver=GOLD if gold_links else resolver, **changes)
    if run and (index or docs or within or system != System.of("")):
        raise AnaphoraError("--run judges a finished run, so it takes no index and no settings.")
    judged = _read(questions, patterns, qrels, limit)
    with _session(out, fresh) as journal:
        if run:
            judged_run = read_run(run, judged)
        else:
            [judged_run] = _run(open_index(index, docs), judged, [system], within, gold_links, journal)
        summary = judged_run.summary(seed)
        if out:
            exports.write(out, exports.of_run(judged_run, summary))
        print_json(summary) if as_json else print(summary_table(summary).text(), end="")


def compare(
    questions: QuestionsArgument,
    index: OneIndexOption = None,
    docs: DocsOption = None,
    patterns: PatternsOption = None,
    qrels: QrelsOption = None,
    limit: LimitOption = None,
    within: WithinOption = None,
    presets: Annotated[list[str] | None, _axis("--preset", "--presets", choices=PRESETS)] = None,
    strategies: Annotated[list[str] | None, _axis("--strategy", "--strategies", choices=STRATEGIES)] = None,
    resolvers: Annotated[list[str] | None, _axis("--resolver", "--resolvers", choices=RESOLVERS)] = None,
    windows: Annotated[list[str] | None, _option("--window", "--windows", metavar="N,...", help="Sizes.")] = None,
    features: Annotated[list[str] | None, _axis("--features", choices=FEATURE_SETS)] = None,
    retrievers: Annotated[list[str] | None, _axis("--retriever", "--retrievers", choices=RETRIEVERS)] = None,
    weights: WeightsOption = None,
    gold_links: GoldOption = None,
    baseline: Annotated[str | None, _option(metavar="NAME", help="The row to compare with.")] = None,
    measure: Annotated[str, typer.Option(metavar="NAME", help="The measure to test.")] = "sentence_mrr",
    as_json: JsonOption = False,
    out: OutOption = None,
    seed: SeedOption = 0,
    fresh: FreshOption = False,
) -> None:
    """Compare a grid of settings, or else every strategy. Example: qa compare questions.jsonl --docs notes/"""
    from eval import exports
    from eval.comparison import Comparison
    from eval.measures import MEASURES

    choose(MEASURES, measure, "measure")
    axes: dict[str, list[Any]] = {
        "preset": _listed(presets, PRESETS),
        "strategy": _listed(strategies, STRATEGIES),
        "resolver": _listed(resolvers, RESOLVERS),
        "window": [_whole_number(size) for size in _listed(windows, ["all"])],
        "features": _listed(features, FEATURE_SETS),
        "retriever": _listed(retrievers, RETRIEVERS),
        "weights": [weights],
    }
    if gold_links:
        own = [System.of("", preset).settings.resolver for preset in axes["preset"] or ["default"]]
        axes["resolver"] = [*(axes["resolver"] or own), GOLD]
    if len(grid(**axes)) == 1:
        axes["strategy"] = ["baseline", *(axes["strategy"] or STRATEGIES)]
    if len(systems := grid(**axes)) == 1:
        raise AnaphoraError("There is nothing to compare. Name several values, as in --strategy baseline,selective.")
    first = min(systems, key=lambda system: system.settings.strategy != "baseline")
    reference = choose({system.name: system for system in systems}, baseline or first.name, "baseline")
    judged = _read(questions, patterns, qrels, limit)
    with _session(out, fresh) as journal:
        runs = _run(open_index(index, docs), judged, systems, within, gold_links, journal)
        comparison = Comparison.of(runs, reference.name, measure, seed)
        if out:
            exports.write(out, exports.of_comparison(comparison))
        print_json(comparison.to_json()) if as_json else print(comparison.table().text(), end="")


def study(
    questions: Annotated[
        Path, typer.Argument(metavar="QUESTIONS", help="A file of questions, or the folder of the public sets.")
    ],
    docs: DocsOption = None,
    patterns: PatternsOption = None,
    qrels: QrelsOption = None,
    limit: LimitOption = None,
    as_json: JsonOption = False,
    out: OutOption = None,
    seed: SeedOption = 0,
    fresh: FreshOption = False,
) -> None:
    """Rerun the study of Watson et al. (2003). Example: qa study questions.jsonl --docs notes/"""
    from eval import exports
    from eval.study import Plan, public_sets, run_study
    from eval.study_tables import study_tables

    if questions.is_dir() == bool(docs):
        raise AnaphoraError("Give a file of questions with --docs, or the folder of the public sets without it.")
    plans = {"ours": Plan(questions, docs, footnote=True)} if docs else public_sets(questions)
    judged = {name: _read(plan.questions, patterns, qrels, limit) for name, plan in plans.items()}
    with _session(out, fresh) as journal:
        findings = {}
        for name, plan in plans.items():
            with progress(f"Studying {plan.questions.name}") as advance:
                findings[name] = run_study(plan, judged[name], seed=seed, journal=journal, progress=advance)
        tables = list(study_tables(findings))
        if out:
            exports.write(out, exports.of_study(findings, tables))
        if as_json:
            print_json({name: found.to_json() for name, found in findings.items()})
        else:
            print("\n".join(table.text() for table in tables), end="")


def _listed(given: Sequence[str] | None, every: Iterable[str]) -> list[str]:
    """The values of an option that may be repeated, and may hold commas."""
    values = [value.strip() for option in given or () for value in option.split(",") if value.strip()]
    return [name for value in values for name in (every if value == "all" else [value])]


def _whole_number(size: str) -> int:
    try:
        return int(size)
    except ValueError:
        raise AnaphoraError(f"A window is a number of sentences, not {size!r}.") from None


def _read(path: Path, patterns: Path | None, qrels: Path | None, limit: int | None) -> list[Question]:
    from eval.questions import read_questions

    questions = read_questions(path, patterns, qrels)
    if not (judged := [question for question in questions if question.judged]):
        raise AnaphoraError(f'{path} has nothing to judge by. Give its questions "answers", or name --patterns.')
    if left := [question.place.removeprefix(f"{path}, ") for question in questions if not question.judged]:
        more = f" and {len(left) - 5:,} more" if len(left) > 5 else ""
        warn(f"Left out, having no answer or pattern: {path}, {', '.join(left[:5])}{more}.")
    return judged[:limit]


@contextmanager
def _session(out: Path | None, fresh: bool) -> Iterator[Journal]:
    from eval.exports import check_folder
    from eval.journal import open_journal

    if out:
        check_folder(out)
    with open_journal(fresh) as journal:
        try:
            yield journal
        except KeyboardInterrupt:
            warn("Interrupted. The same command will resume from here.")
            raise
    if journal.resumed:
        warn(f"Resumed an interrupted run, which had answered {journal.resumed:,}. --fresh starts again.")
    if out:
        warn(f"The files are in {out}.")


def _run(
    index: Index,
    questions: Sequence[Question],
    systems: Sequence[System],
    within: str | None,
    gold_links: Path | None,
    journal: Journal,
) -> list[Run]:
    from eval.experiment import run_systems
    from eval.gold import read_gold_links

    gold = read_gold_links(gold_links, index.passages()) if gold_links else None
    with progress("Answering") as advance:
        return run_systems(index, questions, systems, within=within, gold=gold, journal=journal, progress=advance)
