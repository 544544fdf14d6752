import torch
from torch import Tensor


def mean_over_overlaps(wholes: Tensor, parts: Tensor, vectors: Tensor) -> Tensor:
    """For each range in `wholes`, the mean vector of the `parts` that it overlaps, or zeros.

    (..., wholes, 2), (..., parts, 2), (..., parts, width) -> (..., wholes, width)
    """
    starts = torch.maximum(wholes[..., :, None, 0], parts[..., None, :, 0])
    overlaps = (starts < torch.minimum(wholes[..., :, None, 1], parts[..., None, :, 1])).float()
    return overlaps @ vectors / overlaps.sum(-1, keepdim=True).clamp(min=1)
