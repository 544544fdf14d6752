"""What the accuracy benchmarks share: CoarseWSD's words, and senses files for them."""

import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

import srsly

from spacy_wsd.corpus.docs import make_doc
from spacy_wsd.corpus.formats import read_corpus
from spacy_wsd.pipeline.evaluation import run_pipeline, summarise

SENSES = srsly.read_yaml(Path(__file__).with_name("coarsewsd_senses.yml"))


def read(path, part):
    passages = read_corpus(path, only=f"{part}.data.txt").passages
    return [passage for passage in passages if passage.mentions[0].lemma in SENSES]


def by_sense(passages):
    groups = defaultdict(list)
    for passage in passages:
        groups[passage.mentions[0].labels[0]].append(passage)
    return groups


def only(field):
    return {w: {s: {field: g[field]} for s, g in senses.items()} for w, senses in SENSES.items()}


@contextmanager
def senses_file(contents):
    with tempfile.TemporaryDirectory() as folder:
        srsly.write_json(Path(folder, "senses.json"), contents)
        yield Path(folder, "senses.json")


def score(nlp, passages, raw=False):
    return summarise(run_pipeline(nlp, [make_doc(p, nlp) for p in passages], raw=raw))


def mean_accuracy(scores, words=SENSES):
    return 100 * mean(scores["by_word"][word]["r"] for word in words)
