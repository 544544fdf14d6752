import json

import pytest
from support import DEMO, cli, write


@pytest.fixture
def corpus(tmp_path):
    output = cli("wsd", "convert", DEMO / "train.jsonl", tmp_path / "c.spacy")
    assert "40 instances: 40 labelled" in output
    return tmp_path / "c.spacy"


def scores(corpus, *options):
    output = corpus.with_name("scores.json")
    cli("wsd", "evaluate", corpus, "--output", output, *options)
    return json.loads(output.read_text())


def test_a_models_answers_score_the_same_from_a_file(corpus, trained, tmp_path):
    direct = scores(corpus, "--model", trained("wsd_blstm"), "--answers", tmp_path / "answers")
    assert direct["most_frequent_sense"]["f"] == 0.5 and set(direct["by_word"]) == {"bank", "plant"}
    assert (tmp_path / "answers").read_text().startswith("plant plant.factory.0 factory\n")
    assert scores(corpus, "--predictions", tmp_path / "answers")["wsd_f"] == direct["wsd_f"] == 1


def test_unanswered_instances_coarse_grain_and_confusions(corpus, tmp_path):
    answers = write(tmp_path / "a", "plant.factory.0 factory\nplant.factory.1 living\n")
    result = scores(
        corpus, "--predictions", answers, "--sense-map", write(tmp_path / "m", "living 2 factory")
    )
    assert (result["wsd_p"], result["wsd_r"], result["coarse"]["p"]) == (0.5, 1 / 40, 1)
    assert result["confusions"] == [
        {"word": "plant", "gold": "factory", "answer": "living", "count": 1}
    ]


def test_gold_that_the_model_lacks_stays_in_the_total(corpus):
    result = scores(corpus)
    assert (result["wsd_f"], result["wsd_total"], result["unknown_labels"]["river"]) == (0, 40, 10)


def test_errors_are_short(corpus, tmp_path):
    assert "an input too" in cli("wsd", "evaluate", corpus, "-o", corpus, fails=True)
    assert "no pipeline here" in cli("wsd", "evaluate", corpus, "-m", tmp_path / "none", fails=True)
    assert "damaged" in cli("wsd", "evaluate", write(corpus, b"x"), fails=True)
    assert "no such file" in cli("wsd", "convert", tmp_path / "none", corpus, fails=True)
    assert corpus.read_bytes() == b"x"
