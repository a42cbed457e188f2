import json

import pytest

from coref.errors import AnaphoraError
from coref.links import Link, Mention
from eval.gold import read_gold_links
from qa.files.documents import Origin
from qa.files.passages import cut
from qa.files.plain import document
from qa.store.protocol import Stored

TEXT = "Ana Ruiz is an engineer.\n\nShe founded Vela."
PASSAGES = [Stored("key", passage) for passage in cut(document(Origin("/notes/a.txt", "/notes/a.txt"), TEXT))]
SHE = {"text": "She", "start": 26, "end": 29, "antecedent": {"start": 0, "end": 8}}


def read(tmp_path, **changes):
    row = {"id": changes.pop("id", "a.txt"), "anaphors": [SHE | changes]}
    (tmp_path / "links").write_text(f"\n{json.dumps(row)}\n")
    return read_gold_links(tmp_path / "links", PASSAGES)


def test_offsets_alone_are_enough(tmp_path):
    assert read(tmp_path) == {"key": [Link(Mention("She", 26, 29, 26), Mention("Ana Ruiz", 0, 8, 4), 1.0)]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "b.txt"}, "the index has no document 'b.txt'"),
        ({"start": 25, "end": 28}, "'She' is not at 25 to 28"),
        ({"antecedent": {"start": 40, "end": 99}}, "is not at 40 to 99"),
        ({"head": 3}, "the head 3 lies outside"),
        ({"confidence": 7}, "is not a row of"),
    ],
)
def test_a_link_that_does_not_fit_is_reported_with_its_line(tmp_path, changes, message):
    with pytest.raises(AnaphoraError, match=f"line 2.*{message}"):
        read(tmp_path, **changes)
