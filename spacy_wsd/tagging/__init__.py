"""Tagging files and corpora: what `spacy wsd tag` does."""
