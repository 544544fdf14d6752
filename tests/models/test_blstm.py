import numpy as np
import pytest
import spacy
import torch
from support import DEMO, examples_from, senses, train

from spacy_wsd import WSDError
from spacy_wsd.models.blstm import CosineBLSTM
from spacy_wsd.models.candidates import Candidates
from spacy_wsd.models.contexts import read_contexts
from spacy_wsd.models.optimizers import create_adamw, create_rmsprop
from spacy_wsd.pipeline.trainable import LOSSES
from spacy_wsd.targets import Target

PAPER = {"@architectures": "spacy_wsd.CosineBLSTM.v1"}


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm(module, inputs):
    w_input, w_state, b_input, b_state = (p.detach().numpy() for p in module.parameters())
    h = c = np.zeros(module.hidden_size)
    for x in inputs:
        i, f, g, o = np.split(w_input[:, 0] * x + w_state @ h + b_input + b_state, 4)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        h = sigmoid(o) * np.tanh(c)
    return h


def with_vectors():
    nlp, random = spacy.blank("en"), np.random.default_rng(0)
    for word in ["river", "stream", "money", "loan", "power", "workers", "soil", "building"]:
        nlp.vocab.set_vector(word, random.normal(size=8).astype("float32"))
    return nlp


def test_the_papers_equations():
    torch.manual_seed(0)
    dropouts = dict.fromkeys(
        ["embedding_dropout", "lstm_dropout", "hidden_dropout", "word_dropout"], 0.3
    )
    sizes = {"n_words": 4, "n_senses": 3, "embedding_width": 5, "context": 2, "hidden_width": 6}
    network = CosineBLSTM(reading="inward", dropword=False, **sizes, **dropouts).eval()
    contexts, owners, examined = [[3, 4, 5, 6], [6, 3, 3, 5]], [0, 0, 1], [0, 2, 1]
    words, sense_table = (
        network.words.weight.detach().numpy(),
        network.senses.weight.detach().numpy(),
    )
    w_h, b_h, w_out, b_out = (p.detach().numpy() for p in network.classifier.parameters())
    expected = []
    for owner, sense in zip(owners, examined, strict=True):
        x, s = words[contexts[owner]], sense_table[sense]
        cosines = x @ s / np.linalg.norm(x, axis=1) / np.linalg.norm(s)
        left, right = network.reader.sides
        merged = np.concatenate([lstm(left, cosines[:2]), lstm(right, cosines[:1:-1])])
        expected.append((w_out @ np.maximum(0, w_h @ merged + b_h) + b_out)[0])
    scores = network(torch.arange(7), *map(torch.tensor, (contexts, owners, examined)))
    assert scores.tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", LOSSES)
def test_loss_gradients(name):
    targets = [[Target(0, 1, (0, 1, 2)), Target(0, 1, (0, 1))]]
    batch = Candidates(None, [], targets, np.array([0.5, 0.5, 0, 0, 1]))
    scores = np.array([0.3, -1.0, 2.0, 0.1, 0.4])
    loss, gradient = LOSSES[name](batch, scores)
    numeric = [(LOSSES[name](batch, scores + step)[0] - loss) / 1e-6 for step in 1e-6 * np.eye(5)]
    assert gradient.tolist() == pytest.approx(numeric, abs=1e-5)


def test_rmsprop():
    optimizer, weights, square = create_rmsprop(0.1, decay=0.9), np.ones(1, "float32"), 0
    expected = 1
    for gradient in (2.0, -1.0, 0.5):
        square = 0.9 * square + 0.1 * gradient**2
        expected -= 0.1 * gradient / square**0.5
        optimizer((0, "w"), weights, np.array([gradient], "float32"))
    assert weights[0] == pytest.approx(expected, abs=1e-5)


def test_moving_averages_are_used_and_put_back():
    nlp, optimizer = train("wsd_blstm", steps=0), create_adamw(0.05, use_averages=True)
    for _ in range(5):
        nlp.update(examples_from(nlp), sgd=optimizer)
    latest = nlp("A bank.")[1]._.sense_probs
    with nlp.use_params(optimizer.averages):
        assert nlp("A bank.")[1]._.sense_probs != latest
    assert nlp("A bank.")[1]._.sense_probs == latest


def test_contexts_stop_at_the_doc_and_pass_over_numbers():
    nlp = spacy.blank("en")
    docs = [nlp("far away"), nlp("In 1990 ,\nBank of one"), nlp("next")]
    batch = Candidates(None, docs, [[], [Target(4, 5, (0,))], []])
    hashes, _, places = read_contexts(batch, 3, plain_words=True)
    words = [nlp.vocab.strings[int(h)] for h in hashes[places[0]]]
    assert words == ["", "", "in", "bank", "of", "one", ""]


@pytest.mark.parametrize(
    "change",
    [
        {"reading": "outward"},
        {"reading": "shuffled"},
        {"reading": "dense"},
        {"pretrained": False},
        {"word_dropout": 0.0},
        {"context": 25},
        {"dropword": True},
        {"sense_init": "definitions"},
        {"sense_init": "contexts"},
    ],
    ids=str,
)
def test_each_ablation_changes_the_network(change):
    def probabilities(model):
        nlp = train(
            "wsd_blstm", {"model": model}, nlp=with_vectors(), senses=DEMO / "senses.yml", steps=3
        )
        return nlp("We sat by the river bank with money for a loan.")[5]._.sense_probs

    assert probabilities(PAPER | change) != probabilities(PAPER)


def test_calibration_changes_confidence_and_no_winner():
    nlp = train("wsd_blstm", steps=2)
    dev = examples_from(nlp, DEMO / "dev.jsonl")
    before = [nlp(example.text) for example in dev]
    nlp.get_pipe("wsd_blstm").calibrate(dev)
    after = [nlp(example.text) for example in dev]
    assert list(map(senses, before)) == list(map(senses, after))
    assert before[0].user_data != after[0].user_data


def test_missing_vectors_are_an_error():
    nlp = spacy.blank("en")
    with pytest.warns(UserWarning, match="W113"):
        nlp.add_pipe("wsd_blstm", source=train("wsd_blstm", nlp=with_vectors(), steps=1))
    with pytest.raises(WSDError, match="8-wide word vectors"):
        nlp("A bank.")


def test_a_bad_setting_names_its_range():
    with pytest.raises(WSDError, match="dropout is 2.0. It must be from 0"):
        spacy.blank("en").add_pipe("wsd_blstm", config={"model": {"dropout": 2.0}})
