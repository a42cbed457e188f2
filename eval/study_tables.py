"""The study's findings as the paper's tables, with its own figures beside them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from eval.comparison import CONTRAST_HEADER, SIGNIFICANT, Comparison, contrasts, label
from eval.contexts import CLASSES
from eval.measures import MEASURES
from eval.study import STUDIED_PRESETS, VARIANTS, Findings
from eval.tables import Table
from qa.answering.settings import PRESETS

TABLE_1 = 0.472, 0.476, 0.484, 0.619
TABLE_2 = 0.150, 0.178, 0.270, 0.470
TABLE_3 = 0.11, 0.04, 0.13, 0.14, 0.10, 0.48
TABLE_6 = {
    "baseline": 0.491,
    "antecedent": 0.510,
    "direct-subst": 0.499,
    "partial-rmrs": 0.483,
    "full-rmrs": 0.459,
    "context": 0.619,
}

Study = Mapping[str, Findings]
"""By the name of a set of questions."""


def study_tables(study: Study) -> Iterator[Table]:
    yield _variants(study)
    yield _contexts(study)
    for preset in STUDIED_PRESETS:
        comparisons = {name: findings.strategies[preset] for name, findings in study.items()}
        yield from (_strategies(comparisons, preset, measure) for measure in ("submitted_mrr", "sentence_mrr", "mrr"))
    yield _architectures(study)
    yield _costs(study)


def _variants(study: Study) -> Table:
    rows = [
        [
            name,
            *(
                f"{value:.3f}"
                for value in (*papers, *(one.variants[n].mean("submitted_mrr") for one in study.values()))
            ),
        ]
        for n, (name, *papers) in enumerate(zip(VARIANTS, TABLE_1, TABLE_2, strict=True))
    ]
    rows.append(["Questions", "", "10", *(str(len(one.variants[0].questions)) for one in study.values())])
    note = "The paper's collection was another, so only the differences between rows can be compared."
    return Table("Tables 1 and 2: Submitted MRR@5", ["Matcher", "Paper, TREC-8", "Paper, unseen", *study], rows, note)


def _contexts(study: Study) -> Table:
    counts = [findings.contexts for findings in study.values()]
    rows = [
        [name, f"{papers:.2f}", *(f"{count[name] / max(count.total(), 1):.2f}" for count in counts)]
        for name, papers in zip(CLASSES, TABLE_3, strict=True)
    ]
    rows.append(["Contexts", "", *(str(count.total()) for count in counts)])
    return Table("Table 3: shares of the baseline's contexts that hold an answer", ["Class", "Paper", *study], rows)


def _strategies(comparisons: Mapping[str, Comparison], preset: str, measure: str) -> Table:
    tested = [Comparison.of(one.runs, one.baseline.name, measure, one.seed) for one in comparisons.values()]
    rows = [[label(run), *(_starred(one, number) for one in tested)] for number, run in enumerate(tested[0].runs)]
    header = ["Strategy", *comparisons]
    if measure == "submitted_mrr":
        header.insert(1, "Paper")
        for row, run in zip(rows, tested[0].runs, strict=True):
            row.insert(1, f"{TABLE_6[run.name]:.3f}" if run.name in TABLE_6 else "")
    if measure == "sentence_mrr":
        rows.insert(0, ["BM25's order", *(f"{one.baseline.mean('bm25_mrr'):.3f}" for one in tested)])
    note = f"* differs from baseline with p < {SIGNIFICANT}, and ** with p < 0.01, corrected within the column."
    return Table(f"Table 6, preset {preset}: {MEASURES[measure].title}", header, rows, note)


def _starred(comparison: Comparison, number: int) -> str:
    run = comparison.runs[number]
    p = 1 if run is comparison.baseline else comparison.contrasts[run.name].p
    return f"{run.mean(comparison.measure):.3f}{'**' if p < 0.01 else '*' if p < SIGNIFICANT else ''}"


def _architectures(study: Study) -> Table:
    rows = []
    for name, findings in study.items():
        for number, (run, seconds, size) in enumerate(findings.architectures):
            first = findings.architectures[0].run.values("sentence_mrr")
            [contrast] = contrasts(first, [run.values("sentence_mrr")], findings.strategies["paper"].seed)
            rows.append(
                [
                    f"{name}, {run.name}",
                    *(f"{run.mean(measure):.3f}" for measure in ("mrr", "sentence_mrr")),
                    *(contrast.cells() if number else [""] * len(CONTRAST_HEADER)),
                    *(f"{seconds:.1f}", f"{size / 1e6:.1f}", f"{1000 * run.cpu_seconds() / len(run.questions):.0f}"),
                ]
            )
    header = ["Resolving", "Exact", "Sentence", *CONTRAST_HEADER, "Indexing s", "Index MB", "Question ms"]
    note = "The change is in sentence MRR@5. Times are CPU times."
    return Table("Footnote 3, preset paper: where to resolve", header, rows, note)


def _costs(study: Study) -> Table:
    def ratio(comparison: Comparison, preset: str) -> str:
        seconds = {run.name: run.cpu_seconds() for run in comparison.runs}
        alone = seconds[PRESETS[preset].strategy]
        return f"{sum(seconds.values()) / alone:.2f}" if alone else ""

    rows = [[preset, *(ratio(one.strategies[preset], preset) for one in study.values())] for preset in STUDIED_PRESETS]
    return Table("CPU time of all the strategies together, over that of one", ["Preset", *study], rows)
