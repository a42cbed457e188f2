"""Forms of one word that a stemmer does not join. "When did he leave?" must find "he left"."""

from qa.store.terms import terms

_FAMILIES = """
arise arose arisen, bear bore born birth, beat beaten, become became, begin began begun, bite bit bitten,
blow blew blown, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen,
come came, deal dealt, die dead death, dig dug, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown, forbid forbade forbidden,
forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown,
hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lay laid, lead led, leave left,
lend lent, lose lost, make made, mean meant, meet met, overthrow overthrew overthrown, pay paid, rebuild rebuilt,
ride rode ridden, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent,
shake shook shaken, shoot shot, show shown, sing sang sung singer, sink sank sunk, sit sat, sleep slept,
speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck, swear swore sworn, swim swam swum,
take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
undergo underwent undergone, understand understood, wake woke woken, wear wore worn, win won winner,
withdraw withdrew withdrawn, write wrote written writer, child children, man men, woman women, foot feet, tooth teeth,
mouse mice, wife wives, high height, long length, wide width, deep depth, weigh weight, first 1st, second 2nd,
third 3rd, fourth 4th, fifth 5th, sixth 6th, seventh 7th, eighth 8th, ninth 9th, tenth 10th, two 2, three 3, four 4,
five 5, six 6, seven 7, eight 8, nine 9, ten 10
"""

_FORMS = {term: family for family in map(terms, _FAMILIES.split(",")) for term in family}


def forms(term: str) -> list[str]:
    """The term and its other forms."""
    return _FORMS.get(term, [term])
