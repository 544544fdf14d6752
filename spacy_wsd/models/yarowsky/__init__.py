"""Yarowsky's algorithm: collocations, decision lists and the bootstrapping between them."""
