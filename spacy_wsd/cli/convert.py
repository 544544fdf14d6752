from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from .app import LangOption, check_corpus_names, command, say


@command
def convert(
    source: Annotated[Path, Argument(metavar="INPUT", help="A file, folder or archive.")],
    output: Annotated[Path, Argument(help="The .spacy file to write.")],
    key: Annotated[Path | None, Option(help="Answers, which override inline ones.")] = None,
    lang: LangOption = "en",
    only: Annotated[str | None, Option(help="Read only files that match this pattern.")] = None,
    dev: Annotated[Path | None, Option(help="Hold some documents out, in this file.")] = None,
    dev_share: Annotated[float, Option(min=0, max=1, help="The share to hold out.")] = 0.05,
) -> None:
    """Convert SensEval, SemCor, Raganato XML, JSONL or CSV to a corpus."""
    import random

    from ..corpus.docs import make_doc, write_docs
    from ..corpus.formats import read_corpus
    from ..pipeline.loading import blank_pipeline

    check_corpus_names(output, dev)
    nlp = blank_pipeline(lang)
    corpus = read_corpus(source, key=key, only=only)
    passages = corpus.passages
    mentions = [mention for passage in passages for mention in passage.mentions]
    labelled = sum(bool(mention.labels) for mention in mentions)
    several = sum(len(mention.labels) > 1 for mention in mentions)
    say(f"Read {_some(corpus.files)}")
    if corpus.keys:
        say(f"Answers from {_some(corpus.keys)}")
    if unread := [name for name in corpus.unread if name not in corpus.keys]:
        say(f"Passed over as no corpus: {_some(unread)}")
    if corpus.repeats:
        say(f"Left out {_some(corpus.repeats)}, whose instances were already read")
    say(
        f"{len(passages):,} documents, {len(mentions):,} instances: {labelled:,} labelled "
        f"({several:,} with several answers), {len(mentions) - labelled:,} unlabelled"
    )
    parts = {output: passages}
    if dev:
        count = max(1, round(dev_share * len(passages)))
        held_out = set(random.Random(0).sample(range(len(passages)), count))
        parts[dev] = [passages[i] for i in sorted(held_out)]
        parts[output] = [passage for i, passage in enumerate(passages) if i not in held_out]
    for path, part in parts.items():
        write_docs((make_doc(passage, nlp) for passage in part), path)
        say(f"Wrote {len(part):,} documents to {path}")


@command
def wordnet(
    source: Annotated[str, Argument(help="A lexicon in wn, or a WN-LMF file to add to wn.")],
    output: Annotated[Path, Argument(help="The .inventory file to write, for paths.senses.")],
    examples: Annotated[Path | None, Option(help="Write its examples as a corpus.")] = None,
    definitions: Annotated[Path | None, Option(help="Write its definitions as a corpus.")] = None,
    lang: LangOption = "en",
) -> None:
    """Prepare a wordnet for training."""
    from ..corpus.docs import make_doc, write_docs
    from ..corpus.wordnet_examples import read_wordnet_definitions, read_wordnet_examples
    from ..files import replacing
    from ..inventory.wordnet import install, read_wordnet
    from ..pipeline.loading import blank_pipeline

    if output.suffix != ".inventory":
        raise InputError.at(output, None, "the output's name must end in .inventory.")
    check_corpus_names(examples, definitions)
    nlp = blank_pipeline(lang)
    inventory = read_wordnet(install(Path(source)) if Path(source).exists() else source)
    with replacing(output) as draft:
        draft.write_bytes(inventory.to_bytes(for_training=True))
    say(f"Wrote {len(inventory):,} senses of {len(inventory.words):,} words to {output}")
    if examples:
        passages = list(read_wordnet_examples(inventory, nlp))
        write_docs((make_doc(passage, nlp) for passage in passages), examples)
        say(f"Wrote {len(passages):,} examples to {examples}")
    if definitions:
        passages = list(read_wordnet_definitions(inventory))
        write_docs((make_doc(passage, nlp) for passage in passages), definitions)
        say(f"Wrote {sum(len(p.mentions) for p in passages):,} definitions to {definitions}")


def _some(names: list[str]) -> str:
    shown = ", ".join(Path(name).name for name in names[:10])
    return shown + (f" and {len(names) - 10} more" if len(names) > 10 else "")
