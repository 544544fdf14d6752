"""Thinc's bridge to PyTorch, with the parts that do nothing or are not thread-safe mended."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import torch
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device, torch2xp, xp2torch
from thinc.types import ArgsKwargs, FloatsXd

from ..files import pack, reading_saved, unpack
from .candidates import Candidates, Floats, Ints
from .optimizers import TorchOptimizer

TARGETS_PER_CALL = 256


class SteadyShim(PyTorchShim):
    # How much faster this module learns than the optimizer's own rate.
    rate_factor = 1.0

    def predict(self, inputs: ArgsKwargs) -> Any:
        # The base class switches back to training, so another thread would run with dropout.
        if self._model.training:
            self._model.eval()
        with torch.no_grad():
            return self._model(*inputs.args, **inputs.kwargs)

    def finish_update(self, optimizer: Optimizer) -> None:
        tensors = {(self.id, name): weights for name, weights in self._model.named_parameters()}
        if isinstance(optimizer, TorchOptimizer):
            optimizer.update(tensors, self.rate_factor)
        else:
            # The base class wraps each tensor once more at every step, and never frees that.
            for key, weights in tensors.items():
                if weights.grad is not None:
                    array, gradient = (
                        cast(FloatsXd, torch2xp(x)) for x in (weights.data, weights.grad)
                    )
                    updated, _ = optimizer(key, array, gradient, lr_scale=self.rate_factor)
                    if updated is not array:
                        weights.data.copy_(xp2torch(updated))
        self._model.zero_grad()

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Use an optimizer's moving averages, which the base class seeks under other keys."""
        originals = []
        for name, weights in self._model.named_parameters() if self._model else ():
            if (self.id, name) in params:
                originals.append((weights, weights.data))
                weights.data = xp2torch(params[self.id, name], device=weights.device)
        try:
            yield
        finally:
            for weights, data in originals:
                weights.data = data


class ModuleShim(SteadyShim):
    """Holds a module whose sizes come from the training data, and saves them with its weights."""

    def __init__(self, build: Callable[..., torch.nn.Module], rate_factor: float = 1.0) -> None:
        super().__init__(None)
        self._build = build
        self.rate_factor = rate_factor

    @property
    def module(self) -> Any:
        return self._model

    @contextmanager
    def create(self, **sizes: int) -> Iterator[Any]:
        """Yield a new module to fill in on the CPU, and then move it to Thinc's device."""
        module = self._build(**sizes)
        with torch.no_grad():
            yield module
        self.cfg, self._model = sizes, module.to(get_torch_default_device())

    def run(
        self, arrays: Sequence[Any], is_train: bool, *, backprop_input: bool = False
    ) -> tuple[Any, Callable[..., Any]]:
        """Call the module on arrays. The backward pass can give the first array's gradient."""
        tensors = tuple(xp2torch(array, device=self.device) for array in arrays)
        first = tensors[0].requires_grad_(is_train and backprop_input)
        output, backprop = self(ArgsKwargs(tensors, {}), is_train)

        def backward(gradient: Any) -> Any:
            grad_tensors = [xp2torch(gradient, device=self.device)]
            backprop(ArgsKwargs((output,), {"grad_tensors": grad_tensors}))
            return None if first.grad is None else torch2xp(first.grad)

        return output.detach().float().cpu().numpy(), backward

    def run_on_contexts(
        self, batch: Candidates, places: Ints, words: Sequence[Any], is_train: bool, *answers: Any
    ) -> tuple[Floats, Callable[..., Any]]:
        """Call module(*words, places, owners, rows). Only training sees `answers`."""
        if is_train:
            return self.run([*words, places, batch.owners, batch.rows, *answers], True)
        outputs = []
        for targets, candidates in batch.parts(TARGETS_PER_CALL):
            used = np.zeros(len(words[0]), dtype=bool)
            used[places[targets]] = True
            part = [*(array[used] for array in words), (used.cumsum() - 1)[places[targets]]]
            owners = batch.owners[candidates] - targets.start
            outputs.append(self.run([*part, owners, batch.rows[candidates]], False)[0])
        return np.concatenate(outputs), lambda gradient: None

    def to_bytes(self) -> bytes:
        state = self._model.state_dict() if self._model else {}
        return pack({"sizes": self.cfg, "weights": {k: v.cpu().numpy() for k, v in state.items()}})

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        saved = unpack(bytes_data, "the component's model")
        if saved["weights"]:
            with reading_saved("the component's model, or the config that describes it"):
                weights = {name: torch.tensor(array) for name, array in saved["weights"].items()}
                with self.create(**saved["sizes"]) as module:
                    module.load_state_dict(weights)
        return self
