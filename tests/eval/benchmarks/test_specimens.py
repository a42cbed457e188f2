import pytest

from eval.benchmarks.specimens import WRITERS
from qa.files.formats import FORMATS, format_of, read

RECORDS = [
    {"id": "a", "title": "Vela", "text": "Ruiz & Lund founded it.\n\nIt makes gauges."},
    {"id": "b", "title": "Skarn", "text": "It opened in 1887."},
]


def test_every_format_is_timed():
    assert {format_of(f"specimen.{suffix}") for suffix in WRITERS} == set(FORMATS)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_specimen_reads_back(suffix, tmp_path):
    WRITERS[suffix](path := tmp_path / f"specimen.{suffix}", RECORDS)
    text = " ".join(document.text for document in read(path))
    assert all(part in text for record in RECORDS for part in record["text"].split("\n\n"))
