import numpy as np
import pytest
import spacy
from spacy.cli.train import train as spacy_train
from support import DEMO, ROOT, TEXTS, cli, examples_from, senses, train, transformer_config, write
from thinc.layers.chain import forward as chain_forward

from spacy_wsd import WSDError, errors, files
from spacy_wsd.annotations import Mention
from spacy_wsd.corpus.docs import make_doc, write_docs
from spacy_wsd.corpus.passages import Passage
from spacy_wsd.corpus.reader import create_reader
from spacy_wsd.corpus.teacher import read_teacher, write_teacher
from spacy_wsd.inventory import Entry, Inventory
from spacy_wsd.models.candidates import with_no_sense
from spacy_wsd.models.optimizers import create_adamw
from spacy_wsd.pipeline.exporting import export_pipeline
from spacy_wsd.pipeline.supervision import supervise
from spacy_wsd.targets import TargetFinder
from spacy_wsd.windows import windows


def test_the_export_agrees_with_pytorch(trained):
    source, exported = spacy.load(trained("wsd_transformer")), spacy.load(trained("wsd"))
    for text in [*TEXTS, "The plants' workers didn't go.\n\n" * 40]:
        for ours, theirs in zip(exported(text), source(text), strict=True):
            assert (ours._.sense_probs or {}) == pytest.approx(theirs._.sense_probs or {}, abs=0.1)


def test_token_vectors_are_those_of_spacy_transformers(trained):
    nlp = spacy.load(trained("wsd_transformer"))
    tok2vec = nlp.get_pipe("wsd_transformer").model.get_ref("tok2vec")
    texts = [*filter(None, TEXTS), "Naïve 😀 plants' workers didn't go. " * 40]
    docs = [nlp.make_doc(text) for text in texts]
    theirs, _ = chain_forward(tok2vec, docs, False)
    assert np.allclose(np.concatenate(tok2vec.predict(docs)), np.concatenate(theirs), atol=1e-4)


def test_the_limit_on_input_files_does_not_hold_for_weights(trained, monkeypatch):
    path = trained("wsd_transformer")
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    assert spacy.load(path)(TEXTS[0])[2]._.sense == "factory"


def test_wsd_runs_an_export_by_its_path(trained):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd", config={"export": str(trained("wsd"))})
    assert nlp(TEXTS[0])[2]._.sense == "factory"


def test_only_a_transformer_is_exported(trained, tmp_path):
    assert "Only wsd_transformer" in cli(
        "wsd", "export", trained("wsd_blstm"), tmp_path, fails=True
    )


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(WSDError, match=r"pip install .*\[transformers\]"):
        spacy.blank("en").add_pipe("wsd_transformer")


def test_complete_documents_teach_expressions_and_no_sense(encoder, tmp_path):
    file = write(tmp_path / "s.yml", "bank: {b: x, c: y}\nriver bank: {rb: z}\nthe: {article: w}")
    passages = [
        Passage("the river bank", [Mention(4, 14, labels=("rb",))], complete=True),
        Passage("the bank approved", [Mention(4, 8, labels=("b",))], complete=True),
    ]
    nlp = train("wsd_transformer", transformer_config(encoder), passages, senses=file)
    assert senses(nlp("the river bank")) == [None, "rb", "rb"]
    assert senses(nlp("the bank approved")) == [None, "b", None]


def test_through_a_listener(encoder):
    nlp = spacy.blank("en")
    spans = {"@span_getters": "spacy_wsd.windows.v1", "max_bytes": 480}
    nlp.add_pipe("transformer", config={"model": {"name": str(encoder), "get_spans": spans}})
    pooling = {"@layers": "reduce_mean.v1"}
    listener = {"@architectures": "spacy-transformers.TransformerListener.v1", "pooling": pooling}
    model = {"definition_encoder": str(encoder), "width": 16, "tok2vec": listener}
    nlp.add_pipe("wsd_transformer", config={"model": model})
    examples = examples_from(nlp) + examples_from(nlp, [Passage("No target.")])
    nlp.initialize(lambda: examples)
    optimizer = create_adamw(0.002)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    nlp.update(examples[-1:], sgd=optimizer)
    assert nlp.evaluate(examples)["wsd_f"] > 0.9
    assert senses(export_pipeline(nlp)[0](TEXTS[4])) == senses(nlp(TEXTS[4]))
    with nlp.select_pipes(disable="transformer"), pytest.raises(WSDError, match="did not run"):
        nlp(TEXTS[0])


