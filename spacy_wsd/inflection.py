"""From an inflected form to the words that it might be a form of."""

import re
from collections.abc import Iterator

# Language -> part of speech -> (ending, replacement). The English rules follow WordNet's.
RULES = {
    "en": {
        "n": "s: ses:s xes:x zes:z ches:ch shes:sh oes:o men:man ies:y",
        "v": "s: ses:s xes:x zes:z ches:ch shes:sh oes:o ies:y ed:e ed: ied:y ing:e ing:",
        "a": "er: est: er:e est:e ier:y iest:y",
    },
    "es": {"n": "s: es: ces:z ones:ón", "a": "s: es: a:o as:o"},
}
_DOUBLING = ("ed", "ing", "er", "est")
# "Star" gives "starred", so "stared" is not its form.
_ALWAYS_DOUBLES = re.compile("[^aeiouy ]+[aeiou][^aeiouwxy]")
_MIN_STEM = 2


class Inflections:
    """A language's regular endings. Other languages rely on listed forms and a lemmatizer."""

    def __init__(self, lang: str) -> None:
        self._rules = [
            (pos, *rule.split(":"))
            for pos, rules in RULES.get(lang, {}).items()
            for rule in rules.split()
        ]
        self._endings = tuple(ending for _, ending, _ in self._rules)

    def bases(self, form: str) -> Iterator[tuple[str, str]]:
        """Each (base, part of speech) that a rule allows, real word or not."""
        for pos, ending, replacement in self._rules if form.endswith(self._endings) else ():
            if not form.endswith(ending) or (ending == "s" and form.endswith("ss")):
                continue
            stem = form.removesuffix(ending)
            if len(stem + replacement) < _MIN_STEM or stem.endswith(" "):
                continue
            may_double = ending in _DOUBLING and not replacement
            if not (may_double and _ALWAYS_DOUBLES.fullmatch(stem)):
                yield stem + replacement, pos
            if may_double and stem[-1] == stem[-2]:
                yield stem[:-1], pos
