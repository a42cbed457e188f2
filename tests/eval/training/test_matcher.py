import json

import pytest

from eval.training.matcher import FEWEST, matcher
from qa import AnaphoraError, Index

FIRMS = [f"{start}{end}" for start in ("Vel", "Or", "Kes", "Zen", "Hel", "Nor") for end in ("ex", "ion", "ara", "ix")]


@pytest.fixture
def data(tmp_path, monkeypatch):
    def write(firms):
        docs, questions = tmp_path / "docs.jsonl", tmp_path / "questions.jsonl"
        rows = [(firm, f"{firm} opened in {1950 + n}. {firm} closed in {1980 + n}.", n) for n, firm in enumerate(firms)]
        docs.write_text("\n".join(json.dumps({"id": firm, "text": text}) for firm, text, _ in rows))
        asked = [
            {"question": f"When did {firm} close?", "answers": [str(1980 + n)], "doc": firm} for firm, _, n in rows
        ]
        questions.write_text("\n".join(map(json.dumps, asked)))
        return questions, docs

    def of_docs(docs):
        index = Index(tmp_path / "index")
        index.add(docs)
        return index

    monkeypatch.setattr(Index, "of_docs", of_docs)  # Keeps the user's cache clean.
    return write


def test_weights_fitted_on_ones_own_questions_can_be_loaded(data, tmp_path):
    matcher(*data(FIRMS), tmp_path / "weights")
    own, shipped = (
        Index(tmp_path / "index").ask("When did Orion open?", preset="paper", weights=weights).answers[0]
        for weights in (str(tmp_path / "weights"), None)
    )
    assert own.text == "1955"
    assert own.confidence != shipped.confidence


def test_too_few_questions_write_nothing(data, tmp_path):
    with pytest.raises(AnaphoraError, match=f"needs {FEWEST}"):
        matcher(*data(FIRMS[:3]), tmp_path / "weights")
    assert not (tmp_path / "weights").exists()


def test_own_questions_never_replace_the_shipped_weights(data):
    with pytest.raises(AnaphoraError, match="--out"):
        matcher(*data(FIRMS))
