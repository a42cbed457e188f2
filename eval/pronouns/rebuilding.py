"""Everything in `coref/weights`, made again from the training texts. Each step reads what those before it wrote."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Sequence
from pkgutil import resolve_name

from coref import mars
from coref.discourse import Discourse
from coref.resolvers import RESOLVERS, WEIGHTS
from eval.pronouns.corpora import Chains, Parsed
from eval.pronouns.examples import examples, selection_counts
from eval.pronouns.it import fit_classifier
from eval.pronouns.tuning import calibrate, tuned_mars
from qa.neural.models import SMALL_READER, Model, source_folder

TEACHER = Model("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59", "states")


def _write(name: str, content: object) -> None:
    (WEIGHTS / f"{name}.json").write_text(json.dumps(content, sort_keys=True, separators=(",", ":")) + "\n", "utf-8")


def rule_precision(parsed: Sequence[Parsed]) -> dict[str, float]:
    """How often each rule for short names and descriptions is right, with one success and one failure added."""
    outcomes = defaultdict(list)
    for text, doc in parsed:
        if isinstance(text, Chains):
            discourse = Discourse(doc)
            for link in discourse.names + discourse.descriptions:
                entity, other = (text.entity(discourse.mention(number)) for number in link[:2])
                outcomes[link.rule].append(entity is not None and entity == other)
    return {rule: round((sum(right) + 1) / (len(right) + 2), 3) for rule, right in outcomes.items()}


def rebuild_tables(parsed: Sequence[Parsed]) -> None:
    _write("selection", selection_counts(parsed))
    _write("non-nominal", fit_classifier(parsed))
    mars.write_values(WEIGHTS / "mars-ga.json", *tuned_mars(parsed, seed=0))


def rebuild_networks(parsed: Sequence[Parsed]) -> None:
    from tokenizers import Tokenizer

    from eval.pronouns.fitting import fit_both

    checkpoint = source_folder(SMALL_READER)
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.enable_truncation(512)
    fit_both(examples(parsed, tokenizer), source_folder(TEACHER), checkpoint, WEIGHTS)


def rebuild_confidence(parsed: Sequence[Parsed]) -> None:
    """The contextual resolver is left out: it knows the training texts too well for them to show how often it errs."""
    modern = [(text, doc) for text, doc in parsed if text.genre != "litbank"]
    names = ("recent", "random", "lappin-leass", "mars", "learned")
    entries = {name: RESOLVERS[name] for name in names}
    calibrations = {
        name: calibrate(resolve_name(str(chooser)), modern, window) for name, (chooser, window) in entries.items()
    }
    _write("confidence", {"resolvers": calibrations, "rules": rule_precision(modern)})
