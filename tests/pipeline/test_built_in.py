import pytest
import spacy
from support import python, results, senses, write

from spacy_wsd import WSDError, sense_probability
from spacy_wsd.files import BUILT_IN

OWN = """
apple:
  company:
    definition: a technology company that makes phones and computers
python:
  language:
    examples: ["I wrote the script in Python.", "Python has a large standard library."]
zorb tool:
  gadget:
"""


def tagged(nlp, text):
    return {span.text: span.label_ for span in nlp(text)._.senses}


def fresh(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd", config=config)
    return nlp


@pytest.mark.parametrize(
    "text, words",
    [
        ("The zorblat hummed.", "zorblat"),
        ("It may rain, and he was in a hurry.", "It may he in a"),
        ("Tim Cook spoke on Monday.", "Cook"),
    ],
)
def test_words_without_a_sense(built_in, text, words):
    assert not any(token._.sense for token in built_in(text) if token.text in words.split())


@pytest.mark.parametrize(
    "text, words, sense",
    [
        ("She sat on the bank of the river.", "bank", "bank%1:17:01::"),
        ("They readied the boats.", "readied", "ready%2"),
        ("A huge dog barked.", "huge", "huge%5:00:01:large:00"),
        ("Turkey borders Greece.", "Turkey", "turkey%1:15:00::"),
        ("The bank raised interest rates.", "interest rates", "interest_rate%1:21:00::"),
        ("THE BANK RAISED INTEREST RATES.", "INTEREST RATES", "interest_rate%1:21:00::"),
        ("The bank raised interest\nrates.", "interest\nrates", "interest_rate%1:21:00::"),
        ("He gave up smoking.", "gave up", "give_up%2"),
    ],
)
def test_senses(built_in, text, words, sense):
    assert tagged(built_in, text)[words].startswith(sense)


def test_a_form_of_two_words_has_the_senses_of_both(built_in):
    probs = built_in("She cleaned her glasses.")[3]._.sense_probs
    assert {"glasses", "glass"} <= {sense.partition("%")[0] for sense in probs}


def test_two_senses_in_one_sentence(built_in):
    doc = built_in("The bank that holds my mortgage stands on the bank of the Thames.")
    assert doc[1]._.sense and doc[9]._.sense and doc[1]._.sense != doc[9]._.sense


def test_the_end_of_a_long_text(built_in):
    assert built_in("x" * 5000 + " on the river bank")[-1]._.sense
    assert built_in("Prices rose again last year. " * 20_000 + "on the river bank")[-1]._.sense


def test_batch_mates_change_nothing_at_all(built_in):
    texts = ["The bank raised interest rates.", "A huge dog barked. " * 50]
    assert [doc.user_data for doc in built_in.pipe(texts)] == [built_in(t).user_data for t in texts]


def test_an_upstream_taggers_mistakes_change_nothing(built_in):
    doc = built_in.make_doc("A huge dog barked.")
    for token in doc:
        token.pos_, token.lemma_ = "ADP", "of"
    assert results(built_in(doc)) == results(built_in(doc.text))


def test_another_language_is_refused():
    with pytest.raises(WSDError, match="Only English is built in"):
        spacy.blank("de").add_pipe("wsd")


def test_size_and_notices():
    assert sum(file.stat().st_size for file in BUILT_IN.parent.rglob("*")) <= 50_000_000
    assert "Princeton University" in (BUILT_IN.parent / "NOTICES.md").read_text()


def test_parts_of_speech_are_filtered_and_never_forced():
    assert list(tagged(fresh(pos=["NOUN"]), "They gave up and will water the garden.")) == [
        "garden"
    ]


def test_kinds_and_their_probability(built_in):
    animals = built_in.get_pipe("wsd").sense("animal.n.01").kinds()
    doc = built_in("A huge dog barked.")
    assert sense_probability(doc[2], animals) > 0.5 > sense_probability(doc[1], animals)
    assert sense_probability(doc[0], animals) == 0
    assert sense_probability(doc[2], ["dog.n.01"]) == doc[2]._.sense_probs["dog%1:05:00::"]


def test_senses_are_found_when_only_other_processes_have_tagged():
    code = """if __name__ == "__main__":
    import spacy
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd")
    print(*(doc[1]._.sense_info.lemma for doc in nlp.pipe(["A dog"], n_process=2)))"""
    assert python("-c", code) == "dog\n"


def test_own_senses_compete_without_stealing_and_are_saved(tmp_path):
    nlp = fresh()
    earlier = nlp("A huge dog.")
    nlp.get_pipe("wsd").add_senses(write(tmp_path / "s.yml", OWN))
    assert earlier[1]._.sense_info.lemma == "huge"
    nlp.to_disk(tmp_path / "saved")
    for pipeline in (nlp, spacy.load(tmp_path / "saved")):
        assert tagged(pipeline, "Apple shipped a phone.")["Apple"] == "company"
        assert tagged(pipeline, "We rewrote the server in Python.")["Python"] == "language"
        assert tagged(pipeline, "Two zorb tools broke.")["zorb tools"] == "gadget"
        for text in ["She baked an apple pie.", "He ate an apple.", "The python swallowed a rat."]:
            assert {"company", "language"}.isdisjoint(senses(pipeline(text)))
    assert nlp("Apple shipped a phone.")[0]._.sense_info.definition.startswith("a technology")


def test_replaced_words_have_only_the_users_senses(tmp_path):
    nlp = fresh()
    file = write(tmp_path / "s.yml", "bass:\n  fish: a freshwater fish\n  music: a low guitar")
    for _ in range(2):
        nlp.get_pipe("wsd").add_senses(file, replace=True)
    token = nlp("She plays bass guitar in a band.")[2]
    assert list(token._.sense_probs) == ["music", "fish"]
    with pytest.raises(WSDError, match="needs a definition or an example"):
        nlp.get_pipe("wsd").add_senses(write(file, "bank:\n  mine:"))
    assert "mine" not in [sense.id for sense in nlp.get_pipe("wsd").senses("bank")]
