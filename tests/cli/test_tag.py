import errno
import json
import os
import signal
import subprocess
import sys
import time

import pytest
import spacy
from distributed import Client, LocalCluster
from spacy.tokens import DocBin
from support import TEXTS, cli, write

from spacy_wsd.tagging import job


@pytest.fixture
def tag(trained):
    return lambda *args, **options: cli(
        "wsd", "tag", "-m", trained("wsd_yarowsky"), *args, **options
    )


@pytest.fixture
def corpus(tmp_path):
    for shard in range(12):
        lines = (json.dumps({"id": f"{shard}.{i}", "text": TEXTS[i % 5]}) for i in range(2500))
        write(tmp_path / "in" / str(shard % 2) / f"{shard}.jsonl", "\n".join(lines))
    return tmp_path / "in"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def wait_for_a_shard(folder):
    deadline = time.monotonic() + 120
    while not any(folder.glob("*/*.jsonl")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_table_from_text_or_standard_input(tag):
    table = tag("--text", TEXTS[0])
    assert table == tag(stdin="\ufeff" + TEXTS[0])
    assert table.splitlines()[1].split()[:2] == ["plant", "factory"]
    assert "a building where things are manufactured" in table


def test_text_stays_text(tmp_path):
    file = write(tmp_path / "s.yml", 'zorb: {"<i>\\e[2J": "<script>{bg}\\e[31m"}')
    options = ["wsd", "tag", "--senses", file, "--text", "<b>A zorb</b> & zorb"]
    table, page = cli(*options), cli(*options, "--format", "html")
    assert "\x1b" not in table and "\\x1b[31m" in table
    assert "&lt;script&gt;{bg}" in page and not any(x in page for x in ("<script", "<i>", "<b>A"))


def test_jsonl_output_can_be_trained_on(tag, tmp_path):
    tag(write(tmp_path / "a.txt", "😀 " + TEXTS[2]), "-o", tmp_path / "a.jsonl")
    record = json.loads((tmp_path / "a.jsonl").read_text())
    assert [record["text"][s["start"] : s["end"]] for s in record["spans"]] == ["Banks", "plants"]
    assert "2 labelled" in cli("wsd", "convert", tmp_path / "a.jsonl", tmp_path / "a.spacy")


def test_given_spans_are_answered_and_keep_their_fields(tag):
    spans = [{"start": 0, "end": 5, "id": "x"}, {"start": 6, "end": 10, "label": "old"}]
    record = json.loads(
        tag("--jsonl", "-f", "jsonl", stdin=json.dumps({"text": TEXTS[2], "spans": spans}))
    )
    assert [(s.get("id"), s.get("label")) for s in record["spans"]] == [
        ("x", "finance"),
        (None, None),
    ]


def test_a_span_inside_a_token_is_answered_and_overlaps_are_refused(tag):
    record = {"text": "See plants[1] now", "spans": [{"start": 4, "end": 10}]}
    assert '"lemma": "plant"' in tag("--jsonl", "-f", "jsonl", stdin=json.dumps(record))
    record["spans"].append({"start": 0, "end": 10})
    assert "line 1: spans overlap" in tag("--jsonl", stdin=json.dumps(record), fails=True)


def test_doc_bins_carry_senses_and_fields(tag, tmp_path):
    tag("--jsonl", "-o", tmp_path / "a.spacy", stdin=json.dumps({"id": 7, "text": TEXTS[0]}))
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.blank("en").vocab)
    assert (doc.user_data["id"], doc[2]._.sense) == (7, "factory")


def test_a_run_of_symbols_that_would_take_hours_is_refused(tag, tmp_path):
    file = write(tmp_path / "a.txt", "😀" * 500_000)
    assert "a.txt, line 1: a text may hold 10,000 symbols" in tag(file, fails=True)


def test_natural_mistakes_get_their_remedy(tag, tmp_path):
    assert "as JSONL" in tag(write(tmp_path / "a.csv", "id,text\n1,A plant."), fails=True)
    assert "use --text" in tag("The plant closed. " * 30, fails=True)
    assert "as --senses" in tag("--text", "A plant.", "--replace", fails=True)


