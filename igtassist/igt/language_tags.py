"""Language tags, and recognising the big languages that translations are written in."""

import re
from collections.abc import Iterable

# ELAN writes three-letter codes where FLEx writes two.
_PAIRS = "eng:en spa:es fra:fr fre:fr por:pt rus:ru deu:de ger:de ind:id zho:zh cmn:zh ara:ar swa:sw swh:sw nld:nl"
_PAIRS += " tur:tr ita:it hin:hi nep:ne tha:th vie:vi jpn:ja bis:bi fin:fi hun:hu fas:fa msa:ms hau:ha amh:am"
_SHORT = {pair[:3]: pair[4:] for pair in _PAIRS.split()}

_COMMON_WORDS = {
    "en": "the and of to is was that it he she they you his with for are this not there have then said",
    "es": "el los las que del una por con para pero es se su lo así está y de la en no",
    "fr": "le les des est une il elle dans pour pas qui je nous et du de la un que",
    "pt": "os as que não uma com para ele ela foi do da em é de um",
    "de": "der die das und ist nicht ein eine ich er sie mit den zu",
    "ru": "и в не на что он она я с это был как они мы у к",
    "id": "yang dan itu ini tidak saya dia dengan untuk mereka ada dari",
}
_VOCABULARIES = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}


def primary(tag: str) -> str:
    """The language that a tag such as `con-Latn-EC` declares, or "" if it declares none."""
    first, _, rest = tag.lower().replace("_", "-").partition("-")
    if first == "qaa" and "x-" in rest:
        # FLEx calls every unlisted language qaa, and names it in the private part.
        return "qaa-x-" + rest.partition("x-")[2].partition("-")[0]
    return "" if first in ("und", "mis", "zxx", "qaa") else _SHORT.get(first, first)


def recognise(sentences: Iterable[str]) -> str:
    """The big language that some sentences are in, or ""."""
    words = re.findall(r"\w+", " ".join(sentences).lower())
    shares = {
        language: sum(word in common for word in words) / len(words)
        for language, common in _VOCABULARIES.items()
        # Any language may share a short word or two with these.
        if len(common.intersection(words)) >= min(7, 1 + len(words) // 10)
    }
    best = max(shares, key=shares.__getitem__, default="")
    return best if shares.get(best, 0.0) > 0.12 else ""
