from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import InputError, WSDError
from ..files import reading_saved
from .base import SenseComponent


def load_pipeline(model: str | Path | None) -> Language:
    """A saved or installed pipeline, or the built-in model."""
    if model is None:
        nlp = spacy.blank("en")
        nlp.add_pipe("wsd")
        return nlp
    if not Path(model, "config.cfg").is_file() and not spacy.util.is_package(str(model)):
        problem = (
            "no pipeline here. Give a folder such as model-best, or install the pipeline with pip "
            "or `spacy download`."
        )
        raise InputError.at(model, None, problem)
    with reading_saved(model):
        return spacy.load(model)


def sense_components(nlp: Language) -> list[SenseComponent]:
    components = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SenseComponent)]
    if not components:
        raise WSDError(f"The pipeline {nlp.pipe_names} tags no senses. Add a wsd component to it.")
    return components


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise WSDError(
            f"spaCy cannot load the language '{lang}'. Use xx for any. {error}"
        ) from None
