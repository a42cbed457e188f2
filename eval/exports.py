"""The files that `--out` gets."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coref.errors import AnaphoraError
from eval.comparison import Comparison
from eval.report import report
from eval.runfiles import run_files
from eval.runs import Run
from eval.tables import Table

if TYPE_CHECKING:
    from eval.study_tables import Study


def run_exports(run: Run, summary: dict[str, Any]) -> dict[str, str]:
    details = "".join(f"{json.dumps(row)}\n" for row in run.details())
    return {"summary.json": _json(summary), "details.jsonl": details, **run_files(run)}


def comparison_exports(comparison: Comparison) -> dict[str, str]:
    table = comparison.table()
    return {
        "comparison.md": table.markdown(),
        "comparison.csv": table.csv(),
        "comparison.tex": table.latex(),
        "comparison.json": _json(comparison.to_json()),
        "comparison.html": report(comparison),
    }


def study_exports(study: Study, tables: Sequence[Table]) -> dict[str, str]:
    return {
        "study.md": "\n".join(table.markdown() for table in tables),
        "study.tex": "\n".join(table.latex() for table in tables),
        "study.json": _json({name: findings.to_json() for name, findings in study.items()}),
        **{
            f"{name}-{preset}.html": report(comparison)
            for name, findings in study.items()
            for preset, comparison in findings.strategies.items()
        },
    }


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def check_folder(folder: Path) -> None:
    """Fail before a long run, not after it. Nothing is created."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise AnaphoraError(f"Cannot write to {folder}: {nearest} is not a folder that can be written to.")


def write(folder: Path, files: Mapping[str, str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8", "backslashreplace", newline="")
    except OSError as error:
        raise AnaphoraError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
