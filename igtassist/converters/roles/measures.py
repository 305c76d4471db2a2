"""Measures of some values, or of pairs of values. Each runs from 0 to 1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import StatisticsError, correlation

from anyascii import anyascii
from rapidfuzz.distance import Indel

from igtassist.igt.leipzig import EN_DASH
from igtassist.igt.model import MARKS, Kind
from igtassist.igt.spelling import fold, kind_of, plain

Pairs = Sequence[tuple[str, str]]

VALUES = 120  # sampled from a track of words
SENTENCES = 40  # sampled from a track of sentences, or for a comparison
TOKENS = 60  # read of each sentence

_CATEGORIES = frozenset(
    "n v vt vi vb nn np adj adv pro pron prn pn pp prep post postp conj cnj det dem num part ptcl prt ptc interj "  # noqa: SIM905
    "intj itj aux cop noun verb nom verbe nombre verbo sust subst nprop npr propn sfx pfx aff afx suf suff pref "
    "suffix prefix clitic enclitic adp vtr vitr vintr quant art ideo adjective adverb pronoun particle cconj sconj "
    "сущ гл прил нареч мест".split()
)
_MORPH_TYPES = ("stem", "root", "suffix", "prefix", "infix", "enclitic", "proclitic", "clitic", "bound", "particle")
_LABEL = re.compile(r"(?<![^\W\d_])(?:[A-Z]{2,}|[A-Z]\d?\.[A-Z])(?![a-z]|:$)|(?<!\d)[1-3]\.?(?i:sg|pl|du|[sp]\b)")
_INNER_MARK = re.compile(f"\\w[{MARKS}{EN_DASH}]\\w")
_PARTS = re.compile(f"[{MARKS}{EN_DASH}]|\\w[.:]\\w")
_NOT_LETTERS = re.compile(r"[^a-z]+")
_LONGEST = 300  # characters of a value that are compared


def share(facts: Iterable[float]) -> float:
    found = list(facts)
    return sum(found) / len(found) if found else 0.0


def ramp(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high` on, and a slope between them."""
    return min(max((value - low) / (high - low), 0.0), 1.0)


def says_something(value: str) -> bool:
    """Whether a value is more than punctuation, a pause or a placeholder."""
    return kind_of(value) is Kind.WORD if len(value) < 40 else any(map(str.isalnum, value))


def spelling_of(text: str) -> list[str]:
    """A text's letters as they are written, but for their case and diacritics."""
    return [letter for letter in plain(text) if letter.isalpha()]


@lru_cache(maxsize=2**15)
def letters(text: str) -> str:
    """Plain Latin letters, so that one sentence in two scripts or spellings still looks alike."""
    return _NOT_LETTERS.sub("", anyascii(text[:_LONGEST]).lower())


def likeness(pairs: Iterable[tuple[str, str]]) -> float:
    """How nearly the two sides spell the same thing."""
    bare = ((letters(one), letters(other)) for one, other in pairs)
    return share(Indel.normalized_similarity(one, other) for one, other in bare if one and other)


def lengths_agree(pairs: Pairs) -> float:
    """A second spelling has its long and short words in the same places, whatever its letters are."""
    try:
        return max(correlation(*([len(letters(text)) for text in side] for side in zip(*pairs, strict=True))), 0.0)
    except (StatisticsError, TypeError):
        return 0.0


def agreement(counts: Sequence[tuple[int, int]]) -> float:
    """1 if each pair of counts is equal. Some count must be above 0."""
    return sum(map(min, counts)) / sum(map(max, counts))


def labelled(tokens: Iterable[str]) -> float:
    return share(bool(_LABEL.search(token)) for token in tokens)


def lexical(tokens: Iterable[str]) -> float:
    """The share that hold a word of some language, and not just labels and names of categories."""
    words = (re.findall(r"[^\W\d_]{3,}|[\u2e80-\u9fff]", token) for token in tokens)
    return share(any(not word.isupper() and word.lower() not in _CATEGORIES for word in found) for found in words)


def hyphenated(tokens: Iterable[str]) -> float:
    return share(bool(_INNER_MARK.search(token)) for token in tokens)


def compound(tokens: Iterable[str]) -> float:
    """The share that are made of parts, as glosses are: `go-pst`, `-pl`, `1sg.poss`."""
    return share(bool(_PARTS.search(token)) for token in tokens)


def count_marks(line: str) -> int:
    return sum(map(line.count, MARKS + EN_DASH))


def marked(tokens: Iterable[str]) -> float:
    return share(token[0] in MARKS or token[-1] in MARKS for token in tokens)


def categorial(tokens: Iterable[str]) -> float:
    """The share that start with a usual name for a part of speech."""
    return share(re.split(r"[\W\d_]+", token.strip(MARKS + " $").lower())[0] in _CATEGORIES for token in tokens)


def morph_types(tokens: Iterable[str]) -> float:
    return share(token.lower().startswith(_MORPH_TYPES) for token in tokens)


def numbering(values: Sequence[str]) -> float:
    """References differ in little but their numbers. Digits alone say nothing: they may mark tone."""
    frames = {re.sub(r"\d+[a-z]?\b|\d+", "", value) for value in values}
    counting = r"\d" if len(values) > 3 else r"\d{3}|(^|[\W_])\d+$"
    numbered = share(bool(re.search(counting, value)) for value in values)
    # References from several texts have several frames, but are one token that ends in a count.
    counted = share(bool(re.fullmatch(r"\S*[\W_]\d{3,}[a-z]?", value)) for value in values)
    return float((len(frames) <= 1 + len(values) // 4 and numbered > 0.7) or counted > 0.7)


def prose(values: Sequence[str]) -> float:
    """Whether the values are made of letters, and not of figures, paths and signs."""
    text = "".join("".join(values)[:1500].split())
    signs = share(c in "#_<>@\\|/:" for c in text)
    return ramp(share(not (c.isascii() and not c.isalpha()) for c in text), 0.35, 0.6) * (1 - ramp(signs, 0.06, 0.14))


def repeated(values: Sequence[str]) -> float:
    """The share of values that another one has already shown."""
    return 1 - len(set(values)) / len(values) if values else 0.0


def variety(pairs: Pairs) -> float:
    """Glosses are about as many as the forms that they gloss. Categories are far fewer."""
    return min(len({value for _, value in pairs}) / len({fold(form) for form, _ in pairs}), 1.0) if pairs else 0.0


def inconstant(pairs: Pairs) -> float:
    """How often a form that recurs has another value than its usual one."""
    uses = Counter((fold(form), value) for form, value in pairs)
    usual: dict[str, int] = {}
    for (form, _), count in uses.items():
        usual[form] = max(usual.get(form, 0), count)
    recurrences = len(pairs) - len(usual)
    return (len(pairs) - sum(usual.values())) / (recurrences + 3)
