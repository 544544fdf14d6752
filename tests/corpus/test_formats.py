import csv
import io
import json
import tarfile
import zipfile

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from support import write

from spacy_wsd import WSDError, files
from spacy_wsd.annotations import is_complete, read_mentions
from spacy_wsd.corpus.all_words import read_raganato, read_semcor
from spacy_wsd.corpus.docs import make_doc, write_docs
from spacy_wsd.corpus.examples import read_csv, read_jsonl
from spacy_wsd.corpus.formats import read_corpus
from spacy_wsd.corpus.keys import read_key, read_sense_map
from spacy_wsd.corpus.reader import create_reader
from spacy_wsd.corpus.senseval import read_senseval
from spacy_wsd.corpus.texts import read_records
from spacy_wsd.files import File

NLP = spacy.blank("en")
SENSEVAL = """<lexelt item="bank.n">
<instance id="bank.n.1" docsrc = "X">
<answer instance="bank.n.1" senseid="1"/><answer instance="bank.n.1" senseid="U"/>
<context>
A &frac12 ; mile , R&D < 3 <s>by the <head>banks</head> and <head>bank</head></s>
</context>
</instance>
</lexelt>
"""
UNLABELLED = "\n".join(line for line in SENSEVAL.split("\n") if "<answer" not in line)
SEMCOR = """<contextfile concordance=brown>
<context filename=br-x01 paras=yes><p pnum=1><s snum=1>
<wf cmd=done rdf=person pos=NNP lemma=person wnsn=1 lexsn=1:03:00:: pn=person>Tim_Cook</wf>
<wf cmd=ignore pos=POS>'s</wf>
<wf cmd=done pos=NN lemma=interest_rate wnsn=1 lexsn=1:21:00::>interest_rates</wf>
<wf cmd=done pos=VB lemma=fall wnsn=1;2 lexsn=2:38:03::;2:38:00::>fell</wf>
<punc>.</punc>
</s></p></context></contextfile>
"""
RAGANATO = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en"><text id="d000"><sentence id="d000.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d000.s000.t000" lemma="at&amp;t" pos="NOUN">AT&amp;T</instance>
</sentence></text></corpus>
"""
CSV = 'text,start,end,label\n"Well, a plant",8,13,factory|works\n'
JSONL = '{"text": "😀 a plant", "spans": [{"start": 4, "end": 9, "label": "factory"}]}\n'


def marked(path, **options):
    passages = read_corpus(path, **options).passages
    return [
        (p.text[m.start : m.end], m.lemma, m.pos, *m.labels) for p in passages for m in p.mentions
    ]


@pytest.mark.parametrize("text", [SENSEVAL, "\ufeff" + SENSEVAL.replace("\n", "\r\n")])
def test_senseval_3(tmp_path, text):
    path = write(tmp_path / "x.train", text)
    assert marked(path) == [("banks", "bank", "n", "1", "U")]
    assert read_corpus(path).passages[0].text == "A ½ mile , R&D < 3 by the banks and bank"


def test_senseval_2(tmp_path):
    text = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE corpus SYSTEM "x.dtd">
    <corpus><lexelt item="call"><instance id="c.1"><answer instance="c.1" senseid=""/>
    <context>Año &eacute; <head sats="s">called</head> <sat id="s">off</sat></context>
    </instance></lexelt></corpus>"""
    path = write(tmp_path / "test.xml", text.encode("latin-1"))
    assert read_corpus(path).passages[0].text == "Año é called off"
    assert marked(path) == [("called", "call", "")]
    assert marked(path, key=write(tmp_path / "k", "call c.1 2 P\r\n")) == [
        ("called", "call", "", "2", "P")
    ]


def test_a_key_overrides_inline_answers_and_must_fit(tmp_path):
    path = write(tmp_path / "x.xml", SENSEVAL)
    assert marked(path, key=write(tmp_path / "k", "bank.n bank.n.1 7"))[0][3:] == ("7",)
    with pytest.raises(WSDError, match="names no instance"):
        marked(path, key=write(tmp_path / "k", "bank.n other 7"))


