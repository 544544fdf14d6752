"""Running a Hugging Face encoder economically. Needs the `transformers` extra."""

from typing import Any

import torch
from spacy_transformers.layers.hf_shim import HFShim
from thinc.types import ArgsKwargs
from transformers.modeling_outputs import BaseModelOutput

from .precision import autocast
from .shims import SteadyShim

PIECES_PER_CALL = 2048


class EncoderShim(SteadyShim, HFShim):
    """Trains in bf16, with the embeddings and the lowest layers frozen. Predicts in fp32."""

    def __init__(self, encoder: Any, frozen_layers: int | None, dropout: float) -> None:
        super().__init__(encoder)
        self.frozen_layers, self.dropout = frozen_layers, dropout

    def predict(self, inputs: ArgsKwargs) -> Any:
        # A long Doc arrives as thousands of windows.
        windows = 1 + PIECES_PER_CALL // inputs.kwargs["input_ids"].shape[1]
        parts = zip(*(x.split(windows) for x in inputs.kwargs.values()), strict=True)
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
            output, backprop = super().begin_update(inputs)
        return BaseModelOutput(last_hidden_state=output.last_hidden_state.float()), backprop

    def _freeze(self, n_layers: int) -> None:
        stacks = (m for m in self._model.modules() if isinstance(m, torch.nn.ModuleList))
        layers = next(stacks, torch.nn.ModuleList([self._model]))
        self._model.requires_grad_(False)
        layers[min(n_layers, len(layers) - 1) :].requires_grad_(True)
