"""`qa resolve`: what each anaphor in some files stands for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

import typer

from coref import rewrite
from coref.links import Link, Mention, Resolver
from coref.resolvers import DEFAULT, RESOLVERS, load_resolver
from qa.files.documents import Document, Origin
from qa.files.faults import UnreadableFile
from qa.files.formats import read
from qa.files.prose import Prose
from qa.interfaces.terminal import JsonOption, print_json, printable, progress, warn
from qa.neural.encoder import load_encoder

ItFilterOption = Annotated[
    bool | None,
    typer.Option(
        "--it-filter/--no-it-filter", help='Leave a non-nominal "it" unresolved.  [default: on, except for yours]'
    ),
]
RESOLVER_HELP = f"{', '.join(RESOLVERS)}, a file of MARS values, or module:object."


class Resolved:
    """A document's links, and the edits that rewrite it, with offsets into its stored text."""

    def __init__(
        self,
        document: Document,
        resolver: Resolver,
        rewriting: bool,
        report: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        from coref.texts import PARAGRAPH_BREAK, stretches

        self.document = document
        self._blocks = [Prose.of(document.text[start:end], start, document.edits) for start, end, _ in document.blocks]
        self._places = [0, *accumulate(len(prose.text) + len(PARAGRAPH_BREAK) for prose in self._blocks)]
        headings = [
            (place, place + len(prose.text))
            for place, prose, block in zip(self._places, self._blocks, document.blocks, strict=False)
            if block.kind == "heading"
        ]
        self.links: list[Link] = []
        self.edits: list[rewrite.Replacement] = []
        text = PARAGRAPH_BREAK.join(prose.text for prose in self._blocks)
        for stretch in stretches(text, resolver, headings):
            self.links += (link.moved(self._stored) for link in stretch.links())
            for start, end, words in stretch.replacements() if rewriting else ():
                self.edits.append(rewrite.Replacement(*self._span(start, end), words))
            report(stretch.end, len(text))

    def _span(self, start: int, end: int) -> tuple[int, int]:
        block = bisect_right(self._places, start) - 1
        prose, place = self._blocks[block], self._places[block]
        return prose.stored_span(start - place, min(end - place, len(prose.text)))

    def _stored(self, mention: Mention) -> Mention:
        start, end = self._span(mention.start, mention.end)
        return Mention(self.document.text[start:end], start, end, self._span(mention.head, mention.head + 1)[0])

    def anaphors(self) -> list[dict[str, Any]]:
        return [
            {
                "text": link.anaphor.text,
                "start": link.anaphor.start,
                "end": link.anaphor.end,
                "kind": link.kind,
                "confidence": round(float(link.confidence), 3),
                "antecedent": link.antecedent and asdict(link.antecedent),
            }
            for link in self.links
        ]

    def rewritten(self) -> str:
        return rewrite.replace(self.document.text, self.edits)

    def highlighted(self) -> str:
        """The text, with each antecedent in brackets after its anaphor."""
        pieces, done, text = [], 0, self.document.text
        for link in self.links:
            if link.antecedent and link.anaphor.start >= done:
                note = f" [{printable(link.antecedent.text)}, {link.confidence:.2f}]"
                pieces += [
                    _harmless(text[done : link.anaphor.start]),
                    typer.style(_harmless(link.anaphor.text), bold=True),
                ]
                pieces.append(typer.style(note, fg="cyan"))
                done = link.anaphor.end
        return "".join([*pieces, _harmless(text[done:])])


def _harmless(text: str) -> str:
    """As `printable`, with its spaces and lines kept."""
    return re.sub(r"[^ \t\r\n]+", lambda word: printable(word[0]) or " ", text)


def resolve(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files of any format that qa index reads.")],
    resolver: Annotated[str, typer.Option(metavar="NAME", help=RESOLVER_HELP)] = DEFAULT,
    as_json: JsonOption = False,
    rewriting: Annotated[bool, typer.Option("--rewrite", help="Print the text with its pronouns replaced.")] = False,
    window: Annotated[int | None, typer.Option(metavar="N", help="Sentences to look back for an antecedent.")] = None,
    it_filter: ItFilterOption = None,
) -> None:
    """Show what each pronoun, short name and description stands for. Example: qa resolve notes.txt --rewrite"""
    chosen = load_resolver(resolver, window=window, it_filter=it_filter, encoder=load_encoder)
    failed = False
    for path in files:
        try:
            for document in read(path):
                with progress("Resolving") as report:
                    resolved = Resolved(document, chosen, rewriting, report)
                _show(resolved, as_json, rewriting, len(files) > 1)
        except UnreadableFile as error:
            warn(f"Error: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)


def _show(resolved: Resolved, as_json: bool, rewriting: bool, several: bool) -> None:
    origin = resolved.document.origin
    if as_json:
        row = {"id": origin.id, "path": origin.path, "anaphors": resolved.anaphors()}
        print_json(row | {"rewritten": resolved.rewritten()} if rewriting else row)
        return
    if several or origin.row is not None:
        typer.secho(f"==> {printable(origin.id)} <==", bold=True)
    text = _harmless(resolved.rewritten()) if rewriting else resolved.highlighted()
    typer.echo(text, nl=not text.endswith("\n"))


@cache
def _resolver(name: str) -> Resolver:
    return load_resolver(name, encoder=load_encoder)


def resolve_plain(text: str, resolver: str = DEFAULT) -> dict[str, Any]:
    """A string's `anaphors`, as `qa resolve --json` gives them, and its `rewritten` text."""
    from qa.files.plain import document

    resolved = Resolved(document(Origin("", ""), text), _resolver(resolver), rewriting=True)
    return {"anaphors": resolved.anaphors(), "rewritten": resolved.rewritten()}
