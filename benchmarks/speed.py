"""Time every component and command, beside the peers, in one run.

Run it in the project's folder, after the workflows that train the models named below.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import typer
from matplotlib.figure import Figure
from probes import count_words, seconds, shaped

COMPONENTS = {
    "wsd": "wsd",
    "wsd_transformer": "training/student/model-last",
    "wsd_blstm": "training/blstm/model-last",
    "wsd_yarowsky": "training/yarowsky/model-last",
}
# Name -> model, its scores on ALL, and its share of the volume.
ALL_WORDS = {
    "wsd": ("wsd", "export", 2),
    "wsd_transformer, base size": ("training/base-taught/model-last", "base-taught", 0.2),
    "wsd_blstm": ("training/blstm-all-words/model-best", "blstm-all-words", 1),
    "en_core_web_sm": ("en_core_web_sm", None, 1),
}
BEM_F = 0.790  # Blevins and Zettlemoyer (2020)


def run(*args):
    result = subprocess.run([sys.executable, *map(str, args)], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def probe(*args):
    return json.loads(run(Path(__file__).with_name("probes.py"), *args).splitlines()[-1])


def command(*args):
    return seconds(lambda: run("-m", "spacy", "wsd", *args))


def row(*cells):
    print(
        "|", " | ".join(f"{c:,.0f}" if isinstance(c, float) else c for c in cells), "|", flush=True
    )


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def peers(text, volume, chart):
    lesk = probe("lesk", text, volume, "corpus/all-words/test.spacy")
    found = {}
    for name, (model, metrics, share) in ALL_WORDS.items():
        f = metrics and json.loads(Path("metrics", f"{metrics}.json").read_text())["wsd_f"]
        found[name] = probe("pipeline", model, text, int(share * volume)), f
    found["One bert-base pass a sentence (F: BEM)"] = probe("bert", text, volume // 5), BEM_F
    found["NLTK's Lesk"] = lesk["speed"], lesk["f"]
    header("Tagger", "Words a second", "F on ALL")
    axes = Figure(figsize=(7, 4), layout="constrained").subplots()
    for name, (speed, f) in found.items():
        row(name, speed, f"{100 * f:.1f}" if f else "")
        if f:
            axes.scatter(speed, 100 * f, color="tab:blue" if "wsd" in name else "grey")
            above = "bert" not in name
            axes.annotate(
                name, (speed, 100 * f), (-8, 7 if above else -15), textcoords="offset points"
            )
    axes.axvline(
        found["en_core_web_sm"][0], color="grey", linestyle=":", label="en_core_web_sm alone"
    )
    axes.set(xscale="log", xlabel="Words a second", ylabel="F on ALL")
    axes.margins(0.15)
    axes.legend(loc="lower left")
    axes.figure.savefig(chart, dpi=110)


def interfaces(text, volume, folder):
    columns = {}
    for name, model in COMPONENTS.items():
        # The fast components need more text for a steady figure.
        scale = {"wsd": 1.5, "wsd_transformer": 0.3}.get(name, 5)
        columns[name] = probe("interfaces", model, text, int(scale * volume))
        texts = list(shaped(text, "articles", int(5 * scale * volume)))
        Path(folder, "in.txt").write_text("\n\n".join(texts))
        options = [
            "tag",
            folder / "in.txt",
            "-o",
            folder / "out.jsonl",
            *["-m", model] * (name != "wsd"),
        ]
        for n in (1, 2):
            speed = count_words(texts) / command(*options, "-n", n)
            columns[name][f"spacy wsd tag -n {n}, with start-up"] = speed
    header("Words a second", *columns)
    for name in sorted(columns["wsd"], key="Peak MB".__eq__):
        row(name, *(column[name] for column in columns.values()))


def costs(text, volume, folder):
    header("Cost", "Measured")
    start = probe("first_use")
    row("wsd: one short sentence", f"{1000 * start['latency']:.1f} ms")
    row("wsd: add_pipe to first result", f"{start['first']:.2f} s, {start['added']:.0f} MB added")
    row("wsd: time outside the encoder", f"{1 - probe('encoder_share', text, 2 * volume):.0%}")
    memory = probe("stream", "wsd", text, 5 * volume)
    row(
        "wsd: memory after each of five passes in one stream",
        ", ".join(f"{size:.0f}" for size in memory) + " MB",
    )
    row("Importing the plugin", f"{probe('plugin_import'):.3f} s")
    for name, floor in [("wsd_blstm", "tokenizer plus network"), ("wsd_yarowsky", "tokenizer")]:
        row(
            f"{name}: tagging over {floor}",
            f"{probe('overhead', COMPONENTS[name], text, 20 * volume):.2f}x",
        )
    for contexts in (100_000, 1_000_000):
        found = probe("bootstrapping", text, contexts)
        row(
            f"Bootstrapping {contexts:,} contexts", "{seconds:.1f} s, {peak:.0f} MB".format(**found)
        )
    for name, model in list(COMPONENTS.items())[1:]:
        row(f"{name}: spacy.load", f"{probe('loading', model):.1f} s")
    for name in ("blstm", "transformer"):
        step = probe(
            "training_step", f"configs/{name}.cfg", "corpus/senseval3/train/validation.spacy"
        )
        row(f"{name}.cfg: one training step", f"{1000 * step:.0f} ms")
    for name, args in {
        "--help": [],
        "convert": ["assets/EnglishLS.train.tar.gz", folder / "train.spacy"],
        "evaluate": ["corpus/all-words/test.spacy"],
    }.items():
        row(f"spacy wsd {' '.join([name, *map(str, args[:1])])}", f"{command(name, *args):.1f} s")


def main(text: Path, volume: int = 100_000, chart: Path = Path("docs/speed.png"), only: str = ""):
    """TEXT is a folder of plain English text. `only` is peers, interfaces or costs."""
    with tempfile.TemporaryDirectory() as folder:
        for part, output in [(peers, chart), (interfaces, Path(folder)), (costs, Path(folder))]:
            if only in ("", part.__name__):
                part(text, volume, output)


if __name__ == "__main__":
    typer.run(main)
