"""Single measurements. `speed.py` runs each in a fresh process, and reads the JSON printed."""

import gc
import json
import random
import re
import resource
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil
import spacy

MILLION = 999_999


def shaped(folder, shape, characters, skip=0):
    """A folder's text as tweets, articles, chapters or one document."""
    sizes = {"tweets": 120, "articles": 3000, "chapter": MILLION // 10, "document": MILLION}
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    words = (word for path in cycle(files) for word in path.read_text("latin-1").split())
    text, length = [], 0
    for word in islice(words, skip, None):
        if length + len(word) >= sizes[shape]:
            yield " ".join(text)
            characters -= length
            if characters < sizes[shape] / 2:
                return
            text, length = [], 0
        text.append(word)
        length += len(word) + 1


def count_words(texts):
    return sum(len(text.split()) for text in texts)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def drain(items):
    for _ in items:
        pass


def megabytes():
    return psutil.Process().memory_info().rss / 2**20


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10


def load(model, folder):
    from spacy_wsd.pipeline.loading import load_pipeline

    nlp = load_pipeline(None if model == "wsd" else model)
    drain(nlp.pipe(shaped(folder, "articles", 6000, skip=500_000)))
    return nlp


def interfaces(model, folder, volume):
    """Words a second through each interface, each time on text that is new to the process."""
    nlp, found, skip = load(model, folder), {}, 0
    calls = {
        "nlp(text)": lambda texts: drain(map(nlp, texts)),
        "nlp.pipe": lambda texts: drain(nlp.pipe(texts)),
        "n_process=2": lambda texts: drain(
            nlp.pipe(texts, n_process=2, batch_size=1 + len(texts) // 8)
        ),
    }
    shapes = "tweets", "articles"
    runs = [(shape, "", name, int(volume)) for shape in shapes for name in calls]
    runs += [
        (shape, " x10", name, 10 * int(volume)) for shape in shapes for name in list(calls)[1:]
    ]
    runs += [("chapter", "", "nlp(text)", MILLION // 10), ("document", "", "nlp(text)", MILLION)]
    for shape, label, name, size in runs:
        texts = list(shaped(folder, shape, size, skip))
        skip += count_words(texts)
        speed = count_words(texts) / seconds(lambda: calls[name](texts))  # noqa: B023
        found[f"{shape.capitalize()}{label}, {name}"] = speed
    return found | {"Peak MB": peak_megabytes()}


def stream(model, folder, volume):
    """Memory after each pass over the same text, so that spaCy's vocabulary stops growing."""
    nlp, texts = load(model, folder), list(shaped(folder, "articles", int(volume)))
    return [megabytes() for i, _ in enumerate(nlp.pipe(texts * 5), 1) if i % len(texts) == 0]


def pipeline(model, folder, volume):
    nlp, texts = load(model, folder), list(shaped(folder, "articles", int(volume)))
    return count_words(texts) / seconds(lambda: drain(nlp.pipe(texts)))


def sentences(folder, volume):
    return re.split(r"(?<=[.!?]) ", " ".join(shaped(folder, "articles", int(volume))))


def bert(folder, volume):
    import torch
    from transformers import AutoModel, AutoTokenizer

    name, texts = "google-bert/bert-base-uncased", sentences(folder, volume)
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    @torch.inference_mode()
    def encode(text):
        return model(**tokenizer(text, truncation=True, return_tensors="pt"))

    encode(texts[-1])
    return count_words(texts) / seconds(lambda: drain(map(encode, texts)))


def lesk(folder, volume, test):
    """Its speed on content words, and its F on gold targets."""
    from nltk.wsd import lesk

    from spacy_wsd.annotations import covering_span, read_mentions
    from spacy_wsd.corpus.docs import read_docs

    nlp, texts, right = spacy.blank("en"), sentences(folder, volume), []
    for doc in map(nlp.add_pipe("sentencizer"), read_docs(Path(test), nlp.vocab)):
        for mention in read_mentions(doc):
            context = [token.text for token in covering_span(doc, mention.start, mention.end).sent]
            synset = lesk(context, mention.lemma, mention.pos)
            right.append(bool(synset) and any(x.key() in mention.labels for x in synset.lemmas()))

    def tag(text):
        doc = nlp.make_doc(text)
        words = [token.text for token in doc]
        return [lesk(words, token.text) for token in doc if token.is_alpha and not token.is_stop]

    speed = count_words(texts) / seconds(lambda: drain(map(tag, texts)))
    return {"speed": speed, "f": sum(right) / len(right)}


def first_use():
    """What `wsd` adds to a process that has spaCy, and then one short sentence."""
    nlp, before = spacy.blank("en"), megabytes()
    text = "She sat on the bank of the river."
    first = seconds(lambda: (nlp.add_pipe("wsd"), nlp(text)))
    latency = median(seconds(lambda: nlp(text)) for _ in range(200))
    return {"first": first, "latency": latency, "added": megabytes() - before}


def loading(model):
    return seconds(lambda: spacy.load(model))


def plugin_import():
    """spaCy has imported PyTorch by now, and imports this module for every pipeline."""
    gc.collect()
    return seconds(lambda: __import__("spacy_wsd.pipeline.factories"))


def encoder_share(folder, volume):
    from spacy_wsd.models.onnx_network import OUTPUTS

    nlp, texts = load("wsd", folder), list(shaped(folder, "articles", int(volume)))
    whole = seconds(lambda: drain(nlp.pipe(texts)))
    wsd = nlp.get_pipe("wsd")
    batch, _ = wsd.predict(map(nlp.make_doc, texts))
    calls = list(wsd.network.calls(batch))
    return seconds(lambda: drain(wsd.network.run(calls, OUTPUTS[:1]))) / whole


def overhead(model, folder, volume):
    """The time of `nlp.pipe`, over that of the tokenizer plus the bare network, if any."""
    nlp, texts = load(model, folder), list(shaped(folder, "articles", int(volume)))
    (_, component), network = nlp.pipeline[0], [0.0]
    if component.is_trainable:
        module = component.model.shims[0].module
        module.register_forward_pre_hook(lambda *_: network.append(-time.perf_counter()))
        module.register_forward_hook(lambda *_: network.append(time.perf_counter()))
    whole = seconds(lambda: drain(nlp.pipe(texts)))
    in_network, alone = sum(network), load(model, folder)
    return whole / (seconds(lambda: drain(map(alone.make_doc, texts))) + in_network)


def bootstrapping(folder, contexts):
    """Real sentences, each with "plant" and one of two clues put in, less the tokenising."""
    import spacy_wsd

    nlp, choose, tokenising = spacy.blank("en"), random.Random(0), [0.0]

    def docs():
        for text in islice(shaped(folder, "tweets", 10**12), int(contexts)):
            start, words = time.perf_counter(), text.split()
            clue = [choose.choice(["power", "leaves"])] * (choose.random() < 0.05)
            words.insert(choose.randrange(len(words) + 1), "plant")
            doc = nlp.make_doc(" ".join(words + clue))
            tokenising[0] += time.perf_counter() - start
            yield doc

    with tempfile.NamedTemporaryFile("w", suffix=".yml") as senses:
        print("plant: {a: {seeds: [power]}, b: {seeds: [leaves]}}", file=senses, flush=True)
        whole = seconds(lambda: spacy_wsd.bootstrap(senses.name, docs(), nlp=nlp))
    return {"seconds": whole - tokenising[0], "peak": peak_megabytes()}


def training_step(config, corpus):
    from spacy.training.initialize import init_nlp

    from spacy_wsd.corpus.reader import create_reader

    overrides = {"paths.train": corpus, "paths.dev": corpus}
    nlp = init_nlp(spacy.util.load_config(config, overrides=overrides))
    training = spacy.registry.resolve(nlp.config.interpolate()["training"])
    batches = list(islice(training["batcher"](create_reader(corpus, raw=True)(nlp)), 5))
    return median(seconds(lambda b=b: nlp.update(b, sgd=training["optimizer"])) for b in batches)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
