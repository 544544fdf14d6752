"""The accuracy of wsd_yarowsky, and the report's experiments on public data."""

from dataclasses import replace
from pathlib import Path
from statistics import mean

import coarsewsd
import spacy
import typer
from coarsewsd import SENSES, by_sense, mean_accuracy, only, score, senses_file
from spacy.training import Example

from spacy_wsd.corpus.docs import make_doc
from spacy_wsd.corpus.formats import read_corpus
from spacy_wsd.corpus.passages import Passage

PLAIN = {"cautious": False, "stop_words": True}
PLANT = {
    "plant.n": {
        "plant%factory": {"seeds": ["manufacturing", "power", "workers"]},
        "plant%living": {"seeds": ["life", "species", "animal"]},
    }
}


def relabel(passage, *labels):
    return Passage(passage.text, [replace(passage.mentions[0], labels=labels)])


def with_seeds(passages):
    """The first max(5, 1%) examples of each sense keep their label."""
    seeds = {
        id(p) for group in by_sense(passages).values() for p in group[: max(5, len(group) // 100)]
    }
    return [p if id(p) in seeds else relabel(p) for p in passages]


def with_wrong_seeds(passages):
    """The first seed of each word's first sense is given its second sense."""
    groups = by_sense(p for p in passages if p.mentions[0].labels)
    wrong = {id(groups[first][0]): second for first, second, *_ in SENSES.values()}
    changed = [p for p in passages if id(p) in wrong]
    return [relabel(p, wrong[id(p)]) if id(p) in wrong else p for p in passages], changed


def train(passages, vectors=None, senses=None, window=50, tag_discourse=False, **settings):
    nlp = spacy.blank("en")
    if vectors is not None:
        nlp.vocab.vectors = vectors
    tagger = nlp.add_pipe("wsd_yarowsky", config={"window": window, "discourse": tag_discourse})
    examples = [Example(doc, doc) for doc in (make_doc(p, nlp) for p in passages)]
    with senses_file(senses) as path:
        tagger.initialize(lambda: examples, nlp=nlp, senses=path if senses else None, **settings)
    return nlp


def on_coarsewsd(path, glove):
    labelled, test = coarsewsd.read(path, "train"), coarsewsd.read(path, "test")
    seeded, bare = with_seeds(labelled), [relabel(p) for p in labelled]
    misled, wrong = with_wrong_seeds(seeded)
    groups = [
        list(SENSES),
        *([w for w in SENSES if (len(SENSES[w]) > 2) == many] for many in (0, 1)),
    ]
    sizes = {sense: len(group) for sense, group in by_sense(labelled).items()}
    tests = {sense: len(group) for sense, group in by_sense(test).items()}
    majority = {w: tests[max(s, key=sizes.get)] / sum(map(tests.get, s)) for w, s in SENSES.items()}
    print("| CoarseWSD | All ten words | Two senses | More senses |\n|---|---|---|---|")
    print("| Majority sense |", *(f"{100 * mean(map(majority.get, g)):.1f} |" for g in groups))
    for name, passages, settings in [
        ("Seed examples alone", seeded, {"max_rounds": 0}),
        ("Seed examples, the report's plain settings", seeded, PLAIN),
        ("Seed examples, no vectors", seeded, {}),
        ("Seed examples, GloVe", seeded, {"vectors": glove}),
        ("The same, window of 10", seeded, {"vectors": glove, "window": 10}),
        ("The same, window of 5", seeded, {"vectors": glove, "window": 5}),
        ("The same, a wrong seed for each word", misled, {"vectors": glove}),
        ("Three clue words a sense, GloVe", bare, {"vectors": glove, "senses": only("seeds")}),
        ("Definitions only, GloVe", bare, {"vectors": glove, "senses": only("definition")}),
        ("Every example labelled, GloVe", labelled, {"vectors": glove}),
    ]:
        nlp = train(passages, **settings)
        scores = score(nlp, test)
        if passages is misled:
            name += f" ({score(nlp, wrong)['wsd_correct']:g} of {len(wrong)} corrected)"
        print(f"| {name} |", *(f"{mean_accuracy(scores, g):.1f} |" for g in groups), flush=True)


def on_plant(twa, news, glove):
    test = read_corpus(twa, only="plant.test").passages
    files = sorted(path for folder in news for path in folder.rglob("*") if path.is_file())
    # An article is a short file, or a paragraph of a long one.
    texts = (path.read_text("latin-1") for path in files)
    articles = (a for text in texts for a in (text.split("\n\n") if len(text) > 10**5 else [text]))
    passages = [Passage(article) for article in articles if "plant" in article.lower()]
    majority = max(map(len, by_sense(test).values())) / len(test)
    print('\n| "Plant", from news to TWA | Accuracy |\n|---|---|')
    print(f"| Majority sense | {100 * majority:.1f} |")
    for name, settings in [
        ("Three clue words a sense, no vectors", {}),
        ("GloVe", {"vectors": glove}),
        ("GloVe, window of 10", {"vectors": glove, "window": 10}),
        ("GloVe, window of 5", {"vectors": glove, "window": 5}),
        ("GloVe, one sense per discourse in training", {"vectors": glove, "discourse": True}),
        ("And in tagging", {"vectors": glove, "discourse": True, "tag_discourse": True}),
    ]:
        scores = score(train(passages, senses=PLANT, **settings), test, raw=True)
        print(f"| {name} | {100 * scores['wsd_r']:.1f} |", flush=True)


def main(coarse: Path, twa: Path, vectors: Path, news: list[Path]):
    glove = spacy.load(vectors).vocab.vectors
    on_coarsewsd(coarse, glove)
    on_plant(twa, news, glove)


if __name__ == "__main__":
    typer.run(main)
