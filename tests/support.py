"""Small, real pipelines and data for the tests. All sample text is model-written."""

import subprocess
import sys
from pathlib import Path

import spacy
from spacy.util import fix_random_seed
from typer.testing import CliRunner

from spacy_wsd.cli import spacy_app
from spacy_wsd.corpus.docs import make_doc
from spacy_wsd.corpus.formats import read_corpus
from spacy_wsd.corpus.reader import make_example
from spacy_wsd.models.optimizers import create_adamw

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "demo"
DATA = Path(__file__).parent / "data"
TEXTS = [
    "The power plant employs forty workers.",
    "",
    "Banks lend money, and plants need water and soil.",
    "Nothing here.",
    "We sat on the bank of the river.",
]


def cli(*args, fails=False, stdin=None):
    """Run a `spacy` command in this process, and return what it printed."""
    result = CliRunner().invoke(
        spacy_app, list(map(str, args)), input=stdin, catch_exceptions=False
    )
    assert (result.exit_code != 0) == fails, result.output
    return result.output


def python(*args, **options):
    command = [sys.executable, *map(str, args)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def examples_from(nlp, source=DEMO / "train.jsonl"):
    passages = read_corpus(source).passages if isinstance(source, Path) else source
    return [make_example(nlp, make_doc(passage, nlp)) for passage in passages]


def transformer_config(encoder):
    tok2vec = {"@architectures": "spacy_wsd.Encoder.v1", "name": str(encoder)}
    return {"model": {"definition_encoder": str(encoder), "width": 16, "tok2vec": tok2vec}}


def train(factory, config=None, source=DEMO / "train.jsonl", nlp=None, steps=30, **settings):
    fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    component = nlp.add_pipe(factory, config=config or {})
    examples = examples_from(nlp, source)
    component.initialize(lambda: examples, nlp=nlp, **settings)
    optimizer = create_adamw(0.001 if factory == "wsd_transformer" else 0.02)
    for _ in range(steps if component.is_trainable else 0):
        component.update(examples, sgd=optimizer)
    return nlp


def senses(doc):
    return [token._.sense for token in doc]


def results(doc):
    """Senses and probabilities, less the last digits, which depend on a matrix's shape."""
    probs = (token._.sense_probs for token in doc)
    return [p and [[sense, round(prob, 3)] for sense, prob in p.items()] for p in probs]
