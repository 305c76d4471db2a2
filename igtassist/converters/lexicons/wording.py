"""How dictionaries word things: the forms that one field lists, and the gloss that a definition gives."""

import re

from igtassist.igt.spelling import nfc

SHORT_GLOSS = 3  # words; a definition of this length serves as well as a gloss
_LONG_GLOSS = 6  # words that are kept of a longer one
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLAUSE_END = re.compile(r"[;,(\[]|[:.] | [-–—] ")
_BETWEEN_FORMS = re.compile(r"[;/]| ~ ")
_OPTIONAL_LETTERS = re.compile(r"(\S*)\((\w+)\)(\S*)")
_DOUBLED_MARK = re.compile(r"^([-=])\1+|([-=])\2+$")


def listed_forms(text: str) -> list[str]:
    """Each form in `a; b`, `a, b`, `a / b`, `a ~ b` or `a(b)`."""
    forms = []
    for part in _BETWEEN_FORMS.split(text):
        for item in _between_commas(part):
            forms += _spelled_out(item.strip())
    # FLEx adds an affix's mark to one that was typed.
    return [_DOUBLED_MARK.sub(r"\1\2", form) for form in dict.fromkeys(forms) if form]


def _between_commas(text: str) -> list[str]:
    """A phrase may have a comma of its own. Variants are as long as each other."""
    items = re.split(r",(?![^(]{0,80}\))", text)
    lengths = {len(_ASIDE.sub("", item).split()) for item in items if item.strip()}
    return items if len(lengths) == 1 else [text]


def _spelled_out(form: str) -> list[str]:
    """Brackets within a word hold letters that may be left out. After it they hold a variant or a remark."""
    if "(" not in form:
        return [form]
    optional = _OPTIONAL_LETTERS.fullmatch(form)
    if optional:
        before, letters, after = optional.groups()
        return [before + letters + after, before + after]
    main = " ".join(_ASIDE.sub(" ", form).split())
    asides = [aside[1:-1].strip() for aside in _ASIDE.findall(form)]
    variants = [aside for aside in asides if aside.isalpha() and aside[:2] == main[:2]]
    return [main, *variants]


def listed_glosses(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def is_filled_in(text: str) -> bool:
    """`?`, `-` and `***` stand in for what is not known."""
    return any(character.isalnum() for character in text)


def _without_asides(definition: str) -> str:
    """A definition that is wholly in brackets, as that of an affix often is, is no aside."""
    rest = _ASIDE.sub(" ", definition)
    return rest if is_filled_in(rest) else definition


def _first_clause(definition: str) -> list[str]:
    clauses = _CLAUSE_END.split(_without_asides(nfc(definition)))
    clause = next(filter(is_filled_in, clauses), "")
    words = clause.strip(' .)]"“”').split()
    if len(words) > 1 and words[0] in ("to", "a", "an"):
        return words[1:]
    return words


def short_glosses(definition: str) -> list[str]:
    """The glosses in `to cut (wood), to fell; chop`: `cut` and `chop`. There are none if it begins at length."""
    glosses = []
    for item in filter(is_filled_in, _without_asides(definition).split(";")):
        words = _first_clause(item)
        if len(words) > SHORT_GLOSS:
            break
        glosses.append(" ".join(words))
    return glosses


def long_gloss(definition: str) -> str:
    """The first clause of a definition, or its beginning. The linguist can see from it which entry is meant."""
    words = _first_clause(definition)
    gloss = " ".join(words[:_LONG_GLOSS])
    return gloss + "…" if len(words) > _LONG_GLOSS else gloss