def test_archives_are_read_in_memory_with_their_keys(tmp_path):
    members = {
        "../../evil/x.test": UNLABELLED,
        "../../evil/x.test.key": "bank.n bank.n.1 2",
        "README": "hi",
    }
    with (
        zipfile.ZipFile(tmp_path / "x.zip", "w") as zipped,
        tarfile.open(tmp_path / "x.tgz", "w:gz") as tar,
    ):
        for name, text in members.items():
            zipped.writestr(name, text)
            tar.add(write(tmp_path / "member", text), name)
    for archive in (tmp_path / "x.zip", tmp_path / "x.tgz"):
        assert marked(archive) == [("banks", "bank", "n", "2")]
        with pytest.raises(WSDError, match="damaged or incomplete"):
            marked(write(archive, archive.read_bytes()[:90]))
    assert not (tmp_path / "../../evil").exists()


def test_an_archive_past_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "x.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.xml", b" " * 2**21)
    with pytest.raises(WSDError, match="more than 1 MiB"):
        marked(tmp_path / "x.zip")


def test_entities_are_never_loaded_or_expanded(tmp_path):
    secret = write(tmp_path / "secret", "SECRET")
    doctype = f'<!DOCTYPE x [<!ENTITY a SYSTEM "file://{secret}"><!ENTITY b "&a;&a;">]>'
    path = write(tmp_path / "x.xml", doctype + SENSEVAL.replace("mile", "&a; &b;"))
    assert "&a; &b;" in read_corpus(path).passages[0].text


def test_semcor(tmp_path):
    path = write(tmp_path / "br-x01", SEMCOR)
    assert marked(path) == [
        ("interest rates", "interest_rate", "n", "interest_rate%1:21:00::"),
        ("fell", "fall", "v", "fall%2:38:03::", "fall%2:38:00::"),
    ]
    (passage,) = read_corpus(path).passages
    assert (passage.text, passage.complete) == ("Tim Cook's interest rates fell.", True)
    assert (
        not read_corpus(write(path, SEMCOR.replace("cmd=ignore", "cmd=tag"))).passages[0].complete
    )


def test_raganato_finds_its_key_and_reads_repeats_once(tmp_path):
    for name in ("ALL", "part"):
        write(tmp_path / f"{name}.data.xml", RAGANATO)
        write(tmp_path / f"{name}.gold.key.txt", "d000.s000.t000 x%1:14:00::")
    assert (
        marked(tmp_path)
        == marked(tmp_path / "ALL.data.xml")
        == [("AT&T", "at&t", "n", "x%1:14:00::")]
    )


def test_coarsewsd(tmp_path):
    write(tmp_path / "seal/train.data.txt", "1\ta seal swam\n")
    write(tmp_path / "seal/train.gold.txt", "0\n")
    write(tmp_path / "seal/classes_map.txt", '{"0": "animal"}')
    assert marked(tmp_path) == [("seal", "seal", "", "animal")]


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        "My examples;;;\n\nText;START ; End;Label;\n;;;\nWell, a plant;8,0;13;factory|works;\n",
        'label\tend\tstart\ttext\n"factory|works"\t13\t7\tWell, a plant',
    ],
)
def test_csv_as_people_save_it(tmp_path, text):
    assert marked(write(tmp_path / "X.CSV", text)) == [("plant", "", "", "factory", "works")]


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("x.jsonl", JSONL + "{oops", "line 2: this is not JSON"),
        ("x.jsonl", JSONL.replace("4", "5"), "line 1.*cuts a word.*emoji"),
        ("x.jsonl", JSONL.replace("9", "90"), "line 1.*covers no word"),
        ("x.jsonl", JSONL.replace('"factory"', "1.10"), "line 1.*Put it in quotes"),
        ("x.jsonl", '{"text": "\\ud83d"}', "line 1.*surrogate"),
        ("x.jsonl", b'\n{"text": "caf\xe9"}', "line 2.*UTF-8"),
        ("x.csv", CSV.replace('"', ""), "line 2: more cells"),
        ("x.csv", "a,b\n1,2", "no header"),
        ("x.xml", SENSEVAL.replace("head", "b"), "line 2.*no <head>"),
        ("x.xml", SENSEVAL[:-30], r"line \d.*Repair"),
        ("x.xml", "<html>404</html>", "no examples found"),
    ],
)
def test_errors_name_the_file_the_place_and_the_cause(tmp_path, name, text, message):
    with pytest.raises(WSDError, match=f"{name}.*{message}"):
        read_corpus(write(tmp_path / name, text))


