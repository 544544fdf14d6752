"""A teacher's whole opinion of a Doc, "no sense" included, kept for a student to learn."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import WSDError
from ..inventory import Inventory
from ..targets import Target
from ..windows import token_spans

TEACHER_KEY = "wsd_teacher"


def write_teacher(
    doc: Doc,
    tagged: Doc,
    targets: Sequence[Target],
    probs: NDArray[np.float32],
    inventory: Inventory,
) -> None:
    """tagged: the Doc with the same text that the targets were found in."""
    edges = np.array([(t.start, t.end - 1) for t in targets], np.int64).reshape(-1, 2)
    doc.user_data[TEACHER_KEY] = {
        "inventory": inventory.fingerprint,
        "offsets": token_spans(tagged)[edges, (0, 1)].astype(np.int32),
        "sizes": np.array([len(target.rows) for target in targets], np.int32),
        "rows": np.array([row for target in targets for row in target.rows], np.int32),
        "probs": probs.astype(np.float16),
    }


def copy_teacher(source: Doc, piece: Doc, start: int, end: int) -> None:
    """Keep what the teacher said between two character offsets, which `piece` spans."""
    if saved := source.user_data.get(TEACHER_KEY):
        kept = (saved["offsets"][:, 0] >= start) & (saved["offsets"][:, 1] <= end)
        candidates = kept.repeat(saved["sizes"])
        piece.user_data[TEACHER_KEY] = saved | {
            "offsets": saved["offsets"][kept] - start,
            "sizes": saved["sizes"][kept],
            "rows": saved["rows"][candidates],
            "probs": saved["probs"][candidates],
        }


def teacher_abstains(doc: Doc) -> bool:
    """Whether "no sense" was among a teacher's choices."""
    return TEACHER_KEY in doc.user_data and bool((doc.user_data[TEACHER_KEY]["rows"] < 0).any())


def read_teacher(
    doc: Doc, predicted: Doc, inventory: Inventory
) -> tuple[list[Target], NDArray[np.float32]]:
    """The targets that fit the tokens of `predicted`, and their candidates' probabilities."""
    if not (saved := doc.user_data.get(TEACHER_KEY)):
        return [], np.zeros(0, np.float32)
    if saved["inventory"] != inventory.fingerprint:
        raise WSDError("The corpus was taught with other senses. Give the teacher's paths.senses.")
    spans, offsets, sizes = token_spans(predicted), saved["offsets"], saved["sizes"]
    edges = np.stack([spans[:-1, i].searchsorted(offsets[:, i]) for i in (0, 1)], axis=1)
    kept = (spans[edges, (0, 1)] == offsets).all(1) & (sizes > 1)
    candidates = kept.repeat(sizes)
    rows = tuple(saved["rows"][candidates].tolist())
    bounds = pairwise(accumulate(sizes[kept].tolist(), initial=0))
    targets = [
        Target(first, last + 1, rows[a:b])
        for (first, last), (a, b) in zip(edges[kept].tolist(), bounds, strict=True)
    ]
    return targets, saved["probs"][candidates].astype(np.float32)
