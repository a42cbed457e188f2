"""After any history of changes, an index holds what a fresh one would."""

import json
import shutil
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from qa.index import Index
from qa.store import embedded_writer
from qa.store.removing import NotIndexedError
from qa.store.terms import terms

WORDS = ["otter", "São", "Tomé", "gate", "🦦", "U.S.", "red", "sailing"]
NAMES = st.sampled_from(["a.txt", "b.md", "sub/a.txt", "sub/c.txt", "r.jsonl", "sub/r.jsonl"])
SENTENCES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(lambda words: f"The {' '.join(words)} went.")
TEXTS = st.lists(st.tuples(SENTENCES, st.sampled_from([" ", "\n", "\r\n\r\n"])).map("".join), max_size=5)
STEPS = st.one_of(
    st.tuples(st.just("write"), NAMES, TEXTS),
    st.tuples(st.just("move"), NAMES, NAMES),
    st.tuples(st.sampled_from(["delete", "remove"]), NAMES, st.none()),
    st.tuples(st.just("remove record"), NAMES, st.sampled_from("012")),
)


def contents(index):
    with index.snapshot() as snapshot:
        words = terms(" ".join(WORDS))
        queries = [{word: 1.0} for word in words] + [{word: 1 + n / 3 for n, word in enumerate(words)}]
        searches = [snapshot.search(query, 3, within) for query in queries for within in (None, "sub")]
        return len(snapshot), snapshot.frequencies(words), searches, list(index.passages()), index.info().sentences


@settings(max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(NAMES, TEXTS, min_size=3), st.lists(st.lists(STEPS, min_size=1, max_size=3), min_size=2, max_size=4)
)
def test_history_leaves_no_trace(new_location, docs, write, monkeypatch, first, rounds):
    def save(name, texts):
        rows = (json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(texts))
        write({name: "".join(rows if name.endswith(".jsonl") else texts)})

    monkeypatch.setattr(embedded_writer, "SHARD_BYTES", 600)
    monkeypatch.setattr(embedded_writer, "SMALL_BYTES", 0)
    shutil.rmtree(docs)
    for name, texts in (first | {"sub/stays.txt": ["The otter stays."]}).items():
        save(name, texts)
    edited, removed = Index(new_location()), []
    edited.add(docs)
    for steps in rounds:
        for step, name, value in steps:
            if step == "write":
                save(name, value)
            elif step == "move" and (docs / name).exists():
                (docs / name).replace(docs / value)
            elif step == "delete":
                (docs / name).unlink(missing_ok=True)
            elif step.startswith("remove"):
                with suppress(NotIndexedError):
                    edited.remove(target := f"{docs / name}#{value}" if value else docs / name)
                    removed.append(target)
        edited.update()

    fresh = Index(new_location())
    fresh.add(docs)
    for target in removed:
        with suppress(NotIndexedError):
            fresh.remove(target)
    assert contents(edited) == contents(fresh)
    for _, passage in edited.passages():
        text = (docs / passage.origin.path).read_bytes().decode()
        if passage.origin.row:
            text = json.loads(text.split("\n")[passage.origin.row - 1])["text"]
        assert [passage.slice(*span) for span in passage.bounds] == [text[start:end] for start, end in passage.bounds]
