import gzip
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

from coref import mars
from coref.errors import AnaphoraError
from coref.links import Link, Mention
from coref.pipeline import Pipeline
from coref.resolvers import load_resolver
from coref.texts import parse
from eval.pronouns import commands
from eval.pronouns.corpora import read_annotated
from eval.pronouns.examples import examples
from eval.pronouns.it import fit_classifier
from eval.pronouns.measures import accuracy, calibration_error, gap_f1
from eval.pronouns.tuning import Trial
from qa.interfaces.cli import build_app
from qa.neural.encoder import load_encoder

ROWS = """\
1 The DET 2 det Entity=(1-object
2 printer NOUN 3 nsubj Entity=1)
3 has VERB 0 root _
4 a DET 5 det Entity=(2-object
5 tray NOUN 3 obj Entity=2)|SpaceAfter=No
6 . PUNCT 3 punct _

1-2 It's _ _ _ _
1 It PRON 3 nsubj Entity=(2-object)
2 's AUX 3 cop _
3 green ADJ 0 root SpaceAfter=No
4 . PUNCT 3 punct _

# newpar
1 It PRON 2 nsubj Entity=(2-object)
2 slides VERB 0 root SpaceAfter=No
3 . PUNCT 2 punct _

1 It PRON 2 expl _
2 rains VERB 0 root SpaceAfter=No
3 . PUNCT 2 punct _
"""
TEXT = "The printer has a tray. It's green.\n\nIt slides. It rains."
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "1\tAnn Lee met Mary. She smiled.\tShe\t18\tAnn Lee\t0\tTRUE\tMary\t12\tFALSE\t-\n"
    "2\tTom met Bill. He smiled.\tHe\t14\tTom\t0\tFALSE\tBill\t8\tFALSE\t-\n"
)


def conllu(name, genre):
    def line(row):
        cells = row.split(" ")
        return "\t".join([*cells[:2], "_", cells[2], "_", "_", *cells[3:5], "_", cells[5]]) if len(cells) == 6 else row

    return f"# newdoc id = {name}\n# meta::genre = {genre}\n" + "\n".join(map(line, ROWS.splitlines())) + "\n\n"


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "texts.conllu.gz"
    path.write_bytes(gzip.compress((conllu("a", "manual") + conllu("b", "manual") + conllu("c", "news")).encode()))
    return path


@pytest.fixture
def gap(tmp_path):
    (tmp_path / "gap.tsv").write_text(GAP.replace("Text", " TEXT") + "\t\t\n", newline="\r\n")
    return tmp_path / "gap.tsv"


@pytest.fixture
def parsed(corpus):
    return [(text, parse(text.text)) for text in read_annotated([corpus])]


def link(text, anaphor, phrase, confidence=1.0):
    start = text.index(phrase)
    return Link(Mention("", anaphor, anaphor, anaphor), Mention(phrase, start, start + len(phrase), start), confidence)


def test_conllu_gives_raw_text_and_its_anaphors(corpus):
    first, _, third = read_annotated([corpus.parent])
    assert (first.name, third.genre, first.text, first.anaphors) == ("a", "news", TEXT, [24, 37])
    assert [first.is_nominal(start) for start in (24, 37, 48)] == [True, True, False]


def test_litbank_is_detokenised_and_leaves_its_its_unjudged(tmp_path):
    words = [("Emma", "(1)|(2"), ("'s", ""), ("aunt", "2)"), ("saw", ""), ("it", ""), (".", ""), ("She", "(2)")]
    (tmp_path / "e.conll").write_text("".join(f"e\t0\t0\t{word}\t_\t{chain}\n" for word, chain in words))
    (text,) = read_annotated([tmp_path])
    assert (text.text, text.anaphors, text.judges(16)) == ("Emma's aunt saw it. She", [20], False)