def test_a_corrected_sense_key_outranks_a_stale_lemma():
    span = {"start": 0, "end": 3, "label": "saw%1:06:00::", "lemma": "see", "pos": "v"}
    (passage,) = read_jsonl(File("x", json.dumps({"text": "saw", "spans": [span]}).encode()))
    assert (passage.mentions[0].lemma, passage.mentions[0].pos) == ("saw", "n")


def test_answer_weights_and_sense_maps(tmp_path):
    key = read_key(File("k", b"w i a/3 b/1 !! note\nj 24/7%1:28:00::\n"), {"i", "j"})
    assert key == {"i": {"a": 3, "b": 1}, "j": {"24/7%1:28:00::": 1}}
    assert read_sense_map(write(tmp_path / "m", "a 2 b 3 c\nd\n")) == {"a": "c", "d": "d"}


def test_splitting_keeps_gold_and_hides_it_from_the_model(tmp_path):
    body = SEMCOR[SEMCOR.index("<wf") : SEMCOR.index("</s>")]
    (passage,) = read_semcor(File("x", SEMCOR.replace(body, body * 9).encode()))
    write_docs([make_doc(passage, NLP)], tmp_path / "x.spacy")
    examples = list(create_reader(tmp_path / "x.spacy", max_bytes=20)(NLP))
    words = [eg.text[m.start : m.end] for eg in examples for m in read_mentions(eg.y)]
    assert len(examples) >= 9 and words == ["interest rates", "fell"] * 9
    assert all(is_complete(eg.y) for eg in examples)
    assert not any(m.labels for eg in examples for m in read_mentions(eg.x))


words = st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=12)


@given(words, st.text("abé日", min_size=1), words, st.sampled_from(",;\t"))
def test_examples_round_trip_into_a_doc(before, word, after, separator):
    text, start = f"{before}/{word}/{after}", len(before) + 1
    span = {"start": start, "end": start + len(word), "label": "x"}
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([["text", *span], [text, *span.values()]])
    (passage,) = read_jsonl(File("x", json.dumps({"text": text, "spans": [span]}).encode()))
    assert list(read_csv(File("x", table.getvalue().encode()))) == [passage]
    doc = make_doc(passage, NLP)
    assert (doc.text, read_mentions(doc)) == (text, passage.mentions)


@pytest.mark.parametrize(
    "reader, sample",
    [
        (read_senseval, SENSEVAL),
        (read_semcor, SEMCOR),
        (read_raganato, RAGANATO),
        (read_csv, CSV),
        (read_jsonl, JSONL),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
@given(
    st.integers(0, 400),
    st.integers(0, 400),
    st.one_of(st.binary(max_size=3), st.text('<>&"{[,\n').map(str.encode)),
)
def test_damaged_input_is_read_or_refused(reader, sample, start, length, noise):
    data = sample.encode()
    data = data[: start % len(data)] + noise + data[start % len(data) + length :]
    try:
        passages = list(reader(File("x", data)))
    except WSDError as error:
        assert str(error).startswith("x")
    else:
        assert all(len(read_mentions(make_doc(p, NLP))) == len(p.mentions) for p in passages)


@given(st.lists(st.sampled_from(["word " * 3000 + "\n", "\n", "é\r\n", "end"]), max_size=12))
def test_streamed_text_loses_nothing(lines):
    records = read_records(io.BytesIO("".join(lines).encode()), "x", jsonl=False)
    assert "".join(record.text for record in records) == "".join(lines)
