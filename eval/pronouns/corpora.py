"""Annotated texts, as raw text with offsets: CoNLL-U with `Entity=` (GUM, CorefUD), LitBank, GAP and Winogender."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from coref.errors import AnaphoraError
from coref.lexicon import DEMONSTRATIVES, HE, PRONOUNS, SHE, THEY
from coref.links import Mention
from qa.files.opening import read_lines, suffix_of

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BRACKETS = re.compile(r"\((?P<opens>\w+)[^()]*(?P<shuts>\))?|(?P<closes>\w+)[^()|]*\)")
_WORD = re.compile("[a-z]+", re.IGNORECASE)
_WINOGENDER_CLASSES = {"male": HE, "female": SHE, "neutral": THEY}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?)”’]+|['’](s|d|ll|re|ve|m)|n['’]t", re.IGNORECASE)


def pronoun_at(text: str, start: int) -> str:
    found = _WORD.match(text, start)
    return found[0].lower() if found else ""


class Gold(NamedTuple):
    start: int
    end: int
    entity: str
    clausal: bool = False
    """Whether it is a clause or a verb, and no noun phrase."""
    dummy: bool = False
    """Whether it is an expletive."""


@dataclass(frozen=True)
class Chains:
    """A text with its coreference chains."""

    name: str
    genre: str
    text: str
    mentions: tuple[Gold, ...]
    exhaustive: bool = True
    """Whether every referring pronoun is annotated. LitBank has only people, places and the like."""

    @cached_property
    def pronouns(self) -> Mapping[int, Gold]:
        words = ((gold, self.text[gold.start : gold.end].lower()) for gold in self.mentions)
        return {gold.start: gold for gold, word in words if word in PRONOUNS}

    @cached_property
    def phrases(self) -> Mapping[str, list[Gold]]:
        """Each entity's mentions that are not third-person pronouns, in order."""
        found = defaultdict(list)
        for gold in sorted(set(self.mentions) - set(self.pronouns.values())):
            found[gold.entity].append(gold)
        return found

    @cached_property
    def anaphors(self) -> list[int]:
        """The offsets of the pronouns that are scored: those that follow a fuller mention of their entity."""
        firsts = {entity: golds[0].start for entity, golds in self.phrases.items() if golds}
        return sorted(start for start, gold in self.pronouns.items() if firsts.get(gold.entity, start) < start)

    @cached_property
    def _innermost(self) -> Mapping[int, str]:
        longest_first = sorted(self.mentions, key=lambda gold: gold.start - gold.end)
        return {offset: gold.entity for gold in longest_first for offset in range(gold.start, gold.end)}

    @cached_property
    def _spans(self) -> set[tuple[int, int, str]]:
        return {gold[:3] for gold in self.mentions}

    def entity(self, phrase: Mention) -> str | None:
        """That of the smallest mention around the phrase's head."""
        return self._innermost.get(phrase.head)

    def is_right(self, anaphor: int, phrase: Mention, strict: bool = False) -> bool:
        """Whether the phrase is a mention of the pronoun's entity or, unless `strict`, is headed inside one."""
        if anaphor not in self.pronouns:
            return False
        entity = self.pronouns[anaphor].entity
        return (phrase.start, phrase.end, entity) in self._spans or (not strict and self.entity(phrase) == entity)

    def judges(self, start: int) -> bool:
        """Whether the annotation can tell if a link from this pronoun is right."""
        return self.exhaustive or start in self.pronouns

    def is_nominal(self, start: int) -> bool:
        """Whether the "it" at this offset stands for an earlier noun phrase, which "this" or "that" alone is not."""
        it = self.pronouns.get(start)
        return (
            it is not None
            and not it.dummy
            and any(
                gold.start < start
                and not gold.clausal
                and self.text[gold.start : gold.end].lower() not in DEMONSTRATIVES
                for gold in self.phrases[it.entity]
            )
        )


