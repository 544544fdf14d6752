import json

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, cli, write

from spacy_wsd import Sense, WSDError
from spacy_wsd.annotations import Mention, read_mentions
from spacy_wsd.corpus.docs import make_doc, read_docs
from spacy_wsd.corpus.passages import Passage
from spacy_wsd.inventory import Gloss, Inventory
from spacy_wsd.inventory.loading import load_inventory
from spacy_wsd.inventory.sense import find_sense
from spacy_wsd.pipeline.supervision import learn_inventory
from spacy_wsd.targets import TargetFinder

YAML = "no:\n  on:\n    seeds: [1.10, yes]\n  1.10:\n    Definition: x\n"


@pytest.mark.parametrize(
    "name, text",
    [
        ("s.yml", YAML),
        ("s.YAML", "\ufeff---\r\n" + YAML.replace("\n", "\r\n\r\n")),
        ("s.yml", "no:\n  on:\n    seeds: 1.10, yes\n    examples:\n  1.10: x"),
        (
            "s.json",
            '{\n\t"no": {"on": {"seeds": [1.10, "yes"]}, "1.10": {"definition": "x"}}}',
        ),
    ],
)
def test_senses_files_keep_what_was_typed(tmp_path, name, text):
    inventory = load_inventory(write(tmp_path / name, text))
    assert (inventory.lemmas, inventory.ids) == (["no", "no"], ["on", "1.10"])
    assert list(inventory.glosses.values()) == [Gloss(seeds=["1.10", "yes"]), Gloss("x")]


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no senses"),
        ("a:\n  x:\n    seed: [b]", "line 3: unknown field 'seed'"),
        ("a:\n  x: 1\n  x: 2", "line 3.*two senses"),
        ("a:\n  seeds: [b]", "line 2.*needs a sense"),
        ("a:\n\tx: 1", "line 2.*indentation"),
        ("a: &r {x: y}\nb: *r", "line 2: aliases"),
        ("a:\n  x:\n    examples:\n    - note: this", "line 4.*quotes"),
        ("[" * 5000, "not YAML"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_senses_files(tmp_path, text, message):
    with pytest.raises(WSDError, match=f"s.yml.*{message}"):
        load_inventory(write(tmp_path / "s.yml", text))


@given(
    st.text(min_size=1).filter(lambda s: s == s.strip()),
    st.text("ab:-[]{}&*!|'\" \n#", max_size=30),
)
def test_any_definition_is_kept_and_any_file_is_read_or_refused(
    tmp_path_factory, definition, noise
):
    path = tmp_path_factory.getbasetemp() / "fuzz.json"
    write(path, json.dumps({"a": {"b": {"definition": definition}}}))
    inventory = Inventory.from_bytes(load_inventory(path).to_bytes(), "x")
    assert inventory.gloss(0).definition == definition
    try:
        assert len(load_inventory(write(path, noise)))
    except WSDError as error:
        assert "fuzz.json" in str(error)


def test_a_task_dictionary(tmp_path):
    text = '<lexelt item="add.v">\n'
    text += '<sense id="1" synset="add sum_up" gloss="to total. "Add it" ; "Add up"."/>'
    write(tmp_path / "X.dictionary.xml", text)
    sense = Sense(load_inventory(tmp_path), 0)
    assert (sense.id, sense.pos, sense.synonyms) == ("1", "v", ["sum up"])
    assert (sense.definition, sense.examples) == ("to total.", ["Add it", "Add up"])


def test_an_inventory_from_labels_learns_lemmas_forms_and_order():
    rows = [("plants", "", "b"), ("Plant", "", "b"), ("plant", "", "a"), ("actúan", "actuar", "1")]
    nlp = spacy.blank("en")
    docs = [
        make_doc(Passage(w, [Mention(0, len(w), lemma, labels=(x,))]), nlp) for w, lemma, x in rows
    ]
    inventory = learn_inventory(docs, None, "en")
    assert {w: [inventory.ids[r] for r in rs] for w, rs in inventory.words.items()} == {
        "actuar": ["1"],
        "plant": ["b", "a"],
    }
    assert TargetFinder(inventory, "en").lookup("Actúan")


def test_english_senses_files_know_irregular_forms(tmp_path):
    inventory = learn_inventory([], write(tmp_path / "s.yml", "mouse: {pet: x, device: y}"), "en")
    assert TargetFinder(inventory, "en").lookup("mice") == (0, 1)


def test_a_wordnet():
    inventory = Inventory.from_bytes(load_inventory("omw-en:2.0").to_bytes(), "x")
    finder = TargetFinder(inventory, "en")
    assert not inventory.glosses
    assert [inventory.ids[row] for row in finder.lookup("Banks")] == [
        "bank%1:17:01::",
        "bank%1:14:00::",
    ]
    mouse = Sense(inventory, *finder.lookup("mice"))
    assert (mouse.supersense, mouse.hypernyms[0].lemma) == ("noun.animal", "rodent")
    assert set(mouse.hypernyms[0].kinds()) == {"mouse%1:05:00::", "rodent%1:05:00::"}
    names = ["bank%1:14:00::", "08420278-n", "depository_financial_institution.n.01"]
    assert {find_sense(inventory, name).synset for name in names} == {"08420278-n"}
    bank = find_sense(inventory, names[0])
    assert (bank.synonyms, bank.examples) == (["banking company"], ["two banks offered a loan"])
    assert bank.wn.synset().translate(lang="es")[0].lemmas() == ["banco"]


@pytest.mark.parametrize("lexicon", ["omw-en:2.0", "oewn:2024"])
@pytest.mark.parametrize(
    "name", ["huge%5:00:01:large:00", "huge%3:00:01:large:00", "huge%3:00:01::"]
)
def test_satellites(lexicon, name):
    sense = find_sense(load_inventory(lexicon), name)
    assert (sense.id, sense.pos) == ("huge%5:00:01:large:00", "a")


def test_a_wordnet_without_sense_keys():
    assert "omw-es-banco-08420278-n" in load_inventory("omw-es:2.0").ids


def test_a_missing_wordnet_names_the_command_and_meaning_does_without():
    inventory = load_inventory("omw-en:2.0")
    inventory.synsets.lexicon = "omw-en:1.4"
    mouse = find_sense(inventory, "mouse.n.01")
    with pytest.raises(WSDError, match="python -m wn download omw-en:1.4"):
        assert mouse.definition
    assert mouse.meaning == "a kind of rodent"


def test_the_wordnet_command(tmp_path):
    output = cli(
        "wsd",
        "wordnet",
        DATA / "wordnets.xml",
        tmp_path / "w.inventory",
        "--examples",
        tmp_path / "e.spacy",
        "--definitions",
        tmp_path / "d.spacy",
    )
    assert "6 senses of 5 words" in output and "1 examples" in output
    assert load_inventory(tmp_path / "w.inventory").glosses[0].definition
    (doc,) = read_docs(tmp_path / "d.spacy", spacy.blank("en").vocab)
    mentions = read_mentions(doc)
    assert len(mentions) > 3 and all(len(mention.labels) == 1 for mention in mentions)
    assert all(doc.text[m.start :].startswith(f"{m.lemma}: ") for m in mentions)
