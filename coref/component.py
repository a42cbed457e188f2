"""The spaCy component `anaphora`. After `nlp.add_pipe("anaphora")`, a document's links are in `doc._.links`."""

from __future__ import annotations

from dataclasses import astuple
from pkgutil import resolve_name

from spacy.language import Language
from spacy.tokens import Doc

from coref.links import Link, Mention, Resolver
from coref.resolvers import DEFAULT, load_resolver
from coref.rewrite import rewrite

KEY = "anaphora"
"""Links are kept under this key of `Doc.user_data` as plain tuples, which `DocBin` and `n_process` can carry."""


class Anaphora:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def __call__(self, doc: Doc) -> Doc:
        doc.user_data[KEY] = [astuple(link) for link in self.resolver.resolve(doc)]
        return doc


def links(doc: Doc) -> list[Link]:
    return [
        Link(Mention(*anaphor), antecedent and Mention(*antecedent), confidence, kind)
        for anaphor, antecedent, confidence, kind in doc.user_data.get(KEY, ())
    ]


@Language.factory(
    "anaphora",
    default_config={
        "resolver": DEFAULT,
        "window": None,
        "it_filter": None,
        "encoder": "qa.neural.encoder:load_encoder",
    },
    requires=["token.tag", "token.dep"],
)
def make_component(
    nlp: Language, name: str, resolver: str, window: int | None, it_filter: bool | None, encoder: str
) -> Anaphora:
    """`encoder` names the function that loads the contextual resolver's encoder."""
    return Anaphora(
        load_resolver(
            resolver, window=window, it_filter=it_filter, encoder=lambda adapter: resolve_name(encoder)(adapter)
        )
    )


Doc.set_extension("links", getter=links, force=True)
Doc.set_extension("rewritten", getter=lambda doc: rewrite(doc, links(doc)), force=True)
