"""`qa pronouns`, `qa train mars` and `qa train resolvers`."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coref.errors import AnaphoraError
from coref.resolvers import RESOLVERS, load_resolver
from eval.pronouns import corpora
from eval.pronouns.corpora import Parsed, read_annotated, training_texts
from qa.interfaces.resolving import RESOLVER_HELP, ItFilterOption
from qa.interfaces.terminal import progress, warn
from qa.neural.encoder import load_encoder

if TYPE_CHECKING:
    from eval.pronouns.paper import Genre

FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="CoNLL-U, LitBank, GAP or Winogender files, or folders of them.")
]
SeedOption = Annotated[int, typer.Option(metavar="N", min=0, help="The genetic algorithm's seed.")]
QUICK = ",".join(name for name in RESOLVERS if name not in ("none", "contextual"))


def pronouns(
    paths: FilesArgument,
    resolver: Annotated[str, typer.Option(metavar="A,B", help=RESOLVER_HELP)] = QUICK,
    it_filter: ItFilterOption = None,
    genre: Annotated[str | None, typer.Option(metavar="A,B", help="Only the texts of these genres.")] = None,
    mars: Annotated[bool, typer.Option("--mars/--no-mars", help="Make the MARS paper's tables.")] = True,
    train: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Texts to tune on for the held-out figures. Else two folds.")
    ] = None,
    seed: SeedOption = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write tables.md and the plots here.")] = None,
) -> None:
    """Score resolvers on annotated texts. Example: qa pronouns gum/dev gap-validation.tsv --out report"""
    from coref.parser import load_parser
    from eval.pronouns import paper, scores

    wanted = genre.split(",") if genre else None
    sets = {path.name: _of_genres(read_annotated([path]), wanted, path) for path in paths}
    training = read_annotated([train]) if train else []
    resolvers = {name: load_resolver(name, it_filter=it_filter, encoder=load_encoder) for name in resolver.split(",")}
    load_parser()
    tables, everything = [], []
    for name, texts in sets.items():
        started = time.process_time()
        parsed = _parse(texts)
        tables.append(scores.resolver_table(name, parsed, resolvers, time.process_time() - started))
        tables += filter(None, [scores.it_table(name, parsed)])
        everything += parsed
    genres = _tuned_genres(everything, training, seed) if mars else {}
    tables += paper.mars_tables(genres, seed) if genres else []
    print("\n".join(table.text() for table in tables), end="")
    if out:
        files = {"tables.md": "\n".join(table.markdown() for table in tables)}
        for name, tuned in genres.items():
            files[f"outcome-values-{re.sub('[^A-Za-z0-9]', '-', name)}.svg"] = paper.plot(name, tuned.values[0])
        _write(out, files)


def _of_genres(texts: list[corpora.Annotated], wanted: list[str] | None, path: Path) -> list[corpora.Annotated]:
    if kept := [text for text in texts if wanted is None or text.genre in wanted]:
        return kept
    raise AnaphoraError(
        f"{path} has no text of that genre. It has: {', '.join(sorted({text.genre for text in texts}))}."
    )


def _parse(texts: Sequence[corpora.Annotated]) -> list[Parsed]:
    from coref.texts import parse

    parsed: list[Parsed] = []
    with progress("Parsing") as report:
        for text in texts:
            parsed.append((text, parse(text.text)))
            report(len(parsed), len(texts))
    return parsed


def _tuned_genres(parsed: Iterable[Parsed], training: Sequence[corpora.Annotated], seed: int) -> dict[str, Genre]:
    """A genre's held-out values come from the training texts of that genre or, if there are none, from them all."""
    from eval.pronouns.paper import Genre

    by_genre = defaultdict(list)
    for text, doc in parsed:
        by_genre[text.genre].append((text, doc))
    return {
        name: Genre(own, _parse([text for text in training if text.genre == name] or training), seed)
        for name, own in by_genre.items()
    }


def _write(folder: Path, files: dict[str, str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8")
    except OSError as error:
        raise AnaphoraError(f"Cannot write in {folder}: {error.strerror}.") from error


def mars(
    paths: FilesArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .json file for --resolver.")] = Path("mars.json"),
    seed: SeedOption = 0,
) -> None:
    """Tune MARS's outcome values on annotated texts. Example: qa train mars my-texts/ --out values.json"""
    from coref.mars import write_values
    from eval.pronouns.tuning import tuned_mars

    if out.suffix.lower() != ".json":
        raise AnaphoraError(f"{out} must end in .json, by which --resolver knows a file of values.")
    write_values(out, *tuned_mars(_parse(read_annotated(paths)), seed))
    warn(f"Wrote {out}. Use it with --resolver {out}")


def resolvers(
    data: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds gum/, gap/ and litbank/.")],
) -> None:
    """Rebuild all of coref/weights. Example: qa train resolvers DATA/coref"""
    if not all(map(find_spec, ("sklearn", "torch", "transformers"))):
        raise AnaphoraError("This needs the training libraries: pip install 'anaphora-qa[train,adapters]'")
    from eval.pronouns.rebuilding import rebuild_confidence, rebuild_networks, rebuild_tables

    parsed = _parse(training_texts(data))
    rebuild_tables(parsed)
    rebuild_networks(parsed)
    rebuild_confidence(parsed)
