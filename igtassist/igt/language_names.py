"""Language tags for what tables call their languages: ISO codes, Glottocodes, names and IDs.

A language with no ISO code gets a private-use tag, as in FLEx, so that any format can hold it: `qaa-x-kela1234` for a
Glottocode, and `qaa-x-kela-name` for anything else.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto

from anyascii import anyascii

from igtassist.igt import language_tags
from igtassist.igt.model import Text
from igtassist.igt.spelling import nfc

Names = tuple[str, ...]  # all that one language is called in a table, the best first

_UNLISTED = "qaa"
_PRIVATE, _NAME = "qaa-x-", "-name"
_SUBTAG_LENGTH, _DIGEST_LENGTH = 8, 4
_GLOTTOCODE = re.compile(r"[a-z][a-z0-9]{3}\d{4}")
# Stricter than BCP 47, by which an ID such as `kha-north` would be one more way to write `kha`.
_TAG = re.compile(r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-\d{3})?(-fon[a-z]{3,5})?(-x(-[A-Za-z0-9]{1,8})+)?")


class Scheme(Enum):
    """How a tag names its language. Two tags of different schemes may or may not mean the same one."""

    CODE = auto()  # of ISO 639, or FLEx's for a language that has none
    GLOTTOCODE = auto()
    NAME = auto()
    ID = auto()  # such as `1` or `L2`, which means nothing outside its table
    UNLISTED = auto()  # the user has said that some files are in one language, which has no code


def scheme_of(tag: str) -> Scheme:
    if tag == _UNLISTED:
        return Scheme.UNLISTED
    if not tag.startswith(_PRIVATE):
        return Scheme.CODE
    private = tag.removeprefix(_PRIVATE)
    if _GLOTTOCODE.fullmatch(private):
        return Scheme.GLOTTOCODE
    if not private.endswith(_NAME):
        return Scheme.CODE
    return Scheme.NAME if private.removesuffix(_NAME).isalpha() else Scheme.ID


def tag_for(name: str) -> str:
    if _TAG.fullmatch(name):
        return name
    if _GLOTTOCODE.fullmatch(name):
        return _PRIVATE + name
    folded = nfc(name).casefold()
    if folded.isascii() and folded.isalnum() and len(folded) <= _SUBTAG_LENGTH:
        return _PRIVATE + folded + _NAME
    return _shortened(folded)


def tag_from_user(code: str) -> str:
    """The tag for what `--language` was given: a tag, a Glottocode, or a code for no language in particular."""
    if _GLOTTOCODE.fullmatch(code):
        return _PRIVATE + code
    return _UNLISTED if code and not language_tags.primary(code) else code


def tags_for(languages: Iterable[Names]) -> dict[Names, str]:
    """A tag of its own for each of one table's languages. A code that two varieties share is given to neither."""
    choices = {names: _choices(names) for names in languages}
    users = Counter(code for tags in choices.values() for code in set(map(language_tags.primary, tags)))
    found = {}
    for names, tags in choices.items():
        if set(names) == set(tags):  # the table has nothing but a tag for it
            found[names] = tags[0] if tags and language_tags.primary(tags[0]) else ""
            continue
        own = (tag for tag in tags if (code := language_tags.primary(tag)) and users[code] == 1)
        found[names] = next(own, None) or _shortened(" ".join(names))
    return found


def languages_of(texts: Iterable[Text]) -> set[str]:
    """Those that some sentences are declared to be in."""
    tags = {sentence.language or text.language for text in texts for sentence in text.sentences}
    return set(map(language_tags.primary, tags)) - {""}


def _choices(names: Names) -> list[str]:
    tags = [tag_for(name) for name in dict.fromkeys(names)]
    return sorted(tags, key=lambda tag: tag.endswith(_NAME))


def _shortened(name: str) -> str:
    """A name's first letters, and then some that stand for all of it."""
    start = re.sub(r"[^a-z0-9]", "", anyascii(name).lower())[: _SUBTAG_LENGTH - _DIGEST_LENGTH]
    digest = hashlib.sha256(name.encode(errors="replace")).digest()[:_DIGEST_LENGTH]
    letters = "".join(chr(ord("a") + byte % 26) for byte in digest)
    return _PRIVATE + start + letters + _NAME
