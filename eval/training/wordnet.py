"""Building the table that `coref.wordnet` reads, through NLTK."""

from __future__ import annotations

import gzip
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coref.errors import AnaphoraError
from coref.lexicon import word_set
from coref.wordnet import PARTS_OF_SPEECH, TABLE

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Lemma, Synset, WordNetCorpusReader

MAX_SENSES = 6
MAX_WORDS = 3

SORTS_BY_ANCESTOR = {
    "person.n.01": "person",
    "spiritual_being.n.01": "person",
    "location.n.01": "place",
    "body_of_water.n.01": "place",
    "geological_formation.n.01": "place",
    "land.n.04": "place",
    "organization.n.01": "organisation",
    "body.n.02": "organisation",
    "assembly.n.04": "organisation",
    "time_period.n.01": "time",
    "time_unit.n.01": "time",
}
SORTS_BY_FILE = {
    **{name: name for name in word_set("person group time quantity animal plant body food substance artifact object")},
    "communication": "communication",
    "location": "place",
    "act": "event",
    "event": "event",
}
GENDERED = {
    "female": "woman women girl female wife mother sister daughter lady queen noblewoman goddess",
    "male": "man men boy male husband father brother son gentleman king nobleman",
}
# The genus of a definition: "a married woman", but not the "man" of "a person who serves a man".
GENUS = re.compile(r"(?:\(.*?\) )?(.*?)(?:\b(?:who|whose|whom|that|of|in|to|with|for|by|from)\b|[;(]|$)")


def wordnet(
    nltk_data: Annotated[Path, typer.Argument(help="A folder that holds corpora/wordnet, such as conda's nltk_data.")],
    output: Annotated[Path, typer.Option(help="The table to write. The licence goes beside it.")] = TABLE,
) -> None:
    """Build the compact WordNet table. Example: qa train wordnet ~/nltk_data"""
    import nltk

    nltk.data.path.insert(0, str(nltk_data.resolve()))
    try:
        reader = nltk.corpus.wordnet
        licence = reader.license()
    except LookupError as error:
        raise AnaphoraError(f"{nltk_data} holds no corpora/wordnet. Install conda-forge's nltk_data.") from error
    output.write_bytes(gzip.compress(b"\n".join(sorted(line.encode() for line in _lines(reader))), mtime=0))
    output.with_name("wordnet.LICENSE").write_text(licence, encoding="utf-8")


def _lines(reader: WordNetCorpusReader) -> Iterator[str]:
    numbers = {synset: f"{number:x}" for number, synset in enumerate(reader.all_synsets())}
    for synset, number in numbers.items():
        # WordNet 3.0 has one cycle, between this verb and "restrain".
        parents = [] if synset.name() == "inhibit.v.04" else _parents(synset)
        sort = _sort(synset) if synset.pos() == "n" else ""
        yield _line(f"#{number}", sorted(numbers[parent] for parent in parents), [sort], [_gender(synset, sort)])
    for pos in dict.fromkeys(PARTS_OF_SPEECH.values()):
        for name in reader.all_lemma_names(pos):
            spellings: dict[str, list[Lemma]] = {}
            for lemma in reader.lemmas(name, pos) if name.count("_") < MAX_WORDS else []:
                spellings.setdefault(_word(lemma), []).append(lemma)
            for word, lemmas in spellings.items():
                common = list({lemma.synset(): lemma for lemma in lemmas}.values())[:MAX_SENSES]
                yield _line(
                    f"{pos}:{word}",
                    [numbers[lemma.synset()] for lemma in common],
                    sorted({_word(other) for lemma in common for other in lemma.derivationally_related_forms()}),
                    sorted({_word(other) for lemma in common for other in lemma.antonyms()}),
                    sorted({_word(other) for lemma in common for other in lemma.pertainyms()}),
                )


def _line(key: str, *fields: Iterable[str]) -> str:
    return "\t".join([key, *("|".join(values) for values in fields)])


def _word(lemma: Lemma) -> str:
    return lemma.name().replace("_", " ")


def _parents(synset: Synset) -> list[Synset]:
    return synset.hypernyms() + synset.instance_hypernyms()


def _sort(synset: Synset) -> str:
    above = {synset.name(), *(ancestor.name() for ancestor in synset.closure(_parents))}
    by_file = SORTS_BY_FILE.get(synset.lexname().removeprefix("noun."), "abstraction")
    return next((sort for ancestor, sort in SORTS_BY_ANCESTOR.items() if ancestor in above), by_file)


def _gender(synset: Synset, sort: str) -> str:
    if sort != "person":
        return ""
    genus = GENUS.match(synset.definition())
    words = {synset.lemma_names()[0], *re.findall(r"[a-z']+", genus[1] if genus else "")}
    if own := [sex for sex, nouns in GENDERED.items() if words.intersection(nouns.split())]:
        return own[0] if len(own) == 1 else ""
    return next(filter(None, (_gender(parent, _sort(parent)) for parent in _parents(synset))), "")
