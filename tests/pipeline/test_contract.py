"""What every component promises. A new factory joins COMPONENTS."""

import json
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin, Span
from support import (
    DEMO,
    ROOT,
    TEXTS,
    cli,
    examples_from,
    python,
    results,
    senses,
    train,
    transformer_config,
    write,
)

import spacy_wsd
from spacy_wsd import WSDError
from spacy_wsd.annotations import Mention
from spacy_wsd.corpus.passages import Passage
from spacy_wsd.files import pack

TRAINABLE = ["wsd_blstm", "wsd_yarowsky", "wsd_transformer"]
COMPONENTS = [*TRAINABLE, "paper", "wsd"]

FRESH_PROCESS = """
import json, multiprocessing, sys
import spacy, torch

def tag(nlp, **options):
    docs = nlp.pipe(json.loads(sys.argv[1]), **options)
    return [[[t._.sense, round((t._.sense_probs or {}).get(t._.sense, 0), 3)] for t in d]
            for d in docs]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[2])
    torch.set_num_threads(2)
    answers = []
    for folder in sys.argv[3:]:
        nlp = spacy.load(folder)
        answers.append(tag(nlp))
        assert tag(spacy.load(folder)) == answers[-1]
        assert tag(nlp, n_process=2, batch_size=2) == answers[-1]
    print(json.dumps(answers))
"""


@pytest.fixture(params=COMPONENTS)
def folder(request, trained):
    return trained(request.param)


@pytest.fixture
def nlp(folder):
    return spacy.load(folder)


@pytest.fixture(params=TRAINABLE)
def trainer(request, encoder):
    config = transformer_config(encoder) if request.param == "wsd_transformer" else {}
    return lambda **settings: train(request.param, config, **settings)


def test_fits_its_training_data(nlp):
    assert nlp.evaluate(examples_from(nlp))["wsd_f"] >= 0.95


def test_values_are_plain_and_best_first(nlp):
    doc = nlp("Banks lend MONEY, and PLANTS grow.")
    assert [token.text for token in doc if token._.sense] == ["Banks", "PLANTS"]
    probs = doc[0]._.sense_probs
    assert set(probs) == {"finance", "river"}
    assert next(iter(probs)) == doc[0]._.sense
    assert {type(prob) for prob in probs.values()} == {float}
    assert list(probs.values()) == sorted(probs.values(), reverse=True)
    assert sum(probs.values()) == pytest.approx(1)
    assert doc[1]._.sense_probs is None


@pytest.mark.parametrize("text", ["", " ", "\n" * 2000, "😀🎉"])
def test_text_without_words(nlp, text):
    assert not any(senses(nlp(text)))


def test_no_token_is_lost_in_long_text(nlp):
    text = "x" * 5000 + " " + "a,b," * 400 + " " + "the plant and " * 700 + "the river bank"
    doc = nlp(text)
    assert all(token._.sense for token in doc if token.text in ("plant", "bank"))


def test_fresh_processes_agree_under_fork_spawn_and_hash_seeds(trained, tmp_path):
    script, folders = write(tmp_path / "fresh.py", FRESH_PROCESS), list(map(trained, COMPONENTS))
    outputs = [
        python(
            script, json.dumps(TEXTS), method, *folders, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for method, seed in [("fork", "1"), ("spawn", "2")]
    ]
    assert outputs[0] == outputs[1]
    for folder, docs in zip(folders, json.loads(outputs[0]), strict=True):
        expected = [senses(doc) for doc in spacy.load(folder).pipe(TEXTS)]
        assert [[sense for sense, _ in doc] for doc in docs] == expected


def test_alone_in_a_batch_or_on_threads(nlp):
    alone = [results(nlp(text)) for text in TEXTS]
    assert [results(doc) for doc in nlp.pipe(TEXTS)] == alone
    with ThreadPoolExecutor(2) as pool:
        assert [results(doc) for doc in pool.map(nlp, TEXTS * 20)] == alone * 20


def test_memory_zones(nlp):
    for _ in range(2):
        with nlp.memory_zone():
            assert nlp("Zorblats love BANKS of mud")[2]._.sense


def test_senses_survive_serialising_a_doc(nlp):
    doc = nlp(TEXTS[2])
    doc_bin = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    names = ["sense", "sense_probs"]
    for copy in [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        next(DocBin().from_bytes(doc_bin).get_docs(nlp.vocab)),
        pickle.loads(pickle.dumps(doc)),
        Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=names)))),
    ]:
        assert results(copy) == results(doc)
    assert len(Doc.from_docs([doc, doc])._.senses) == 2 * len(doc._.senses)


