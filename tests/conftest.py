import os
import re
from functools import cache

import pytest
import spacy
import torch
import wn
from hypothesis import settings
from support import DATA, DEMO, train, transformer_config

from spacy_wsd.pipeline.exporting import export_pipeline

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def wordnets(tmp_path_factory):
    """Miniature wordnets, in a database of the tests' own."""
    folder = tmp_path_factory.mktemp("wn")
    os.environ["WN_DATA_DIR"] = str(folder)
    wn.config.data_directory = folder
    wn.config.allow_multithreading = True
    wn.add(DATA / "wordnets.xml", progress_handler=None)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A real BERT, tiny and untrained, so that no test downloads anything."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = set(re.findall(r"[a-z]+|\S", (DEMO / "train.jsonl").read_text().lower()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *sorted(words)]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocab, model_max_length=512).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(vocab), num_hidden_layers=1, initializer_range=0.2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(encoder, tmp_path_factory):
    """A function from a factory's name to the folder of a pipeline trained on the demo."""

    @cache
    def folder_of(name):
        senses = DEMO / "senses.yml"
        if name == "wsd":
            nlp, _ = export_pipeline(spacy.load(folder_of("wsd_transformer")))
        elif name == "wsd_transformer":
            nlp = train(name, transformer_config(encoder), senses=senses, steps=100)
        elif name == "paper":
            model = {"@architectures": "spacy_wsd.CosineBLSTM.v1", "embedding_width": 16}
            nlp = train("wsd_blstm", {"model": model, "loss": "mse"}, senses=senses, steps=100)
        else:
            nlp = train(name, senses=senses)
        folder = tmp_path_factory.mktemp(name)
        nlp.to_disk(folder)
        return folder

    return folder_of


@pytest.fixture(scope="session")
def built_in():
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd")
    return nlp
