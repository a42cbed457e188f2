"""Text becomes search terms in the same way for every store, for questions and for scoring sentences."""

import re
import unicodedata

import tantivy

STOP_WORDS = """a an and are as at be been by did do does for from had has have how in into is it its of on or s
that the their there these they this to was were what when where which who whom whose why with""".split()  # noqa: SIM905

ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(64))
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.custom_stopword(STOP_WORDS))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)
"""For text that has been through `unbroken`."""

# Each pattern starts with a literal, which makes `re` scan some twenty times faster.
_ACRONYM_STOP = re.compile(r"\.(?<=\b[A-Za-z]\.)(?=[A-Za-z]\b)")
_THOUSANDS_COMMA = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_INVISIBLE = re.compile("[\u0300-\u036f\xad\u200c\u200d\u2060\ufeff]")


def unbroken(text: str) -> str:
    """Text without the marks at which `ANALYZER` would cut a word: "U.S.", "1,000", loose accents, soft hyphens."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFD", text))
    return _THOUSANDS_COMMA.sub("", _ACRONYM_STOP.sub("", text))


def terms(text: str) -> list[str]:
    """The stems of the words that are not stop words, without case or accents."""
    return ANALYZER.analyze(unbroken(text))
