"""Partial parsing: a deterministic cascade of finite-state levels over part-of-speech tags."""

from stylolib.syntax.cascade import Node, Parse, parse
from stylolib.syntax.grammar import Grammar, fingerprint, grammar_for, has_grammar, languages
from stylolib.text.documents import Document

__all__ = ["Grammar", "Node", "Parse", "grammar_for", "has_grammar", "languages", "parse", "parse_of"]


def parse_of(document: Document) -> Parse:
    """The stored parse of a document whose language has a grammar. It is made on first use."""
    grammar = grammar_for(document.language)
    keys = {document: f"parse {document.language} {fingerprint()}"}
    [stored] = document.store.remember("tagged", keys, lambda text: parse(text.tagged, grammar).to_bytes())
    return Parse.from_bytes(stored)
