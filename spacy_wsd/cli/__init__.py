"""`spacy wsd`. Every `spacy` call imports this package, so commands import their work late."""

from spacy.cli import app as spacy_app

from . import convert, evaluate, tag, transformer, yarowsky  # noqa: F401
from .app import app

spacy_app.add_typer(app, name="wsd")
