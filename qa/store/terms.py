"""Text becomes search terms in the same way for every store, for questions and for scoring sentences."""

import tantivy

STOP_WORDS = """a an and are as at be been by did do does for from had has have how in into is it its of on or s
that the their there these they this to was were what when where which who whom whose why with""".split()

ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(64))
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.custom_stopword(STOP_WORDS))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


def terms(text: str) -> list[str]:
    """The stems of the words that are not stop words, without case or accents."""
    return ANALYZER.analyze(text)
