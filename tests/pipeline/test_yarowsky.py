import math
import os
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from support import DEMO, cli, senses, train, write

from spacy_wsd import WSDError, bootstrap
from spacy_wsd.annotations import Mention
from spacy_wsd.corpus.passages import Passage

TOPICS = {
    "factory": ["power", "steel", "workers", "union", "engines", "shift", "wages", "smoke"],
    "living": ["leaves", "soil", "roots", "garden", "seeds", "flowers", "shade", "moss"],
}
SEEDS = "plant:\n  factory: {seeds: [power]}\n  living: {seeds: [leaves]}\n"


def sentences(sense, count=60):
    choose = random.Random(0)
    return [
        "The plant of 1996 " + " and ".join(choose.sample(TOPICS[sense], 3)) for _ in range(count)
    ]


def passage(text, *labels):
    start = text.index("plant")
    return Passage(text, [Mention(start, start + 5, "plant", labels=labels)])


TEXTS = sentences("factory") + sentences("living")


@pytest.fixture
def seeds(tmp_path):
    return write(tmp_path / "senses.yml", SEEDS)


def test_one_seed_a_sense_reaches_every_clue(seeds):
    nlp = bootstrap(seeds, iter(TEXTS))
    for sense, words in TOPICS.items():
        assert {nlp(f"a plant , {word}")[1]._.sense for word in words} == {sense}
    rounds = nlp.get_pipe("wsd_yarowsky").history["plant"]
    assert rounds[0]["residual"] > 60 and rounds[-1]["residual"] == rounds[-2]["residual"] == 0


@pytest.mark.parametrize("stop_words", [False, True])
def test_stop_words_and_numerals_make_rules_only_on_request(seeds, stop_words):
    texts = ["power to 3000 plant", "leaves of 200 plant"] * 5
    rules = bootstrap(seeds, texts, stop_words=stop_words).get_pipe("wsd_yarowsky").rules()
    assert bool({"to", "3000", "of 200"} & {rule.collocation for rule in rules}) == stop_words


def test_a_supervised_list_scores_by_log_likelihood_and_one_rule_decides():
    passages = [passage("power plant", "factory")] * 5 + [
        passage("plant , moss fern", "living")
    ] * 2
    nlp = train("wsd_yarowsky", source=passages)
    tagger, token = nlp.get_pipe("wsd_yarowsky"), nlp("power plant , moss fern")[1]
    assert tagger.explain(token)[1:] == (round(math.log(5.1 / 0.1), 2), "left", "factory", "power")
    assert token._.sense == "factory"
    default = tagger.explain(nlp("Plants")[0])
    assert (default.position, default.sense) == ("default", "factory")
    assert tagger.explain(token.nbor()) is None
    assert len(tagger.history["plant"]) == 1


def test_a_wrong_seed_is_corrected():
    wrong = "The plant has steel and engines and smoke"
    labelled = [passage(t, sense) for sense in TOPICS for t in sentences(sense, 8)]
    nlp = train("wsd_yarowsky", source=[*labelled, passage(wrong, "living"), *map(passage, TEXTS)])
    assert nlp(wrong)[1]._.sense == "factory"


def test_definitions_alone_are_seeds(tmp_path):
    file = write(
        tmp_path / "s.yml", "plant:\n  factory: a place with a worker\n  living: it has a root"
    )
    assert bootstrap(file, TEXTS)("plant , moss")[0]._.sense == "living"


def test_vectors_grow_seeds_that_the_text_lacks_and_are_not_saved(tmp_path):
    vectors, noise = spacy.blank("en"), np.random.default_rng(0)
    for axis, words in enumerate([["mill", *TOPICS["factory"]], ["fern", *TOPICS["living"]]]):
        for word in words:
            vectors.vocab.set_vector(word, (np.eye(8)[axis] + noise.normal(0, 0.1, 8)).astype("f"))
    vectors.to_disk(tmp_path / "vectors")
    file = write(tmp_path / "s.yml", SEEDS.replace("power", "mill").replace("leaves", "fern"))
    nlp = bootstrap(file, TEXTS, vectors=tmp_path / "vectors")
    assert [nlp(f"plant , {word}")[0]._.sense for word in ("steel", "moss")] == list(TOPICS)
    assert not nlp.vocab.vectors.size


def test_seeds_that_match_nothing(tmp_path, seeds):
    with pytest.raises(WSDError, match="No seed of 'plant' matched for 'living'. Add"):
        bootstrap(seeds, sentences("factory"))
    with pytest.raises(WSDError, match="none of the words"):
        bootstrap(seeds, ["Nothing."])


def test_a_sense_that_dies_out_is_reported(caplog):
    passages = [passage("steel plant", "factory")] * 30 + [passage("steel plant", "living")]
    train("wsd_yarowsky", source=[*passages, passage("steel plant")], cautious=False)
    assert "The sense 'living' of 'plant' died out" in caplog.text


