"""`qa train` and `qa bench`."""

from qa.interfaces.cli import Group

TRAIN = Group(
    "Fit the weights that ship, or your own. Example: qa train retrieval DATA",
    {
        "retrieval": "eval.training.commands:retrieval",
        "examples": "eval.training.commands:examples",
        "fusion": "eval.training.commands:fusion",
        "matcher": "eval.training.matcher:matcher",
        "wordnet": "eval.training.wordnet:wordnet",
        "mars": "eval.pronouns.commands:mars",
        "resolvers": "eval.pronouns.commands:resolvers",
    },
)

BENCH = Group(
    "Measure accuracy, speed and memory. Example: qa bench peer DATA PEER_PYTHON",
    {
        "peer": "eval.benchmarks.peer:peer",
        "confidence": "eval.benchmarks.accuracy:confidence",
        "ablation": "eval.benchmarks.accuracy:ablation",
        "scale": "eval.benchmarks.scale:app",
        "serving": "eval.benchmarks.serving:serving",
        "features": "eval.benchmarks.features:features",
    },
)