class Name(NamedTuple):
    text: str
    start: int
    corefers: bool


@dataclass(frozen=True)
class Snippet:
    """An example of GAP or Winogender: a pronoun at `offset`, and two names of which it stands for one or neither."""

    name: str
    text: str
    offset: int
    names: tuple[Name, Name]
    genre: str = "gap"

    @property
    def anaphors(self) -> list[int]:
        return [self.offset] if any(name.corefers for name in self.names) else []

    def judges(self, start: int) -> bool:
        return start in self.anaphors

    def named(self, phrase: Mention) -> list[Name]:
        """The names that hold the phrase's head or, failing that, end in its last word."""
        holding = [name for name in self.names if name.start <= phrase.head < name.start + len(name.text)]
        return holding or [name for name in self.names if name.text.split()[-1:] == phrase.text.split()[-1:]]

    def is_right(self, anaphor: int, phrase: Mention, strict: bool = False) -> bool:
        return any(name.corefers and (not strict or name.text == phrase.text) for name in self.named(phrase))


Annotated = Chains | Snippet
Parsed = tuple[Annotated, "Doc"]


@dataclass
class _Draft:
    """A document that grows by a token at a time."""

    name: str
    genre: str = "all"
    words: list[str] = field(default_factory=list)
    length: int = 0
    gap: str = ""
    mentions: list[Gold] = field(default_factory=list)
    unclosed: defaultdict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    rows: list[list[str]] = field(default_factory=list)

    def add(self, word: str, brackets: str, gap: str, row: list[str]) -> None:
        start = self.length + len(self.gap) if self.words else 0
        self.words += [self.gap, word] if self.words else [word]
        self.length, self.gap = start + len(word), gap
        self.rows.append(row)
        for found in _BRACKETS.finditer(brackets):
            entity = found["opens"] or found["closes"]
            if found["opens"]:
                self.unclosed[entity].append((start, len(self.rows) - 1))
            if found["shuts"] or found["closes"]:
                opening, first = self.unclosed[entity].pop()
                self.mentions.append(Gold(opening, self.length, entity, *_character(self.rows[first:])))

    def finish(self, exhaustive: bool = True) -> Chains:
        return Chains(self.name, self.genre, "".join(self.words), tuple(self.mentions), exhaustive)


def _character(rows: list[list[str]]) -> tuple[bool, bool]:
    """Whether the mention with these CoNLL-U rows is clausal, and whether it is an expletive."""
    if not rows[0]:
        return False, False
    numbers = {row[0] for row in rows}
    head = next((row for row in rows if row[6] not in numbers), rows[0])
    has_subject = any(row[6] == head[0] and row[7].startswith(("nsubj", "cop")) for row in rows)
    return head[3] in ("VERB", "AUX") or has_subject, head[7] == "expl"


def _conllu(name: str, lines: Iterable[str]) -> Iterator[Chains]:
    draft, joined_until, gap_after_joined = _Draft(name), 0, " "
    for line in lines:
        key, _, value = (part.strip() for part in line.partition("="))
        if key.startswith("# newdoc"):
            if draft.words:
                yield draft.finish()
            draft = _Draft(value or name)
        elif key in ("# newpar", "# newpar id"):
            draft.gap = "\n\n"
        elif key == "# meta::genre":
            draft.genre = value
        elif line.strip() and not line.startswith("#"):
            row = line.rstrip("\r\n").split("\t")
            misc = dict(item.partition("=")[::2] for item in row[9].split("|"))
            gap = "" if misc.get("SpaceAfter") == "No" else " "
            if "-" in row[0]:
                joined_until, gap_after_joined = int(row[0].partition("-")[2]), gap
            elif "." not in row[0]:
                if joined_until:
                    gap, joined_until = ("", joined_until) if int(row[0]) < joined_until else (gap_after_joined, 0)
                draft.add(row[1], misc.get("Entity", ""), gap, row)
    yield draft.finish()


