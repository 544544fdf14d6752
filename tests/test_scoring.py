import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.annotations import Mention
from spacy_wsd.scoring import Answer, calibration_error, coarsen, confusions, prf


def answer(gold, senses, confidence=None):
    return Answer(Mention(0, 1, "w", labels=tuple(gold)), senses, confidence)


tags = st.sampled_from("abcd")
answers = st.lists(
    st.builds(answer, st.sets(tags, min_size=1), st.dictionaries(tags, st.floats(0.1, 9)))
)


def test_the_official_rules():
    listed = [
        answer("ab", {"b": 1}),
        answer("a", {"a": 1, "c": 1}),
        answer("a", {"a": 3, "c": 1}),
        answer("U", {"a": 1}),
        answer("a", {}),
    ]
    scores = prf(listed)
    assert (scores["p"], scores["r"], scores["f"]) == pytest.approx((2.25 / 4, 2.25 / 5, 0.5))
    assert confusions(listed) == {("w", "U", "a"): 1}


def test_satellite_keys():
    assert answer(["next%3:00:00:succeeding(a):00"], {"next%5:00:00:succeeding:00": 1}).credit == 1


def test_calibration_error():
    listed = [answer("a", {"a": 1}, 0.95), answer("a", {"b": 1}, 0.95), answer("a", {"a": 1}, 0.6)]
    assert calibration_error(listed) == pytest.approx((0.9 + 0.4) / 3)


@given(answers)
def test_properties(listed):
    scores = prf(listed)
    assert 0 <= scores["r"] <= scores["f"] + 1e-9 <= scores["p"] + 2e-9 <= 1 + 3e-9
    assert prf(listed[::-1]) == pytest.approx(scores)
    assert prf([coarsen(a, {"a": "b"}) for a in listed])["correct"] >= scores["correct"] - 1e-9
