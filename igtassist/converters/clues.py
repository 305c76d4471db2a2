"""What the name and the values of a tier or marker say about its role."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TypeVar

from rapidfuzz.distance import Indel

from igtassist.igt.leipzig import EN_DASH
from igtassist.igt.model import MARKS
from igtassist.igt.spelling import fold, plain

Item = TypeVar("Item")

# Earlier roles win: `morph-gls` is a gloss and `morph-type` is neither. Long names match as beginnings.
_NAMES = {
    "type": "type",
    "homograph": "hn",
    "citation": "cf lx lemma underlying citation",
    "other": "graid refind isnref ph phon algn title source variant glsappend glsprepend lit literal date dt media",
    "category": "ps pos p msa rx cat categ wortart",
    "note": "nt note notes nota notas comment coment remark cmt notiz",
    "id": "ref id segnum",
    "translation": "ft f l fe fn fte ftn tr tf trans translat tradu ubersetz free перевод terjemah english espanol",
    "gloss": "ge gl g gn gls gloss glosa glose глос",
    "morph": "mb m mr morph morf морф segment",
    "word": "wd w word words wort mot mots palabra слов token",
    "text": "tx t text txt transcri transkri orth utterance sentence phrase baseline",
}
_NAME_LISTS = {role: [plain(name) for name in names.split()] for role, names in _NAMES.items()}
_CATEGORIES = frozenset(
    "n v vt vi adj adv pro pron pn prep post postp conj det dem num part ptcl prt interj intj aux cop noun verb "  # noqa: SIM905
    "nprop propn sfx pfx aff suff pref suffix prefix stem root clitic enclitic adp".split()
)
_LABEL = re.compile(r"[A-Z]{2,}|[1-3](?i:sg|pl|du|s\b|p\b)")
_INNER_MARK = re.compile(f"\\S[{MARKS}{EN_DASH}]\\S")


@lru_cache(maxsize=4096)
def hint(name: str) -> str:
    """The role that a name suggests, or ""."""
    name = re.sub(r"@.*|^[^-]*_(?=(phrase|word|morph)-)", "", name)
    if flex := re.match(r"(phrase|word|morph)-(txt|gls)\b", name):
        level, item = flex.groups()
        if item == "txt":
            return "text" if level == "phrase" else level
        return "translation" if level == "phrase" else "gloss"
    words = [plain(word) for word in re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))]
    if len(words) > 1:
        words = [word for word in words if len(word) > 1]  # a lone letter beside a name is a speaker
    for role, names in _NAME_LISTS.items():
        if any(w == n or (len(n) > 3 and n not in ("trans", "phon") and w.startswith(n)) for w in words for n in names):
            return role
    return ""


def forced(name: str, tiers: Iterable[tuple[str, str]]) -> str:
    """The role that the user gave a name with --tier, or ""."""
    name = fold(name)
    patterns = ((role, fold(pattern).removeprefix("\\")) for role, pattern in tiers)
    return next((role for role, pattern in patterns if name == pattern or fnmatchcase(name, pattern)), "")


def overturns(name: str, rivals: Iterable[str], tiers: Iterable[tuple[str, str]], pinned: Mapping[str, str]) -> bool:
    """Whether --tier gives a name another role than it had when we wrote, or the role that a rival had."""
    role = forced(name, tiers)
    if not role:
        return False
    return pinned[name] != role if name in pinned else any(pinned.get(rival) == role for rival in rivals)


def sample(items: Sequence[Item], most: int = 150) -> Sequence[Item]:
    return items[:: len(items) // most + 1]


def share(facts: Iterable[float]) -> float:
    found = list(facts)
    return sum(found) / len(found) if found else 0.0


def echo(pairs: Iterable[tuple[str, str]]) -> float:
    """From 0 to 1: how nearly the two sides spell the same thing."""
    bare = ((plain(one[:300]), plain(other[:300])) for one, other in pairs)
    return share(Indel.normalized_similarity(one, other) for one, other in bare if one and other)


def labelled(values: Iterable[str]) -> float:
    """The share of tokens that hold a grammatical label."""
    return share(bool(_LABEL.search(token)) for value in values for token in value.split())


def hyphenated(values: Iterable[str]) -> float:
    """The share of tokens with a morpheme boundary inside."""
    return share(bool(_INNER_MARK.search(token)) for value in values for token in value.split())


def categorial(values: Iterable[str]) -> float:
    """The share of values that start with a usual name for a part of speech."""
    return share(re.split(r"[\W\d_]+", value.strip(MARKS + " ").lower())[0] in _CATEGORIES for value in values)


def is_numbering(values: Sequence[str]) -> bool:
    """References differ in little but their numbers. Digits alone say nothing: they may mark tone."""
    frames = {re.sub(r"\d+[a-z]?\b|\d+", "", value) for value in values}
    counting = r"\d" if len(values) > 3 else r"\d{3}|(^|[\W_])\d+$"
    return len(frames) <= 1 + len(values) // 4 and share(bool(re.search(counting, v)) for v in values) > 0.7


def is_prose(values: Sequence[str]) -> bool:
    text = "".join(values)[:3000]
    return share(c in "#_<>@\\|" for c in text) < 0.04 and share(map(str.isalpha, text)) > 0.4


def glossiness(pairs: Sequence[tuple[str, str]]) -> float:
    """About 1 for glosses of these forms; lower for parts of speech, numbers and other spellings."""
    values = [value for _, value in pairs]
    if not values or share(any(map(str.isalpha, value)) for value in values) < 0.4:
        return 0.0
    variety = min(len(set(values)) / len({fold(form) for form, _ in pairs}), 1.0)
    lexical = min(2 * share(bool(re.search(r"[^\W\d_]{3}", value)) and not value.isupper() for value in values), 1.0)
    copied = max(echo(pairs) - 0.4, 0.0) * (0.5 if labelled(values) > 0.015 else 2.5)
    return (
        0.8 * variety + 0.2 * lexical + min(labelled(values), 0.2) - copied - max(categorial(values) - 0.25, 0.0) * 1.5
    )
