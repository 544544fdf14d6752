"""Running a Hugging Face encoder economically. Needs the `transformers` extra."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import minibatch_by_padded_size
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import torch2xp, xp2torch
from thinc.types import ArgsKwargs
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers.modeling_outputs import BaseModelOutput

from ..windows import Window, piece_limit, windows
from .pooling import mean_over_overlaps
from .precision import autocast
from .shims import SteadyShim

# Padded characters in a call. A CPU predicts fastest on what fits its caches.
SMALL_CALL, LARGE_CALL = 4_000, 100_000
# Not cuDNN's, which plans anew for each shape of batch.
ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class EncoderShim(SteadyShim, HFShim):
    """Trains in bf16, with the embeddings and the lowest layers frozen. Predicts in fp32."""

    def __init__(self, encoder: Any, frozen_layers: int | None, dropout: float) -> None:
        super().__init__(encoder)
        self.frozen_layers, self.dropout = frozen_layers, dropout

    def read(
        self, docs: Sequence[Doc], max_bytes: int, is_train: bool
    ) -> tuple[list[Any], Callable[..., Any]]:
        """Each token's mean word piece, and the backward pass. Tokens in no window get zeros."""
        firsts = np.cumsum([0, *map(len, docs)]).tolist()
        placed = [
            (first, window)
            for first, doc in zip(firsts, docs, strict=False)
            for window in windows(doc, max_bytes)
        ]
        vectors = torch.zeros(firsts[-1], self._model.config.hidden_size, device=self.device)
        limit = self._call_size(is_train)
        for group in minibatch_by_padded_size(
            placed, limit, buffer=len(placed), get_length=lambda pair: len(pair[1].text)
        ):
            places = [np.arange(w.tokens.start, w.tokens.stop) + first for first, w in group]
            vectors[np.concatenate(places)] = self._encode([w for _, w in group], is_train)

        def backprop(gradients: list[Any]) -> list[Doc]:
            vectors.backward(torch.cat([xp2torch(gradient) for gradient in gradients]))
            return []

        array = torch2xp(vectors.detach())
        return [array[start:end] for start, end in pairwise(firsts)], backprop

    def _call_size(self, is_train: bool) -> int:
        return SMALL_CALL if self.device.type == "cpu" and not is_train else LARGE_CALL

    def _encode(self, group: Sequence[Window], is_train: bool) -> torch.Tensor:
        tokenizer = self._hfmodel.tokenizer
        pieces = tokenizer(
            [window.text for window in group],
            padding=True,
            truncation=True,
            max_length=piece_limit(tokenizer),
            return_offsets_mapping=True,
        )
        inputs = {
            name: torch.from_numpy(np.array(rows)).to(self.device) for name, rows in pieces.items()
        }
        piece_spans = inputs.pop("offset_mapping")
        lengths = np.array([len(window.spans) for window in group])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        token_spans = np.zeros((*is_token.shape, 2), dtype=np.int64)
        token_spans[is_token] = np.concatenate([window.spans for window in group])
        with sdpa_kernel(ATTENTION) if self.device.type == "cuda" else nullcontext():
            states = self(ArgsKwargs((), inputs), is_train)[0].last_hidden_state
        tokens = mean_over_overlaps(
            torch.from_numpy(token_spans).to(self.device), piece_spans, states
        )
        return tokens.flatten(0, 1)[np.flatnonzero(is_token)].float()

    def predict(self, inputs: ArgsKwargs) -> Any:
        # With a tokenizer that gives no offsets, a long Doc arrives as thousands of windows.
        count = 1 + self._call_size(is_train=False) // inputs.kwargs["input_ids"].shape[1]
        parts = zip(*(x.split(count) for x in inputs.kwargs.values()), strict=True)
        states = [
            SteadyShim.predict(self, ArgsKwargs((), dict(zip(inputs.kwargs, part, strict=True))))[0]
            for part in parts
        ]
        return BaseModelOutput(last_hidden_state=torch.cat(states).float())

    def begin_update(self, inputs: ArgsKwargs) -> Any:
        for name, module in self._model.named_modules():
            if isinstance(module, torch.nn.Dropout):
                # Dropping attention weights is slow on a CPU, and gains nothing.
                in_attention = name.endswith(("self.dropout", "attn.dropout", "attention.dropout"))
                module.p = 0.0 if in_attention else self.dropout
        if self.device.type == "cpu" and self._model.config._attn_implementation != "eager":
            self._model.set_attn_implementation("eager")  # The fused backward pass is slower.
        if self.frozen_layers is not None:
            self._freeze(self.frozen_layers)
        with autocast(self.device):
            # Or else the base class turns autocast off again on a GPU.
            self._mixed_precision = torch.is_autocast_enabled("cuda")
            output, backprop = super().begin_update(inputs)
        return BaseModelOutput(last_hidden_state=output.last_hidden_state.float()), backprop

    def _freeze(self, n_layers: int) -> None:
        stacks = (m for m in self._model.modules() if isinstance(m, torch.nn.ModuleList))
        layers = next(stacks, torch.nn.ModuleList([self._model]))
        self._model.requires_grad_(False)
        layers[min(n_layers, len(layers) - 1) :].requires_grad_(True)