def test_matcher(nlp):
    doc = nlp(TEXTS[0])
    matcher = Matcher(nlp.vocab)
    matcher.add("SENSE", [[{"_": {"sense": {"IN": [doc[2]._.sense]}}}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["plant"]


def test_merging_entities_leaves_senses_in_place(nlp):
    doc = nlp("New York City has a bank.")
    sense = doc[5]._.sense
    doc.ents = [Span(doc, 0, 3, "GPE")]
    doc = nlp.add_pipe("merge_entities")(doc)
    assert [(span.text, span.label_) for span in doc._.senses] == [("bank", sense)]


def test_saving_pickling_and_sourcing(nlp, folder):
    (name,) = nlp.pipe_names
    sourced = spacy.blank("en")
    sourced.add_pipe(name, source=nlp)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (sourced, from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert results(copy("Zany new PLANTS need water.")) == results(
            nlp("Zany new PLANTS need water.")
        )


def test_given_targets_are_answered_as_given(nlp):
    doc = nlp.make_doc("The plant and the factory stand by a bank.")
    doc.spans["wsd_targets"] = [doc[8:9], spacy_wsd.target(doc[4:5], lemma="plant", pos="NOUN")]
    doc = nlp(doc)
    assert [token.text for token in doc if token._.sense] == ["factory", "bank"]
    assert set(doc[4]._.sense_probs) == {"factory", "living"}


def test_settings_can_change_on_loading(folder, nlp):
    def load(**settings):
        return spacy.load(folder, config={"components": {nlp.pipe_names[0]: settings}})

    doubtful = load(threshold=1.0)("bank")[0]
    assert doubtful._.sense is None and doubtful._.sense_probs
    assert [span.text for span in load(words=["Plant"])(TEXTS[2])._.senses] == ["plants"]
    doc = nlp.make_doc(TEXTS[2])
    doc.spans["quote"] = [doc[:3]]
    assert [span.text for span in load(within="quote")(doc)._.senses] == ["Banks"]


def test_writes_only_its_own_targets(nlp):
    doc = nlp.make_doc(TEXTS[0])
    doc[4]._.sense = "earlier"
    assert nlp(doc)[4]._.sense == "earlier"


def test_two_inventories_in_one_process(nlp, built_in):
    ours, wordnet = nlp(TEXTS[4])[4], built_in(TEXTS[4])[4]
    assert ours._.sense_info.definition == nlp.pipeline[0][1].sense(ours._.sense).definition
    assert ours._.sense_info.synset is None
    assert wordnet._.sense_info.definition == "ground that rises from a river"


def test_damaged_and_newer_files_are_named(folder, nlp, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    for file in (tmp_path / nlp.pipe_names[0]).iterdir():
        data = file.read_bytes()
        file.unlink()
        with pytest.raises(WSDError, match=f"{file.name}: this is missing"):
            spacy.load(tmp_path)
        file.write_bytes(data[: 10 if file.suffix == ".tsv" else len(data) // 2])
        with pytest.raises(WSDError, match=file.name):
            spacy.load(tmp_path)
        file.write_bytes(data)
    write(tmp_path / nlp.pipe_names[0] / "contents", pack({"format": 99, "files": []}))
    with pytest.raises(WSDError, match="format 99.*Upgrade"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("factory", TRAINABLE)
def test_use_before_training(factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    with pytest.raises(WSDError, match="not trained.*spacy train.*source"):
        nlp("A bank.")
    with pytest.raises(WSDError, match="labelled example"):
        nlp.initialize()


def test_unknown_gold_is_counted(trainer, tmp_path, caplog):
    odd = '{"text": "A bank.", "spans": [{"start": 2, "end": 6, "label": "blood"}]}'
    source = write(tmp_path / "a.jsonl", (DEMO / "train.jsonl").read_text() + odd)
    trainer(source=source, senses=DEMO / "senses.yml", steps=1)
    assert "1 gold labels are not senses of their word and are not learned: blood" in caplog.text


def test_every_name_of_a_wordnet_sense_is_understood(trainer, caplog):
    names = ["bank%1:14:00::", "08420278-n", "depository_financial_institution.n.01"]
    passages = [Passage("bank loan", [Mention(0, 4, labels=(name,))]) for name in names]
    passages.append(Passage("huge", [Mention(0, 4, labels=("huge%3:00:01:large:00",))]))
    nlp = trainer(source=passages, senses="omw-en:2.0")
    assert "not senses" not in caplog.text
    assert nlp.evaluate(examples_from(nlp, passages))["wsd_f"] == 1


def test_another_language(trainer, tmp_path):
    file = write(tmp_path / "senses.yml", "banco:\n  1: entidad de dinero\n  2: asiento del parque")
    passages = [
        Passage("El banco cerró.", [Mention(3, 8, labels=("1",))]),
        Passage("Un banco del parque.", [Mention(3, 8, labels=("2",))]),
    ]
    nlp = trainer(source=passages, senses=file, nlp=spacy.blank("es"))
    assert senses(nlp("El banco cerró.")) == [None, "1", None, None]
    assert nlp("Los bancos")[1]._.sense


@pytest.mark.parametrize("name", ["blstm", "blstm_paper", "yarowsky", "transformer"])
def test_spacy_train(name, encoder, tmp_path):
    cli("wsd", "convert", DEMO / "train.jsonl", tmp_path / "t.spacy", "--dev", tmp_path / "d.spacy")
    overrides = {"paths.train": str(tmp_path / "t.spacy"), "paths.dev": str(tmp_path / "d.spacy")}
    overrides |= {"training.max_steps": 2, "training.eval_frequency": 2}
    overrides |= {"vars.encoder": str(encoder)} if name == "transformer" else {}
    spacy_train(ROOT / "configs" / f"{name}.cfg", tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp("The plants closed.")[1]._.sense in ("factory", "living")
    assert nlp.meta["performance"]["wsd_f"] is not None
