import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_wsd.inventory import Entry, Inventory
from spacy_wsd.targets import TargetFinder, longest_first
from spacy_wsd.windows import tile, windows

NLP = spacy.blank("en")
WORDS = "bank.n stop.v try.v big.a plant. café.n interest.n interest_rate.n give_up.v o'clock.r"
WORDS += " well-known.a attorney_general.n"
INVENTORY = Inventory().extended(Entry(*word.split("."), word) for word in WORDS.split())
INVENTORY.add_form("gave", "give", "v")
FINDER = TargetFinder(INVENTORY, "en")

PIECES = ["bank", "Banks", "interest", "rates", "gave", "up", ".", "-", "é", "😀", "\n", "x" * 70]
texts = st.lists(st.sampled_from(PIECES)).map(" ".join)


def found(doc):
    doc = NLP(doc)
    return [(doc[t.start : t.end].text, *(INVENTORY.ids[r] for r in t.rows)) for t in FINDER(doc)]


@pytest.mark.parametrize(
    "text, sense",
    [
        ("BANKS", "bank.n"),
        ("stopped", "stop.v"),
        ("tries", "try.v"),
        ("biggest", "big.a"),
        ("planted", "plant."),
        ("cafe\u0301s", "café.n"),
        ("o’clock", "o'clock.r"),
        ("Gave up", "give_up.v"),
        ("well known", "well-known.a"),
        ("well-known", "well-known.a"),
        ("attorneys general", "attorney_general.n"),
        ("interest\r\n  rates", "interest_rate.n"),
    ],
)
def test_forms(text, sense):
    assert found(text)[-1] == (text, sense)


@pytest.mark.parametrize(
    "text", ["stoped", "stopes", "banked", "planter", "gave - up", "gave\n\nup", "give, up"]
)
def test_what_is_no_form(text):
    assert found(text) == []


def test_a_tagger_narrows_and_a_lemmatizer_widens():
    doc = Doc(
        NLP.vocab,
        ["bank", "bank", "xyz"],
        pos=["VERB", "NOUN", "VERB"],
        lemmas=["bank", "bank", "stop"],
    )
    assert [(t.start, t.rows) for t in FINDER(doc)] == [(1, (0,)), (2, (1,))]


@given(texts)
def test_finding_ignores_case_and_agrees_with_looking_up(text):
    doc = NLP(text)
    targets = FINDER(doc)
    assert targets == FINDER(
        Doc(NLP.vocab, [t.text.upper() for t in doc], [bool(t.whitespace_) for t in doc])
    )
    assert all(FINDER.lookup(doc[t.start : t.end].text) == t.rows for t in targets)
    kept = [i for k in longest_first(targets) for i in range(targets[k].start, targets[k].end)]
    assert len(kept) == len(set(kept))


@given(texts, st.integers(16, 200))
def test_windows_cover_each_token_once_within_their_size(text, size):
    doc = NLP(text)
    ranges = tile(doc, size)
    assert [i for start, end in ranges for i in range(start, end)] == list(range(len(doc)))
    assert all(
        end - start == 1 or len(doc[start:end].text.encode()) <= size for start, end in ranges
    )


def test_a_lone_given_target_is_in_the_middle_of_its_window():
    doc = NLP("a " * 200)
    doc.spans["wsd_targets"] = [doc[100:101]]
    assert [window.tokens for window in windows(doc, 40)] == [slice(90, 110)]
