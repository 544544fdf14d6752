"""The accuracy of senses that are added to `wsd` without training."""

from pathlib import Path

import coarsewsd
import typer
from coarsewsd import SENSES, by_sense, mean_accuracy, only, score, senses_file

from spacy_wsd.pipeline.loading import load_pipeline

# Senses that WordNet 3.0 lacks.
NEW = {
    "apple": "apple_apple_inc.",
    "seal": "seal_seal_(musician)",
    "square": "square_square_(company)",
}


def with_senses(model, senses, replace):
    nlp = load_pipeline(model)
    with senses_file(senses) as path:
        nlp.get_pipe("wsd").add_senses(path, replace=replace)
    return nlp


def main(coarse: Path, model: str | None = None):
    train, test = by_sense(coarsewsd.read(coarse, "train")), coarsewsd.read(coarse, "test")
    examples = {
        word: {sense: {"examples": [p.text for p in train[sense][:3]]} for sense in senses}
        for word, senses in SENSES.items()
    }
    print("| Each sense has | Replacing WordNet's | Competing: found | Competing: stolen |")
    print("|---|---|---|---|")
    for name, senses in [("Three examples", examples), ("A definition", only("definition"))]:
        accuracy = mean_accuracy(score(with_senses(model, senses, True), test))
        nlp = with_senses(model, {w: {s: senses[w][s]} for w, s in NEW.items()}, False)
        own, others = [], []
        for passage in (p for p in test if p.mentions[0].lemma in NEW):
            mention = passage.mentions[0]
            token = nlp(passage.text).char_span(
                mention.start, mention.end, alignment_mode="expand"
            )[0]
            added = NEW[mention.lemma]
            (own if added in mention.labels else others).append(token._.sense == added)
        found, stolen = (100 * sum(hits) / len(hits) for hits in (own, others))
        print(f"| {name} | {accuracy:.1f} | {found:.1f} | {stolen:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
