import json

import pytest

from coref.errors import AnaphoraError
from eval.judging import Question
from eval.patterns import Pattern
from eval.questions import read_questions

EXPECTED = [
    Question("q1", "Who founded Vela?", ("Ana Ruiz", "Ruiz"), docs=("vela",)),
    Question("q2", "When, exactly, did the café open?", ("1998",)),
]
ROWS = [
    {"id": "q1", "question": "Who founded Vela?", "answers": ["Ana Ruiz", "Ruiz"], "doc": "vela"},
    {"ID": "q2", "Question": "When, exactly, did the café open?", "answer": 1998},
]
SECOND = '"When, exactly, did the café open?"'
FILES = {
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "lines.json": "\r".join(map(json.dumps, ROWS)),
    "list.json": json.dumps(ROWS, indent=2),
    "bars.csv": f"id,question,answers,doc\nq1,Who founded Vela?,Ana Ruiz | Ruiz,vela\nq2,{SECOND},1998,\n",
    "pandas.csv": ",id,question,answers,doc\n"
    f"""0,q1,Who founded Vela?,"['Ana Ruiz', 'Ruiz']",vela\n1,q2,{SECOND},[1998],""",
    "numpy.csv": f"id,question,answers,doc\nq1,Who founded Vela?,['Ana Ruiz' 'Ruiz'],vela\nq2,{SECOND},['1998'],[]",
    "excel.csv": f"Quiz;;;;\r\nID;Question;Answer 1;Answer 2;Doc\r\nq1;Who founded Vela?;Ana Ruiz;Ruiz;vela\r\n"
    f";;;;\r\nq2;{SECOND};1998;;\r\n",
    "tabs.tsv": f'qid\tquery\tgold\tdoc_id\nq1\tWho founded Vela?\t["Ana Ruiz", "Ruiz"]\tvela\nq2\t{SECOND}\t1998\n',
}
TOPICS = """<top>

<num> Number: 1\x20

<desc> Description:
Who founded
Vela &amp; Sons?

</top>

<top>
<num> Number: 2
<type> Type: factoid
<desc> Description:
When did it open?
</top>
<top><num>3</num><desc>Who closed it?</desc></top>
"""


@pytest.fixture
def file(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same_questions(file, name, encoding):
    assert read_questions(file(name, FILES[name], encoding)) == EXPECTED


def test_squad(file):
    qas = [
        {"id": "a", "question": "Who?", "answers": [{"text": "Ana", "answer_start": 0}] * 3},
        {"id": "b", "question": "Why?", "answers": [], "is_impossible": True, "plausible_answers": [{"text": "x"}]},
    ]
    path = file("dev.json", json.dumps({"version": 2, "data": [{"paragraphs": [{"context": "Ana.", "qas": qas}]}]}))
    possible, impossible = read_questions(path)
    assert possible == Question("a", "Who?", ("Ana",))
    assert not impossible.judged
    assert impossible.place == f"{path}, data[0].paragraphs[0].qas[1]"


def test_nist_topics_patterns_and_qrels(file):
    patterns = file(
        "patterns", "1 Ana Ruiz\r\n1 Dr\\.\\s+Ruiz\r\n\r\n2 199[78] APW19980705.0043\r\n3 NIL\r\n9 other\r\n"
    )
    assert read_questions(file("topics", TOPICS), patterns, file("qrels", "1 0 FT-1 1\n1 0 FT-2 0\n")) == [
        Question("1", "Who founded Vela & Sons?", (), (Pattern("Ana Ruiz"), Pattern(r"Dr\.\s+Ruiz")), ("FT-1",)),
        Question("2", "When did it open?", (), (Pattern("199[78]"),), ("APW19980705.0043",)),
        Question("3", "Who closed it?"),
    ]


GOOD = '{"id": 1, "question": "Who?", "answers": ["Ana"]}\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.jsonl", GOOD + "\n{oops\n", "q.jsonl, line 3 is not valid JSON"),
        ("q.jsonl", GOOD + "[1]\n", "line 2 is not a JSON object"),
        ("q.jsonl", GOOD + '{"prompt": "Who?"}', 'line 2 has no text under "question". Its fields are: prompt'),
        ("q.jsonl", GOOD + '{"question": " "}', "line 2: The question is empty"),
        ("q.jsonl", GOOD + '{"question": "Who?", "answers": [true]}', 'line 2: "answers" must be text'),
        ("q.jsonl", GOOD + '{"question": "Who?", "patterns": ["("]}', "line 2: the pattern `\\(`"),
        ("q.jsonl", GOOD + '{"question": "Who \\ud800?"}', "line 2 has half of a surrogate pair"),
        ("q.jsonl", GOOD + GOOD, "line 2: the id '1' was used before, at .*line 1"),
        ("q.jsonl", "\n", "holds no questions"),
        ("q.json", '{\n"data": [\n{]}', "line 3 is not valid JSON"),
        ("q.csv", 'question,answer\n"Who\nelse?",Ana\nWhere?,Athens, Greece\n', "line 4 has more cells"),
        ("topics", TOPICS.replace("<desc> Description:\nWhen", "When"), "line 11: a topic needs"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(file, name, text, message):
    with pytest.raises(AnaphoraError, match=message):
        read_questions(file(name, text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 Ana\n2\n", "line 2: expected `question pattern`"),
        ("1 Ana\n\n2 [a\n", "line 3: the pattern"),
        ("7 x", "none of"),
    ],
)
def test_a_bad_pattern_file(file, text, message):
    with pytest.raises(AnaphoraError, match=message):
        read_questions(file("topics", TOPICS), file("patterns", text))
