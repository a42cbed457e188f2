"""`qa eval`, `qa compare` and `qa study`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from coref.errors import AnaphoraError, choose
from eval.options import Axes, Choices, Collection, Output, QuestionSet, grouped, option
from qa.interfaces.asking import DocsOption
from qa.interfaces.terminal import progress


@grouped
def evaluate(
    questions: QuestionSet,
    collection: Collection,
    choices: Choices,
    output: Output,
    finished: Annotated[
        Path | None, option("--run", metavar="FILE", help="Judge a TREC run or `qa ask --json` lines.")
    ] = None,
) -> None:
    """Measure MRR on questions with known answers. Example: qa eval questions.jsonl --docs notes/"""
    from eval.exports import run_exports
    from eval.runfiles import read_run
    from eval.runs import summary_table

    if finished and (collection, choices) != (Collection(), Choices()):
        raise AnaphoraError("--run judges a finished run, so it takes no index and no settings.")
    system, judged = choices.system(gold=bool(collection.gold_links)), questions.read()
    with output.resumable() as journal:
        run = read_run(finished, judged) if finished else collection.run(judged, [system], journal)[0]
        summary = run.summary(output.seed)
        output.give(summary, [summary_table(summary)], lambda: run_exports(run, summary))


@grouped
def compare(
    questions: QuestionSet,
    collection: Collection,
    axes: Axes,
    output: Output,
    baseline: Annotated[str | None, option(metavar="NAME", help="The row to compare with.")] = None,
    measure: Annotated[str, option(metavar="NAME", help="The measure to test.")] = "sentence_mrr",
) -> None:
    """Compare a grid of settings, or else every strategy. Example: qa compare questions.jsonl --docs notes/"""
    from eval.comparison import Comparison
    from eval.exports import comparison_exports
    from eval.measures import MEASURES

    choose(MEASURES, measure, "measure")
    systems = axes.systems(gold=bool(collection.gold_links))
    baseline = baseline or min(systems, key=lambda system: system.settings.strategy != "baseline").name
    choose({system.name: system for system in systems}, baseline, "baseline")
    judged = questions.read()
    with output.resumable() as journal:
        comparison = Comparison.of(collection.run(judged, systems, journal), baseline, measure, output.seed)
        output.give(comparison.to_json(), [comparison.table()], lambda: comparison_exports(comparison))


@grouped
def study(questions: QuestionSet, output: Output, docs: DocsOption = None) -> None:
    """Rerun the study of Watson et al. (2003). Example: qa study questions.jsonl --docs notes/

    Without --docs, QUESTIONS is the folder that holds the public sets, as qa/trec, qa/nq, qa/quoref and qa/squad.
    """
    from eval.exports import study_exports
    from eval.study import Plan, public_sets, run_study
    from eval.study_tables import study_tables

    if questions.path.is_dir() == bool(docs):
        raise AnaphoraError("Give a file of questions with --docs, or the folder of the public sets without it.")
    plans = {"ours": Plan(questions.path, docs, footnote=True)} if docs else public_sets(questions.path)
    judged = {name: replace(questions, path=plan.questions).read() for name, plan in plans.items()}
    with output.resumable() as journal:
        findings = {}
        for name, plan in plans.items():
            with progress(f"Studying {name}") as step:
                findings[name] = run_study(plan, judged[name], seed=output.seed, journal=journal, progress=step)
        row, tables = {name: found.to_json() for name, found in findings.items()}, list(study_tables(findings))
        output.give(row, tables, lambda: study_exports(findings, tables))
