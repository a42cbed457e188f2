"""What the trained resolvers know of a pronoun and a candidate, short of the words' meaning.

Every feature has a few whole values. The papers' filters are among them, so that here they are soft.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from coref import filters, lappin_leass, mars, selection
from coref.discourse import Discourse
from coref.lexicon import ANY, HUMAN, PRONOUNS, SORTS, given_names, word_set
from coref.phrases import DETERMINERS, KINDS, NAME, PRONOUN, ROLES, SUBJECT, Phrase
from coref.syntax import QUOTES, Syntax

Feature = tuple[np.ndarray, int]
"""Its values, and how many it has. Greater ones count as the last."""


def _codes(words: str) -> dict[str, int]:
    """A code for each word. Any other word is 0."""
    return {word: code for code, word in enumerate(words.split(), 1)}


_FORMS = _codes(" ".join(PRONOUNS))
_LABELS = _codes("PERSON ORG GPE LOC FAC NORP WORK_OF_ART PRODUCT EVENT DATE")
_RELATIONS = _codes("nsubj nsubjpass dobj pobj poss attr appos conj compound ROOT npadvmod")
_CLAUSES = _codes("ROOT conj advcl ccomp xcomp relcl acl pcomp")
_PREPOSITIONS = _codes("of by with to in on at for from as about after")
_NEXT_WORDS = _codes(", . 's ( ) and who which that own")
_OPENERS = _codes("and but when after before while because that if as although where until")
_VERBS = _codes("be have do") | dict.fromkeys(word_set("say state write add note claim announce explain argue"), 4)
_VERBS |= dict.fromkeys(word_set("tell ask inform convince persuade order warn invite allow help give offer"), 5)
_VERBS |= dict.fromkeys(word_set("think believe know want feel decide realize learn find discover hope try"), 6)
_VERBS |= dict.fromkeys(word_set("marry meet join succeed replace defeat"), 7) | {"bear": 8, "die": 9}
_TOKEN_DISTANCES = np.array([-8, -3, 0, 2, 3, 5, 8, 12, 18, 26, 36, 50, 75, 110])
_FITS = np.array([-9, -1.2, -0.6, -0.1, 0.1, 0.5, 1.0, 1.5])
_COUNTS = np.array([1, 2, 3, 4, 6, 9])
_SHARES = np.array([0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.999])
_WORD_SIZES = (
    *(len(codes) + 1 for codes in (_FORMS, _LABELS, _RELATIONS, _CLAUSES, _PREPOSITIONS, _NEXT_WORDS, _OPENERS)),
    *(max(_VERBS.values()) + 1, 4, 2, 2),
)


def _words(syntax: Syntax, n: Phrase[int]) -> tuple[int, ...]:
    """The codes of the words in and around a phrase."""
    lower, head = syntax.lower, n.head
    opener = syntax.child(n.clause, ("mark", "advmod"))
    return (
        _FORMS.get(lower[head], 0),
        _LABELS.get(syntax.labels[head], 0),
        _RELATIONS.get(syntax.deps[head], 0),
        _CLAUSES.get(syntax.deps[n.clause], 0),
        _PREPOSITIONS.get(lower[syntax.heads[head]], 0),
        _NEXT_WORDS.get(lower[min(n.last + 1, len(lower) - 1)], 0),
        _OPENERS.get(lower[n.first - 1 if opener is None else opener], 0) if n.first else 0,
        _VERBS.get(syntax.lemmas[n.clause], 0),
        given_names().get(lower[n.first], 0) if n.kind == NAME else 0,
        syntax.child(head, ("relcl", "acl")) is not None,
        syntax.tags[n.clause] in ("VBZ", "VBP"),
    )


def _enclosed(words: Sequence[str], paragraphs: Sequence[int], marks: Iterable[str]) -> np.ndarray:
    """For each token, whether an odd number of these marks precede it in its paragraph."""
    marks = frozenset(marks)
    seen = np.cumsum([False, *(word in marks for word in words)])
    numbers = np.array(paragraphs[: len(words)])
    return (seen[:-1] - seen[numbers.searchsorted(numbers)]) % 2


def _of_phrases(discourse: Discourse) -> tuple[list[Feature], list[Feature]]:
    """A value for each phrase: first the features that pronouns have too, then the rest."""
    syntax, n = discourse.syntax, discourse.every
    words = np.array([_words(syntax, phrase) for phrase in discourse.phrases]).T
    numbers, aliases, entities = np.arange(len(n.head)), np.array(discourse.aliases), np.array(discourse.entities)
    sort_at = np.zeros(len(syntax.words), int)
    sort_at[n.head] = n.sort
    described, short = np.zeros((2, len(numbers)), int)
    for link in discourse.descriptions:
        described[link.anaphor], described[link.antecedent] = 1, 2
    for link in discourse.names:
        short[link.anaphor] = {"same name": 1, "given name": 2}.get(link.rule, 3)
    both = [
        *zip(words, _WORD_SIZES, strict=True),
        (n.role, len(ROLES)),
        (n.depth, 4),
        (n.embedded, 2),
        (n.adverbial, 2),
        (n.head > n.clause, 2),
        (numbers - n.sentence.searchsorted(n.sentence), 5),
        (n.sentence - n.sentence[n.paragraph.searchsorted(n.paragraph)], 3),
        (sort_at[n.governor], len(SORTS)),
        (_enclosed(syntax.words, syntax.paragraphs, QUOTES)[n.head], 2),
        (_enclosed(syntax.words, syntax.paragraphs, "()")[n.head], 2),
    ]
    return both, [
        (n.kind, len(KINDS)),
        (n.sort, len(SORTS)),
        (n.likely, ANY + 1),
        (n.determiner, len(DETERMINERS)),
        (n.head - n.first, 4),
        (n.last > n.head, 2),
        (n.in_heading, 2),
        (np.where(aliases == numbers, 0, 1 + n.kind[aliases]), 1 + len(KINDS)),
        (np.bincount(aliases, minlength=len(numbers))[numbers] > 1, 2),
        (_COUNTS.searchsorted(np.bincount(entities)[entities]), len(_COUNTS) + 1),
        (described, 3),
        (short, 4),
    ]


def _nearer(marked: np.ndarray) -> np.ndarray:
    """How many marked candidates lie after each one."""
    return marked[:, ::-1].cumsum(1)[:, ::-1] - marked


def _of_pairs(discourse: Discourse) -> Iterator[Feature]:
    p, n, syntax = discourse.pronoun, discourse.candidate, discourse.syntax
    agrees = discourse.present & (p.likely & n.likely > 0)
    rivals = agrees & (n.head < p.head)
    yield agrees * (1 + (n.likely & HUMAN == p.likely) + (n.likely == p.likely)) + (p.likely & n.possible > 0), 5
    yield p.sentence - n.sentence, 7
    yield (p.paragraph - n.paragraph).clip(0), 3
    yield _TOKEN_DISTANCES.searchsorted(p.head - n.head), len(_TOKEN_DISTANCES) + 1
    yield _nearer(rivals), 9
    yield _nearer(rivals & (n.role == SUBJECT)), 4
    yield _nearer(rivals & (n.kind == PRONOUN)), 3
    yield _nearer(rivals & (n.kind == NAME)), 4
    yield rivals.cumsum(1) - rivals, 3
    slots = (selection.slot(syntax, discourse.phrases[number]) for number in discourse.pronouns)
    fits = np.take_along_axis(np.array([selection.preference(slot) for slot in slots]), n.sort, 1)
    yield _FITS.searchsorted(fits) * (p.likely & HUMAN == 0), len(_FITS) + 1
    for test in (*filters.NON_COREFERENCE, filters.binds):
        yield test(p, n), 2
    left, right, heads = np.array(syntax.left), np.array(syntax.right), np.array(syntax.heads)
    yield (n.clause == p.clause) + 2 * (heads[p.clause] == n.clause), 4
    yield heads[n.clause] == p.clause, 2
    yield n.head == p.subject, 2
    yield (left[n.governor] <= p.head) & (p.head <= n.governor_end), 2
    yield (left[n.head] <= p.head) & (p.head <= right[n.head]), 2
    yield n.governor == p.governor, 2
    for outcome, indicator in zip(
        np.moveaxis(mars.apply_indicators(discourse), -1, 0), mars.INDICATORS.values(), strict=True
    ):
        yield outcome, len(indicator.values)


def _of_classes(discourse: Discourse) -> Iterator[Feature]:
    """Mention rate and salience, for the classes that names alone give and for those that Lappin and Leass find."""
    p, n, candidates = discourse.pronoun, discourse.candidate, discourse.candidates
    choices, entities = lappin_leass.choose(discourse), np.array(discourse.entities)
    chained = entities[[discourse.referent(number, choices).antecedent for number in range(len(entities))]]
    yield chained[candidates] == chained[discourse.pronouns, None], 2
    earlier = discourse.present & (n.head < p.head)
    agrees = earlier & (p.likely & n.likely > 0)
    salience = lappin_leass.salience(n) * 0.5 ** np.abs(p.sentence - n.sentence)
    amounts = np.stack(
        [earlier, earlier & (n.role == SUBJECT), earlier * salience, discourse.present & filters.non_coreferent(p, n)],
        -1,
    ).astype(np.float32)
    for classes in (entities[candidates], chained[candidates]):
        together = classes[:, :, None] == classes[:, None, :]
        mentions, subjects, summed, barred = np.moveaxis(together @ amounts, -1, 0)
        yield _COUNTS.searchsorted(mentions, "right"), len(_COUNTS) + 1
        yield subjects, 4
        yield (
            _SHARES.searchsorted(summed / (1e-3 + (summed * agrees).max(1, keepdims=True)).clip(1) * 1.001),
            len(_SHARES) + 1,
        )
        yield barred, 2
        yield (np.triu(together, 1) & earlier[:, None, :]).any(-1), 2
    # The pronouns that have stood for the class: none, the same as this one, or others.
    used = np.zeros(len(entities), int)
    history = np.zeros(candidates.shape, int)
    for row, number in enumerate(discourse.pronouns):
        history[row] = used[chained[candidates[row]]]
        used[chained[number]] |= discourse.phrases[number].likely
    yield (history & p.likely > 0) + 2 * (history & ~p.likely > 0), 4


def features(discourse: Discourse) -> tuple[np.ndarray, int]:
    """The inputs that are on, for each pronoun and candidate, and the number of inputs.

    One more candidate, the last, stands for having no antecedent. It has only the pronoun's own inputs; the rest are 0.
    """
    both, of_candidates = _of_phrases(discourse)
    pronouns = np.array(discourse.pronouns)[:, None]
    own = [(values[pronouns], size) for values, size in both]
    paired = [(values[discourse.candidates], size) for values, size in both + of_candidates]
    paired += [*_of_pairs(discourse), *_of_classes(discourse)]
    rows, width = discourse.candidates.shape
    inputs = np.zeros((len(own) + len(paired), rows, width + 1), np.int16)
    for place, (values, _) in enumerate(own):
        inputs[place] = values
    for place, (values, _) in enumerate(paired, len(own)):
        inputs[place, :, :width] = values
    sizes = np.array([size for _, size in own + paired], np.int16)[:, None, None]
    inputs = inputs.clip(0, sizes - 1) + (1 + sizes.cumsum(0, np.int16) - sizes)
    inputs[len(own) :, :, width] = 0
    return np.moveaxis(inputs, 0, -1), 1 + int(sizes.sum())
