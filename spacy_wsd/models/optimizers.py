"""PyTorch's optimizers behind Thinc's interface."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import torch
from thinc.api import Optimizer, xp2torch

Rate = float | Iterable[float]


class TorchOptimizer(Optimizer):
    """Updates Thinc's arrays in place, and can keep moving averages of them."""

    def __init__(self, build: Callable[..., Any], learn_rate: Rate, use_averages: bool) -> None:
        super().__init__(learn_rate, use_averages=use_averages)  # type: ignore[arg-type]
        self._build = build
        self._optimizers: dict[Any, torch.optim.Optimizer] = {}

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        tensor = xp2torch(weights)
        if key not in self._optimizers:
            self._optimizers[key] = self._build([tensor])
        group = self._optimizers[key].param_groups[0]
        group["lr"] = self.learn_rate * lr_scale
        group["params"][0].data = tensor
        group["params"][0].grad = xp2torch(gradient)
        self._optimizers[key].step()
        gradient.fill(0)
        self.nr_update[key] += 1
        if self.averages is not None:
            if key not in self.averages:
                self.averages[key] = weights.copy()
            # Thinc's rule: about the last tenth of training, however long that is.
            xp2torch(self.averages[key]).lerp_(tensor, 9 / (9 + self.nr_update[key]))
        return weights, gradient


def create_rmsprop(
    learn_rate: Rate = 0.001, decay: float = 0.9, eps: float = 1e-7, use_averages: bool = False
) -> Optimizer:
    build = partial(torch.optim.RMSprop, alpha=decay, eps=eps)
    return TorchOptimizer(build, learn_rate, use_averages)


def create_adamw(
    learn_rate: Rate = 0.001, weight_decay: float = 0.0, use_averages: bool = False
) -> Optimizer:
    """One fused pass over each tensor, where Thinc's Adam makes several."""
    build = partial(torch.optim.AdamW, weight_decay=weight_decay, fused=True)
    return TorchOptimizer(build, learn_rate, use_averages)