def test_a_bad_record_loses_nothing_else_and_fails_every_run(tag, tmp_path):
    good, long = (
        json.dumps({"text": TEXTS[0]}).encode(),
        json.dumps({"text": "a" * 1_000_001}).encode(),
    )
    write(tmp_path / "in/a.jsonl", b"\n".join([good, b"{", b'{"text": "\xff"}', long, good]))
    for _ in range(2):
        output = tag(tmp_path / "in", "-o", tmp_path / "out", fails=True)
        assert all(f"a.jsonl, line {line}:" in output for line in (2, 3, 4))
        assert len((tmp_path / "out/a.jsonl").read_text().splitlines()) == 2


def test_only_changed_shards_are_tagged_again(tag, tmp_path):
    source, output = write(tmp_path / "in/a.txt", TEXTS[0]), tmp_path / "in/out/a.jsonl"
    tag(source.parent, "-o", output.parent)
    inode = output.stat().st_ino
    tag(source.parent, "-o", output.parent)
    assert output.stat().st_ino == inode
    tag(write(source, TEXTS[4]).parent, "-o", output.parent)
    assert '"river"' in output.read_text()
    tag(source.parent, "-o", output.parent, "--words", "plant")
    assert '"river"' not in output.read_text()
    write(output, "corrected by hand")
    assert "was changed, and is kept" in tag(source.parent, "-o", output.parent, fails=True)
    assert output.read_text() == "corrected by hand"


def test_inputs_and_strangers_are_never_overwritten(tag, tmp_path):
    source = write(tmp_path / "a.jsonl", '{"text": "bank"}')
    assert "an input too" in tag(source, "-o", source, fails=True)
    assert "an input too" in tag(source, "-o", tmp_path, fails=True)
    other = write(tmp_path / "sub/a.txt", "bank")
    assert "no earlier run" in tag(other, "-o", tmp_path, fails=True)
    assert "both be written" in tag(source, other, "-o", tmp_path / "out", fails=True)
    assert source.read_text() == '{"text": "bank"}'


@pytest.mark.parametrize(
    "fault, message",
    [
        (OSError(errno.ENOSPC, "No space left"), "No space left"),
        (KeyboardInterrupt(), "Interrupted"),
    ],
)
def test_a_fault_leaves_earlier_output_whole(tag, tmp_path, monkeypatch, fault, message):
    def fail(*args):
        raise fault

    output = write(tmp_path / "out.jsonl", "earlier")
    monkeypatch.setattr(job, "tag_chunk", fail)
    assert message in tag("--text", "bank", "-o", output, fails=True)
    assert list(contents(tmp_path).values()) == [b"earlier"]


def test_a_killed_run_resumes_and_gives_the_same_files(tag, trained, corpus, tmp_path):
    tag(corpus, "-o", tmp_path / "whole")
    assert b'{"id": "3.0", ' in (tmp_path / "whole/1/3.jsonl").read_bytes()
    options = [corpus, "-m", trained("wsd_yarowsky"), "-o", tmp_path / "out", "-n", "2"]
    command = [sys.executable, "-m", "spacy", "wsd", "tag", *options]
    with subprocess.Popen(command) as process:
        wait_for_a_shard(tmp_path / "out")
        process.kill()
    assert process.returncode == -signal.SIGKILL
    subprocess.run(command, check=True, timeout=120)
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_processes_share_out_one_file_in_order(tag, corpus):
    assert tag(corpus / "0/0.jsonl", "-f", "jsonl", "-n", 2) == tag(
        corpus / "0/0.jsonl", "-f", "jsonl"
    )


def test_dask_survives_a_killed_worker(tag, trained, corpus, tmp_path):
    tag(corpus, "-o", tmp_path / "whole")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        options = [
            "-m",
            trained("wsd_yarowsky"),
            "-o",
            tmp_path / "out",
            "--scheduler",
            cluster.scheduler_address,
        ]
        with subprocess.Popen(
            [sys.executable, "-m", "spacy", "wsd", "tag", corpus, *options]
        ) as process:
            wait_for_a_shard(tmp_path / "out")
            os.kill(victim, signal.SIGKILL)
            assert process.poll() is None
            assert process.wait(timeout=120) == 0
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_listing_senses(trained):
    assert "bank%1:14:00::  08420278-n" in cli("wsd", "senses", "bank")
    assert "keeps and lends money" in cli("wsd", "senses", "bank", "-m", trained("wsd_blstm"))
    assert "no senses for 'zorblat'" in cli("wsd", "senses", "zorblat", fails=True)
