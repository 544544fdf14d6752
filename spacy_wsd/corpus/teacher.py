"""A teacher's whole opinion of a Doc, "no sense" included, kept for a student to learn."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import WSDError
from ..inventory import Inventory
from ..targets import Target

TEACHER_KEY = "wsd_teacher"


def write_teacher(
    doc: Doc,
    tagged: Doc,
    targets: Sequence[Target],
    probs: NDArray[np.float32],
    inventory: Inventory,
) -> None:
    """tagged: the Doc with the same text that the targets were found in."""
    spans = (tagged[target.start : target.end] for target in targets)
    doc.user_data[TEACHER_KEY] = {
        "inventory": inventory.fingerprint,
        "offsets": np.array([(s.start_char, s.end_char) for s in spans], np.int32).reshape(-1, 2),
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


def read_teacher(
    doc: Doc, predicted: Doc, inventory: Inventory
) -> Iterator[tuple[Target, list[float]]]:
    """Each target that fits the tokens of `predicted`, with its candidates' probabilities."""
    if not (saved := doc.user_data.get(TEACHER_KEY)):
        return
    if saved["inventory"] != inventory.fingerprint:
        raise WSDError("The corpus was taught with other senses. Give the teacher's paths.senses.")
    starts = {token.idx: token.i for token in predicted}
    ends = {token.idx + len(token): token.i + 1 for token in predicted}
    rows, probs, first = saved["rows"].tolist(), saved["probs"].tolist(), 0
    for (start, end), last in zip(
        saved["offsets"].tolist(), saved["sizes"].cumsum().tolist(), strict=True
    ):
        if start in starts and end in ends:
            yield Target(starts[start], ends[end], tuple(rows[first:last])), probs[first:last]
        first = last
