"""What single words say about the pronouns that can stand for them."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from coref import wordnet

HE, SHE, IT, THEY = 1, 2, 4, 8
"""The four agreement classes, as the bits of a set."""
HUMAN = HE | SHE
ANY = HUMAN | IT | THEY


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), HE),
    **dict.fromkeys(("she", "her", "hers", "herself"), SHE),
    **dict.fromkeys(("it", "its", "itself"), IT),
    **dict.fromkeys(("they", "them", "their", "theirs", "themselves", "themself"), THEY),
}
REFLEXIVES = frozenset(pronoun for pronoun in PRONOUNS if "sel" in pronoun)
PERSON_QUANTIFIERS = word_set("someone somebody anyone anybody everyone everybody nobody whoever")
THING_QUANTIFIERS = word_set("something anything everything nothing")
DEMONSTRATIVES = word_set("this that these those")
TITLES = {
    **dict.fromkeys(word_set("mr sir lord king prince duke earl count baron emperor pope father uncle brother"), HE),
    **dict.fromkeys(word_set("mrs ms miss lady dame madame queen princess duchess countess empress aunt sister"), SHE),
    **dict.fromkeys(word_set("dr doctor prof professor president senator governor judge captain colonel rev"), HUMAN),
}
DESIGNATORS = word_set(
    "inc corp corporation co company ltd limited llc plc gmbh ag group holdings industries systems technologies motors"
)
"""The words that end a firm's name and that its short name drops."""

PEOPLE_OR_FIRMS = word_set(
    "maker manufacturer supplier retailer provider operator distributor exporter importer insurer lender vendor "
    "contractor competitor developer publisher producer"
)
"""WordNet has these only, or first, as people."""

SORTS = (
    *("unknown", "person", "organisation", "group", "place", "time", "quantity", "animal", "plant", "body", "food"),
    *("substance", "artifact", "communication", "event", "object", "abstraction"),
)
"""Those of `wordnet.sorts`."""
_LABEL_SORTS = {
    "PERSON": "person",
    "ORG": "organisation",
    "NORP": "group",
    "EVENT": "event",
    "PRODUCT": "artifact",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("WORK_OF_ART", "LAW", "LANGUAGE"), "communication"),
    **dict.fromkeys(("DATE", "TIME"), "time"),
    **dict.fromkeys(("MONEY", "PERCENT", "QUANTITY"), "quantity"),
}
_FEMININE_THINGS = word_set("ship boat vessel yacht liner frigate cruiser submarine schooner steamer country nation")
_GENDERS = {"male": HE, "female": SHE, None: HUMAN}
_remembered = lru_cache(maxsize=1 << 14)


class Agreement(NamedTuple):
    """The pronouns that usually stand for a phrase, those that can at a pinch, and the sort of thing it is."""

    likely: int
    possible: int
    sort: str = "unknown"


@cache
def given_names() -> dict[str, int]:
    """Kantrowitz's lists. A name that is on both has both genders."""
    genders: dict[str, int] = {}
    for gender in ("male", "female"):
        for name in (Path(__file__).with_name("given_names") / f"{gender}.txt").read_text("ascii").lower().split():
            genders[name] = genders.get(name, 0) | _GENDERS[gender]
    return genders


@_remembered
def noun_agreement(lemma: str, plural: bool) -> Agreement:
    if lemma in PERSON_QUANTIFIERS:
        return Agreement(HUMAN | THEY, HUMAN | THEY, "person")
    sorts = wordnet.sorts(lemma) or ("unknown",)
    if plural:
        return Agreement(THEY, THEY, "person" if lemma == "people" else sorts[0])
    if lemma in PEOPLE_OR_FIRMS:
        return Agreement(HUMAN | IT, ANY, "organisation")
    if sorts[0] == "person":
        gender = _GENDERS[wordnet.gender(lemma)]
        if gender != HUMAN:
            return Agreement(gender, gender, "person")
        # A printer or a server is as likely to be a machine.
        return Agreement(HUMAN | IT if "artifact" in sorts else HUMAN, ANY, "person")
    collective, animate = {"organisation", "group"}, {"person", "animal", "unknown"}
    possible = IT | THEY * bool(collective & {*sorts}) | HUMAN * bool(animate & {*sorts})
    if lemma in _FEMININE_THINGS:
        possible |= SHE
    return Agreement(IT | THEY if sorts[0] in collective else IT, possible, sorts[0])


@_remembered
def name_agreement(words: tuple[str, ...], label: str, plural: bool, before: str) -> Agreement:
    """For a name's words in lower case, its entity label, and the determiner or noun that stands before it."""
    sort, last = _LABEL_SORTS.get(label, "unknown"), noun_agreement(words[-1], False)
    known = noun_agreement(words[-1].title(), False).sort
    if label == "WORK_OF_ART":
        return Agreement(IT, ANY, sort)
    if len(words) > 1 and words[-1] in DESIGNATORS:
        return Agreement(IT | THEY, IT | THEY, "organisation")
    given = next((given_names()[word] for word in words[: max(1, len(words) - 1)] if word in given_names()), 0)
    titles = [TITLES[word] for word in words[:-1] if word in TITLES]
    if before and (description := noun_agreement(before, False)).sort == "person":
        titles.append(description.likely & HUMAN)
    a_thing = before in ("the", "a", "an") or (len(words) > 1 and last.sort in ("organisation", "place", "artifact"))
    if titles and (sort == "person" or not a_thing):
        gender = min(titles)
        return Agreement(given or HUMAN, HUMAN, "person") if gender == HUMAN else Agreement(gender, gender, "person")
    if len(words) > 1 and (sort == "person" or (given and not a_thing)):
        return Agreement(given or HUMAN, ANY, "person")
    if before == "the" and last.sort == "person":
        return Agreement(THEY if plural else last.likely, ANY, "person")
    usual = IT | THEY if plural or sort in ("organisation", "group") else IT
    if a_thing:
        return Agreement(usual, ANY if sort in ("person", "unknown") else IT | THEY, sort)
    if sort == "person":
        return Agreement(given or HUMAN | IT, ANY, sort)
    # The entity recogniser often takes a surname for something else.
    doubtful = known == "person" or (known == "unknown" and sort != "organisation") or (given and known != "place")
    if sort not in ("time", "quantity") and (doubtful or (sort == "unknown" and len(words) == 1)):
        return Agreement(usual | (given or HUMAN), ANY, sort)
    return Agreement(usual, ANY, sort)
