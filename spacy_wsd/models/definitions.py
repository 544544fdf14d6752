"""Sentence embeddings of definitions, from which sense vectors are built."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..files import replacing
from ..inventory.core import Inventory
from .precision import autocast

DEFINITION_PIECES = 40
BATCH_SIZE = 128


def describe_concepts(inventory: Inventory) -> list[str]:
    """ "synonyms: definition; example" for each concept."""
    competing = {row for rows in inventory.words.values() if len(rows) > 1 for row in rows}
    texts = []
    for concept in range(inventory.n_concepts):
        rows = inventory.members(concept)
        gloss = inventory.gloss(rows[0])
        names = dict.fromkeys([*(inventory.lemmas[row] for row in rows), *gloss.synonyms])
        if competing.isdisjoint(rows):
            # Half of WordNet never competes with another sense, so a name is enough.
            texts.append(inventory.lemmas[rows[0]])
        else:
            meaning = gloss.definition or " ".join(gloss.seeds) or inventory.ids[rows[0]]
            texts.append(f"{', '.join(names)}: {'; '.join([meaning, *gloss.examples[:1]])}")
    return texts


def embed(texts: list[str], encoder_name: str, cache: Path | None) -> NDArray[np.float16]:
    """Unit-length mean-pooled embeddings. A `cache` folder keeps them between runs."""
    digest = hashlib.sha1("\n".join([encoder_name, *texts]).encode()).hexdigest()
    cached = cache / f"{digest}.npy" if cache else None
    if cached and cached.exists():
        return np.asarray(np.load(cached))
    vectors = _encode(texts, encoder_name)
    if cached:
        with replacing(cached) as draft, draft.open("wb") as file:
            np.save(file, vectors)
    return vectors


@torch.inference_mode()
def _encode(texts: list[str], encoder_name: str) -> NDArray[np.float16]:
    from thinc.api import get_torch_default_device
    from transformers import AutoModel, AutoTokenizer

    device = get_torch_default_device()
    tokenizer = AutoTokenizer.from_pretrained(encoder_name)
    encoder = AutoModel.from_pretrained(encoder_name).to(device).eval().requires_grad_(False)
    pieces = tokenizer(texts, truncation=True, max_length=DEFINITION_PIECES)["input_ids"]
    order = np.argsort([len(ids) for ids in pieces], kind="stable")
    vectors = np.zeros((len(texts), encoder.config.hidden_size), dtype=np.float16)
    starts = range(0, len(texts), BATCH_SIZE)
    for start in tqdm(starts, desc="Reading definitions", leave=False, disable=None):
        rows = order[start : start + BATCH_SIZE]
        batch = tokenizer.pad({"input_ids": [pieces[i] for i in rows]}, return_tensors="pt")
        with autocast(device):
            states = encoder(**batch.to(device)).last_hidden_state
        pooled = (states.float() * batch["attention_mask"][..., None]).sum(1)
        vectors[rows] = torch.nn.functional.normalize(pooled).cpu().numpy()
    return vectors
