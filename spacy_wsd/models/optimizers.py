"""PyTorch's optimizers behind Thinc's interface."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

import torch
from thinc.api import Optimizer, torch2xp, xp2torch

Rate = float | Iterable[float]


class TorchOptimizer(Optimizer):
    """Updates Thinc's arrays in place, and can keep moving averages of them."""

    def __init__(self, build: Callable[..., Any], learn_rate: Rate, use_averages: bool) -> None:
        super().__init__(learn_rate, use_averages=use_averages)  # type: ignore[arg-type]
        self._build = build
        self._optimizers: dict[Any, torch.optim.Optimizer] = {}
        self._tensors: dict[Any, torch.Tensor] = {}

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        data = xp2torch(weights)
        # PyTorch keeps an optimizer's state by tensor, so a key always gets the same one.
        tensor = self._tensors.setdefault(key, data)
        tensor.data = data
        tensor.grad = xp2torch(gradient)
        self.update({key: tensor}, lr_scale)
        gradient.fill(0)
        return weights, gradient

    def update(self, tensors: dict[Any, torch.Tensor], lr_scale: float) -> None:
        """One step for all those of a module's tensors that have a gradient."""
        keys = tuple(tensors)
        if keys not in self._optimizers:
            self._optimizers[keys] = self._build(list(tensors.values()))
        self._optimizers[keys].param_groups[0].update(
            lr=self.learn_rate * lr_scale, params=list(tensors.values())
        )
        self._optimizers[keys].step()
        for key, tensor in tensors.items():
            if tensor.grad is not None:
                self.nr_update[key] += 1
                if self.averages is not None:
                    if key not in self.averages:
                        self.averages[key] = cast(Any, torch2xp(tensor.detach().clone()))
                    # Thinc's rule: about the last tenth of training, however long that is.
                    xp2torch(self.averages[key]).lerp_(tensor.data, 9 / (9 + self.nr_update[key]))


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
