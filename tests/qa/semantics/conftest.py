import pytest
from spacy.lang.en import English
from spacy.tokens import Doc

CLASSES = {
    "NNP": "PROPN",
    "NN": "NOUN",
    "VB": "VERB",
    "JJ": "ADJ",
    "RB": "ADV",
    "CD": "NUM",
    "PRP": "PRON",
    "WP": "PRON",
    "WDT": "PRON",
    "WRB": "SCONJ",
    "DT": "DET",
    "IN": "ADP",
    "CC": "CCONJ",
    "TO": "PART",
    "POS": "PART",
}


@pytest.fixture(scope="session")
def parsed():
    """A parse from tokens written `word[:lemma]/tag/dep/head[/entity]`, with heads numbered from 0."""

    vocab = English().vocab

    def parse(notation):
        rows = [[*token.split("/"), ""][:5] for token in notation.split()]
        words, tags, deps, heads, entities = map(list, zip(*rows, strict=True))
        lemmas = [word.split(":")[-1] for word in words]
        words = [word.split(":")[0] for word in words]
        classes = [
            "AUX"
            if dep.startswith("aux") or lemma == "be"
            else "PART"
            if dep == "neg"
            else next((pos for prefix, pos in CLASSES.items() if tag.startswith(prefix)), "PUNCT")
            for lemma, tag, dep in zip(lemmas, tags, deps, strict=True)
        ]
        return Doc(
            vocab,
            words,
            [following not in (".", ",", "?", "'s", None) for following in [*words[1:], None]],
            lemmas=lemmas,
            tags=tags,
            pos=classes,
            deps=deps,
            heads=list(map(int, heads)),
            ents=[entity if "-" in entity else f"B-{entity}" if entity else "O" for entity in entities],
        )

    return parse
