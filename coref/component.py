"""The spaCy component `anaphora`. After `nlp.add_pipe("anaphora")`, a document's links are in `doc._.links`."""

from __future__ import annotations

from dataclasses import astuple
from pathlib import Path
from pkgutil import resolve_name

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from coref.links import Encoder, Link, Mention, Resolver
from coref.resolvers import DEFAULT, load_resolver
from coref.rewrite import rewrite

GROUP = "anaphors"
"""The span group of the anaphors. The links ride on it as plain values, since `DocBin` always keeps span groups."""


class Anaphora:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver

    def __call__(self, doc: Doc) -> Doc:
        found = self.resolver.resolve(doc)
        spans = [
            doc.char_span(link.anaphor.start, link.anaphor.end, link.kind, alignment_mode="expand") for link in found
        ]
        doc.spans[GROUP] = SpanGroup(
            doc, name=GROUP, spans=[*filter(None, spans)], attrs={"links": [astuple(link) for link in found]}
        )
        return doc


def links(doc: Doc) -> list[Link]:
    rows = doc.spans[GROUP].attrs["links"] if GROUP in doc.spans else ()
    return [Link(Mention(*anaphor), antecedent and Mention(*antecedent), *rest) for anaphor, antecedent, *rest in rows]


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

    def load_encoder(adapter: Path | None) -> Encoder:
        return resolve_name(encoder)(adapter)

    return Anaphora(load_resolver(resolver, window=window, it_filter=it_filter, encoder=load_encoder))


Doc.set_extension("links", getter=links, force=True)
Doc.set_extension("rewritten", getter=lambda doc: rewrite(doc, links(doc)), force=True)