def test_discourse_in_tagging_yields_to_strong_evidence():
    passages = [passage("power plant", "factory")] * 40 + [passage("green plant", "living")] * 20
    text = "green plant . green plant . Plants . power plant"
    for discourse, unclear in [(False, "factory"), (True, "living")]:
        nlp = train("wsd_yarowsky", {"discourse": discourse, "window": 1}, passages)
        assert list(filter(None, senses(nlp(text)))) == ["living", "living", unclear, "factory"]
    assert nlp.get_pipe("wsd_yarowsky").explain(nlp(text)[6]).position == "discourse"


def test_discourse_in_training_labels_more(seeds):
    texts = ["power plant . . . steel plant", "leaves plant . . . moss plant"] * 3
    for discourse, residual in [(False, 6), (True, 0)]:
        tagger = bootstrap(seeds, texts, window=1, discourse=discourse).get_pipe("wsd_yarowsky")
        assert tagger.history["plant"][-1]["residual"] == residual


def test_syntax_is_a_feature(seeds):
    nlp = spacy.blank("en")

    def parsed(verb, lemma, clue):
        words, tags = [verb, "the", "plant", clue], ["VERB", "DET", "NOUN", "NOUN"]
        syntax = {"heads": [0, 2, 0, 0], "deps": ["ROOT", "det", "dobj", "dep"], "pos": tags}
        return Doc(nlp.vocab, words, lemmas=[lemma, *words[1:]], **syntax)

    docs = [parsed("built", "build", "power"), parsed("grew", "grow", "leaves")] * 3
    tagger = bootstrap(seeds, docs, nlp=nlp, window=1).get_pipe("wsd_yarowsky")
    assert tagger.explain(nlp(parsed("grows", "grow", "x"))[2])[2:] == (
        "head",
        "living",
        "dobj grow",
    )


def test_it_overrides_only_its_own_words(trained):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd")
    nlp.add_pipe("wsd_yarowsky", source=spacy.load(trained("wsd_yarowsky")))
    doc = nlp("The bank approved our loan.")
    assert doc[1]._.sense == "finance" and doc[4]._.sense.startswith("loan%")
    assert doc[1]._.sense_info.synset is None and doc[4]._.sense_info.synset


def test_the_commands_and_editing_the_list(tmp_path):
    model = tmp_path / "model"
    assert "Residual" in cli("wsd", "bootstrap", DEMO / "senses.yml", DEMO / "texts", "-o", model)
    header, *rows = (line.split() for line in cli("wsd", "rules", model, "banks").splitlines())
    scores = [float(row[1]) for row in rows if row[2] != "default"]
    assert header[1:] == ["Score", "Position", "Sense", "Collocation"]
    assert scores == sorted(scores, reverse=True) and {row[0] for row in rows} == {"bank"}
    file = model / "wsd_yarowsky" / "rules.tsv"
    as_a_spreadsheet_saves_it = "\ufeff" + file.read_text().replace("\t", ";").replace("\n", "\r\n")
    write(file, as_a_spreadsheet_saves_it + "Bank;9,5;Left-Pair;river;'=X Money\r\n")
    nlp = spacy.load(model)
    assert nlp(Doc(nlp.vocab, ["=x", "money", "bank"]))[2]._.sense == "river"
    nlp.to_disk(model)
    assert "\t'=x money\n" in file.read_text()
    write(file, file.read_text() + "bank\t3\tleft\tblood\tred\n")
    assert "rules.tsv, line" in (error := cli("wsd", "rules", model, fails=True))
    assert "no sense 'blood'" in error


def test_bootstrap_replaces_only_its_own_unedited_output(tmp_path):
    command = ["wsd", "bootstrap", DEMO / "senses.yml", DEMO / "texts", "-o", tmp_path]
    cli(*command)
    cli(*command)
    soon = (tmp_path / "wsd_yarowsky/contents").stat().st_mtime + 0.1
    os.utime(tmp_path / "wsd_yarowsky/rules.tsv", (soon, soon))
    assert "rules.tsv: this was edited" in cli(*command, fails=True)


def test_an_absent_word_is_reported(tmp_path, caplog):
    bootstrap(write(tmp_path / "s.yml", SEEDS + "crane: {bird: a bird, lift: a hoist}"), TEXTS)
    assert "'crane' is not in the text" in caplog.text


def test_bootstrap_does_not_replace_other_files(tmp_path):
    notes = write(tmp_path / "notes.txt", "mine")
    error = cli("wsd", "bootstrap", DEMO / "senses.yml", DEMO / "texts", "-o", tmp_path, fails=True)
    assert "holds other files" in error and notes.exists()