def test_short_pieces_keep_what_the_teacher_said(trained, tmp_path):
    text = write(tmp_path / "a.txt", "The <b>plant</b> stands by the bank. " * 40)
    cli("wsd", "teach", trained("wsd"), text, "--remove", "<.*?>", "-o", tmp_path / "t.spacy")
    nlp = spacy.load(trained("wsd"))
    examples = list(create_reader(tmp_path / "t.spacy", short_share=1.0)(nlp))
    inventory = nlp.get_pipe("wsd").inventory
    words = [eg.x[t.start].text for eg in examples for t in read_teacher(eg.y, eg.x, inventory)[0]]
    assert max(len(eg.text) for eg in examples) <= 181 and words == ["plant", "bank"] * 40


def test_a_student_learns_from_a_teacher_alone(trained, tmp_path):
    cli("wsd", "teach", trained("wsd"), DEMO / "texts", "-o", tmp_path / "taught.spacy")
    nlp = spacy.blank("en")
    student = nlp.add_pipe("wsd_blstm")
    examples = list(create_reader(tmp_path / "taught.spacy")(nlp))
    student.initialize(lambda: examples, nlp=nlp, senses=DEMO / "senses.yml")
    for _ in range(20):
        nlp.update(examples, sgd=create_adamw(0.01))
    assert nlp.evaluate(examples_from(nlp))["wsd_f"] > 0.9
    assert nlp(TEXTS[0])[2]._.sense == "factory"


def test_a_student_reads_all_that_the_teacher_spoke_of(trained, tmp_path):
    nlp = spacy.load(trained("wsd"))
    passage = Passage("The plant stands by the bank. " * 40, [Mention(4, 9, labels=("factory",))])
    write_docs([make_doc(passage, nlp)], tmp_path / "gold.spacy")
    cli("wsd", "teach", trained("wsd"), tmp_path / "gold.spacy", "-o", tmp_path / "taught.spacy")
    (example,) = create_reader(tmp_path / "taught.spacy", max_bytes=480)(nlp)
    assert windows(example.x, 480)[-1].tokens.stop == len(example.x)


def test_gold_adds_to_a_teachers_opinion():
    nlp = spacy.blank("en")
    inventory = Inventory().extended([Entry("bank", "", "a"), Entry("bank", "", "b")])
    finder = TargetFinder(inventory, "en")
    (example,) = examples_from(nlp, [Passage("bank bank", [Mention(0, 4, labels=("b",))])])
    targets = [with_no_sense(target) for target in finder.find(example.x)]
    write_teacher(example.y, example.x, targets, np.array([0.5, 0.25, 0.25] * 2), inventory)
    batch = supervise([example], finder, abstains=True)
    assert batch.truths.tolist() == [0.5, 1.25, 0.25, 0.5, 0.25, 0.25]
    assert batch.rows[batch.right].tolist() == [1, 0]


def test_a_tokenizer_without_offsets(trained, monkeypatch):
    nlp, text = spacy.load(trained("wsd_transformer")), " ".join(TEXTS * 20)
    expected = senses(nlp(text))
    (encoder,) = (n for n in nlp.pipeline[0][1].model.walk() if n.name == "transformer")
    monkeypatch.setattr(type(encoder.tokenizer), "is_fast", False)
    assert senses(nlp(text)) == expected


def test_a_saved_model_trains_on_and_names_labels_that_it_lacks(trained, tmp_path, caplog):
    text = "The plant stands here."
    passages = [Passage(text, [Mention(4, 9, labels=(x,))]) for x in ("living", "spy")]
    write_docs((make_doc(p, spacy.blank("en")) for p in passages), tmp_path / "new.spacy")
    overrides = {f"paths.{name}": str(tmp_path / "new.spacy") for name in ("train", "dev")}
    overrides |= {"paths.source": str(trained("wsd_transformer")), "training.max_steps": 60}
    overrides["training.optimizer.learn_rate.initial_rate"] = 0.01
    spacy_train(ROOT / "configs/finetune.cfg", tmp_path / "out", overrides=overrides)
    assert spacy.load(tmp_path / "out/model-last")(text)[1]._.sense == "living"
    assert caplog.text.count("no sense 'spy' for 'plant'") == 1
