"""Short, cited answers from your own documents.

>>> import qa
>>> index = qa.Index.of_docs("notes/")
>>> index.ask("Who founded Vela?").answers[0].text
'Ana Ruiz'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coref.errors import AnaphoraError
    from qa.answering.results import Answer, Result
    from qa.files.documents import Fields
    from qa.index import Index

__all__ = ["AnaphoraError", "Answer", "Fields", "Index", "Result"]

_HOMES = {
    "AnaphoraError": "coref.errors",
    "Answer": "qa.answering.results",
    "Fields": "qa.files.documents",
    "Index": "qa.index",
    "Result": "qa.answering.results",
}


def __getattr__(name: str) -> object:
    # Imported on use, so that each command and each worker process loads only what it needs.
    if name not in _HOMES:
        raise AttributeError(f"module 'qa' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
