import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab


@pytest.fixture
def parsed():
    """A parse by hand. A word is `text/tag/relation/head[/entity label][=lemma]`; heads count within a sentence."""

    def build(*sentences):
        rows = []
        for sentence in sentences:
            first = len(rows)
            for item in sentence.split(" "):
                item, _, lemma = item.partition("=")
                word, tag, dep, head, label = [*item.split("/"), ""][:5]
                rows.append((word, tag, dep, first + int(head), lemma or word.lower(), label))
        words, tags, deps, heads, lemmas, labels = map(list, zip(*rows, strict=True))
        before = ["", *labels]
        ents = [f"{'I' if label == before[i] else 'B'}-{label}" if label else "O" for i, label in enumerate(labels)]
        spaces = [
            following[0] not in ".,'\n" and word != "\n\n"
            for word, following in zip(words, [*words[1:], "."], strict=True)
        ]
        return Doc(Vocab(), words=words, spaces=spaces, tags=tags, deps=deps, heads=heads, lemmas=lemmas, ents=ents)

    return build


@pytest.fixture
def pairs():
    """A resolver's links of one kind, as the texts of anaphor and antecedent."""

    def of(links, kind="pronoun"):
        return [(link.anaphor.text, link.antecedent and link.antecedent.text) for link in links if link.kind == kind]

    return of
