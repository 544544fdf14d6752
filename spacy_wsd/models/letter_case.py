import numpy as np
from spacy.attrs import IS_ALPHA, IS_LOWER, IS_TITLE, IS_UPPER, ORTH
from spacy.strings import get_string_id
from spacy.tokens import Doc

from .candidates import Ints

LOWER_CASE, UNINFORMATIVE, CAPITALISED, CAPITALS = range(4)
_COMMA = get_string_id(",")


def letter_cases(doc: Doc) -> Ints:
    """What each token's case says. A capital says nothing where any word would have one."""
    if not len(doc):
        return np.zeros(0, dtype=np.int64)
    columns = doc.to_array([IS_ALPHA, IS_LOWER, IS_TITLE, IS_UPPER, ORTH]).T
    alpha, lower, title, upper = columns[:4].astype(bool)
    mid_sentence = np.append(False, (alpha | lower | (columns[4] == _COMMA))[:-1])
    shouting = upper & ~title
    shouting &= np.append(False, upper[:-1]) | np.append(upper[1:], False) | (not lower.any())
    cases = np.where(title, np.where(mid_sentence, CAPITALISED, UNINFORMATIVE), LOWER_CASE)
    return np.where(upper & ~title, np.where(shouting, UNINFORMATIVE, CAPITALS), cases)