def test_winogender(tmp_path):
    (tmp_path / "w.tsv").write_text("sentid\tsentence\nnurse.someone.1.male.txt\tSomeone told the nurse that he fell.")
    (text,) = read_annotated([tmp_path])
    assert (text.offset, [name.text for name in text.names if name.corefers]) == (28, ["someone"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", "1\tShort\n", "line 1: a column"),
        ("a.conllu", "", "no annotated pronouns"),
        ("a.tsv", "x\ty\n1\t2\n", "line 2: it has no tab-separated column"),
        ("a.tsv", GAP.replace("\t18\t", "\t99\t"), "no pronoun at its offset"),
        ("a.conllu.gz", "plain", "a.conllu.gz"),
        ("a.txt", "text", "neither a folder nor"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(AnaphoraError, match=message):
        read_annotated([tmp_path / name])


def test_measures(corpus, gap):
    results = [(read_annotated([corpus])[0], [link(TEXT, 24, "tray", 0.8), link(TEXT, 48, "tray", 0.8)])]
    assert accuracy(results) == 0.5
    assert calibration_error(results) == pytest.approx(0.3)
    ann, tom = read_annotated([gap])
    assert gap_f1([(ann, [link(ann.text, 18, "Lee")]), (tom, [link(tom.text, 14, "Tom")])]) == pytest.approx(2 / 3)


def test_the_trial_counts_what_the_resolver_resolves(parsed):
    trial, counts = Trial(parsed), set()
    for values in np.random.default_rng(0).integers(-2, 3, (20, len(mars.OUTCOMES))):
        resolver = Pipeline(lambda discourse, values=values: mars.choose(discourse, values), window=2)
        counts.add(trial.count(values))
        assert trial.count(values) / trial.anaphors == accuracy((text, resolver.resolve(doc)) for text, doc in parsed)
    assert len(counts) > 1


def test_tuned_values_are_loaded_and_do_better(corpus, parsed, tmp_path):
    commands.mars([corpus], tmp_path / "mine.json")
    resolvers = load_resolver("mars"), load_resolver(str(tmp_path / "mine.json"))
    assert [accuracy((text, resolver.resolve(doc)) for text, doc in parsed) for resolver in resolvers] == [0, 1]


def test_the_command_makes_every_table_and_plot(corpus, gap, tmp_path):
    arguments = ["pronouns", str(corpus), str(gap), "--resolver", "recent,mars", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(build_app("pronouns"), arguments, catch_exceptions=False)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["recent", "1.000", "-", "-", "1.000"] in [row[:5] for row in rows]
    assert ["manual", "0.0", "0.0", "66.7", "100.0", "66.7", "100.0", "100.0", "100.0", "66.7"] in [
        row[:10] for row in rows
    ]
    assert all(f"(Table {number})" in (tmp_path / "out/tables.md").read_text() for number in range(1, 6))
    bars = ElementTree.parse(tmp_path / "out/outcome-values-manual.svg").findall("{*}rect")
    assert len(bars) == 1 + len(mars.OUTCOMES)


def test_examples_credit_the_right_options_and_find_their_pieces(parsed):
    tokenizer = load_encoder().transformer.tokenizer
    arrays = examples(parsed[:1], tokenizer)
    words = [
        [tokenizer.decode([arrays["pieces"][place]]).strip() for place in places[:-1][credit[:-1]]]
        for places, credit in zip(arrays["places"], arrays["credit"], strict=True)
    ]
    assert words == [["tray"], ["tray", "It"], []]
    assert arrays["credit"][:, -1].tolist() == [False, False, True]


def test_fitting_learns_the_examples(parsed):
    fitting = pytest.importorskip("eval.pronouns.fitting", reason="needs the adapters extra")
    arrays = examples(parsed, load_encoder().transformer.tokenizer)
    chances = fitting.predict(fitting.fit(arrays, fitting.Recipe(epochs=40)), arrays)
    assert ((chances * arrays["credit"]).sum(1) > 0.9).all()


def test_the_classifier_learns_its_cues(parsed):
    weights = fit_classifier(parsed)
    assert weights["after rains"] > 0 > weights["after slides"]
