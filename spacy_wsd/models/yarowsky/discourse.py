"""Step 3c, one sense per discourse."""

import numpy as np
from numpy.typing import NDArray

UNLABELLED = -1
# Local evidence at these log odds, 100 to 1, stands against the rest of its document.
STRONG = 4.6


def follow_discourse(
    documents: NDArray[np.int64], labels: NDArray[np.int64], scores: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Give a document's sense to its unlabelled contexts, and to those that weakly disagree.

    The document's sense must outweigh all others together, and its lead is the new score.
    """
    labelled = labels != UNLABELLED
    if not labelled.any():
        return labels, scores
    documents = np.unique(documents, return_inverse=True)[1]
    votes = np.zeros((documents.max() + 1, labels.max() + 1))
    np.add.at(votes, (documents[labelled], labels[labelled]), scores[labelled])
    senses = votes.argmax(1)[documents]
    leads = (2 * votes.max(1) - votes.sum(1))[documents]
    follows = (leads > 0) & (scores < STRONG) & (labels != senses)
    return np.where(follows, senses, labels), np.where(follows, leads.clip(max=STRONG), scores)
