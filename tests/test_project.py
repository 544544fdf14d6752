import json
import os
import re
import shutil
import tarfile
import zipfile
from importlib.metadata import distribution

import pytest
import spacy
import srsly
from spacy.cli.package import get_third_party_dependencies
from support import DATA, ROOT, cli, python
from weasel.util import load_project_config

from spacy_wsd.annotations import read_mentions
from spacy_wsd.corpus.docs import read_docs


def test_the_demo_workflow_and_its_packaged_model(tmp_path):
    for folder in ("configs", "demo"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "project.yml", tmp_path)
    python("-m", "spacy", "project", "run", "demo", cwd=tmp_path)
    for name in ("demo", "demo-rules"):
        assert json.loads((tmp_path / "metrics" / f"{name}.json").read_text())["wsd_f"] > 0.8
    cli(
        "package", tmp_path / "training/demo/model-best", tmp_path, "-n", "demo", "--build", "wheel"
    )
    (wheel,) = tmp_path.glob("en_demo*/dist/*.whl")
    assert (
        "Requires-Dist: spacy-wsd"
        in zipfile.ZipFile(wheel).read("en_demo-0.0.0.dist-info/METADATA").decode()
    )
    python("-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel)
    code = "import spacy; print(spacy.load('en_demo')('Two power plants')[2]._.sense)"
    assert (
        python("-c", code, env={**os.environ, "PYTHONPATH": str(tmp_path / "site")}) == "factory\n"
    )


@pytest.mark.parametrize("name", ["wsd_blstm", "wsd_yarowsky", "wsd_transformer", "wsd"])
def test_a_package_would_depend_on_the_plugin(trained, name):
    config = spacy.util.load_config(trained(name) / "config.cfg")
    assert any(line.startswith("spacy-wsd") for line in get_third_party_dependencies(config))


def test_the_workflows_commands_survive_interpolation(tmp_path):
    """Weasel takes a bare number between two variables for a value, and drops its spaces."""
    written = srsly.read_yaml(ROOT / "project.yml")

    def fill(text):
        return re.sub(r"\$\{vars\.(\w+)\}", lambda m: fill(str(written["vars"][m[1]])), text)

    shutil.copy(ROOT / "project.yml", tmp_path)
    loaded = load_project_config(tmp_path)["commands"]
    for ours, theirs in zip(written["commands"], loaded, strict=True):
        assert [fill(x).split() for x in ours["script"]] == [x.split() for x in theirs["script"]]


def test_every_entry_point_loads():
    assert all(callable(entry.load()) for entry in distribution("spacy-wsd").entry_points)


def test_the_plugin_keeps_heavy_libraries_out_of_spacys_start_up():
    code = "import sys, spacy_wsd.pipeline.factories, spacy_wsd.cli; print(*sys.modules)"
    heavy = {"wn", "onnxruntime", "transformers", "tokenizers", "scipy", "lxml", "yaml"}
    assert heavy.isdisjoint(python("-c", code).split())


def test_format_1_still_opens(tmp_path):
    """These were saved by version 0.1.0. Never regenerate them: add the next format beside them."""
    with tarfile.open(DATA / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    expected = json.loads((tmp_path / "expected.json").read_text())
    for name, probs in expected.items():
        doc = spacy.load(tmp_path / name)("The power plant employs forty workers.")
        assert doc[2]._.sense_probs == pytest.approx(probs, abs=0.02)
    docs = list(read_docs(tmp_path / "corpus.spacy", doc.vocab))
    assert (len(expected), len(docs), read_mentions(docs[0])[0].labels) == (5, 12, ("factory",))