def _conll(name: str, lines: Iterable[str]) -> Iterator[Chains]:
    draft = _Draft(name, "litbank")
    for line in lines:
        if line.strip() and not line.startswith("#"):
            cells = line.rstrip("\r\n").split("\t")
            if _NO_SPACE_BEFORE.fullmatch(cells[3]):
                draft.gap = ""
            draft.add(cells[3], cells[-1].replace("|", "()"), "" if cells[3] in "(“‘" else " ", [])
    yield draft.finish(exhaustive=False)


def _gap(row: Mapping[str, str]) -> Snippet:
    a, b = (Name(row[x], int(row[f"{x}-offset"]), row[f"{x}-coref"].upper() == "TRUE") for x in "ab")
    text, offset = row["text"], int(row["pronoun-offset"])
    if pronoun_at(text, offset) not in PRONOUNS:
        raise ValueError("there is no pronoun at its offset")
    return Snippet(row["id"], text, offset, (a, b))


def _winogender(row: Mapping[str, str]) -> Snippet:
    *people, answer, gender, _ = row["sentid"].split(".")
    text, wanted = row["sentence"], _WINOGENDER_CLASSES[gender]
    a, b = (Name(word, text.lower().index(word), place == int(answer)) for place, word in enumerate(people))
    offsets = [word.start() for word in _WORD.finditer(text) if PRONOUNS.get(word[0].lower()) == wanted]
    return Snippet(row["sentid"], text, offsets[0], (a, b), "winogender")


def _table(name: str, lines: Iterable[str]) -> Iterator[Snippet]:
    rows = (line.rstrip("\r\n").split("\t") for line in lines if line.strip())
    header = [column.strip().lower() for column in next(rows, [])]
    for cells in rows:
        row = dict(zip(header, cells, strict=False))
        yield _winogender(row) if "sentid" in row else _gap(row)


_READERS: Mapping[str, Callable[[str, Iterable[str]], Iterator[Annotated]]] = {
    ".conllu": _conllu,
    ".conll": _conll,
    ".tsv": _table,
}


def read_annotated(paths: Iterable[Path]) -> list[Annotated]:
    """The texts of these files, plain or gzipped, and of such files in these folders."""
    texts: list[Annotated] = []
    for path in paths:
        files = sorted(file for file in path.iterdir() if suffix_of(file) in _READERS) if path.is_dir() else [path]
        found = [text for file in files for text in _read(file)]
        if not any(text.anaphors for text in found):
            raise AnaphoraError(f"{path} has no annotated pronouns. Give CoNLL-U with Entity=, or a GAP file.")
        texts += found
    return texts


def _read(path: Path) -> list[Annotated]:
    if (suffix := suffix_of(path)) not in _READERS:
        raise AnaphoraError(f"{path} is neither a folder nor a file whose name ends in {', '.join(_READERS)}.")
    numbers = count(1)
    lines = (line for line, _ in zip(read_lines(path), numbers, strict=False))
    try:
        return list(_READERS[suffix](path.name.partition(".")[0], lines))
    except (LookupError, ValueError) as error:
        cause: dict[type, str] = {
            KeyError: f"it has no tab-separated column {error}",
            IndexError: "a column or a bracket is missing",
        }
        raise AnaphoraError(f"{path}, line {next(numbers) - 1}: {cause.get(type(error), error)}.") from error


def training_texts(folder: Path) -> list[Annotated]:
    """All that shipped weights learn from: GAP development, LitBank, and GUM train less its non-commercial texts."""
    licences = csv.DictReader(read_lines(folder / "gum" / "documents.tsv"), delimiter="\t")
    free = {row["doc"] for row in licences if "NC" not in row["text_licence"]}
    gum = [text for text in read_annotated([folder / "gum" / "train"]) if text.name in free]
    return gum + read_annotated([folder / "gap" / "gap-development.tsv", folder / "litbank"])
