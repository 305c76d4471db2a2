"""Glosses that counting shows to be slips: a second way to write a label, a typo, a space, a look-alike letter."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import OSA, Levenshtein

from igtassist.igt import leipzig, slots
from igtassist.igt.model import Line, Word
from igtassist.igt.relabelling import with_label
from igtassist.igt.slots import WORD_GLOSS, Slot
from igtassist.igt.spelling import fold
from igtassist.project.uses import Sense
from igtassist.workflows.revising.doubts import Doubt, FindingKind, Usage, times
from igtassist.workflows.revising.word_glosses import with_word_gloss

_PIECE = re.compile(r"[^\W_]+")
_COMPARED = 30  # of a form's glosses, the commonest
_SPACES_ARE_USUAL = 1 / 3  # the share of the glosses of several words that have them, in a corpus that means them
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK")
_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХаеорсухΑΒΕΗΙΚΜΝΟΡΤΧ", "ABEKMHOPCTXaeopcyxABEHIKMNOPTX")


def gloss_slips(usage: Usage) -> Iterator[Doubt]:
    pieces = Counter[str]()
    for (_, gloss), count in usage.counts.items():
        pieces.update(dict.fromkeys(_PIECE.findall(gloss), count))
    yield from _label_variants(usage, pieces)
    yield from _twins(usage, pieces)
    yield from _spaces(usage)
    yield from _look_alikes(usage)


def _doubts(
    usage: Usage, sense: Sense, right: str, kind: FindingKind, subject: object, likelihood: float, detail: str
) -> Iterator[Doubt]:
    """One for each use of a sense, which is to get the gloss `right` if that is known."""
    for place, position in usage.places[sense]:
        new = _with_gloss(place.old, position, right) if right else None
        yield Doubt(kind, subject, likelihood, detail, replace(place, new=new))


def _with_gloss(word: Word, position: int, gloss: str) -> Word:
    if word.morphemes:
        return with_word_gloss(word, slots.with_values(word, {Slot(Line.GLOSS.value, position): gloss}))
    parts = enumerate(leipzig.cut(word.gloss))
    whole = "".join(lead + (gloss if index == position else own) + trail for index, (lead, own, trail) in parts)
    return slots.with_values(word, {WORD_GLOSS: whole})


def _label_variants(usage: Usage, pieces: Counter[str]) -> Iterator[Doubt]:
    """`3Pl` beside `3PL`, on whichever morphs. A word such as `all` may stand beside the label `ALL`."""
    usual = {fold(piece): piece for piece, _ in reversed(pieces.most_common())}
    for sense in usage.counts:
        for piece in dict.fromkeys(_PIECE.findall(sense[1])):
            twin = usual[fold(piece)]
            if twin != piece and all(usage.labels.is_label(own) or _is_mixed(own) for own in (piece, twin)):
                detail = f"the label {piece} is used {times(pieces[piece])}, and {twin} {times(pieces[twin])}."
                right = with_label(sense[1], piece, twin)
                yield from _doubts(usage, sense, right, FindingKind.VARIANT, (piece, twin), 0.97, detail)


def _is_mixed(piece: str) -> bool:
    return piece not in (piece.lower(), piece.upper(), piece.capitalize())


def _twins(usage: Usage, pieces: Counter[str]) -> Iterator[Doubt]:
    """A gloss that is nearly the same as a commoner one of its morph."""
    for form, glosses in usage.glosses.items():
        commonest = glosses.most_common(_COMPARED)
        for gloss, count in glosses.items():
            usual = (own for own in commonest if (own[1], _spread(usage, own[0])) > (count, _spread(usage, gloss)))
            judged = ((*_likeness(usage, pieces, (form, gloss), twin, uses), twin) for twin, uses in usual)
            likelihood, kind, twin = max(judged, default=(0.0, FindingKind.TYPO, ""))
            if likelihood:
                subject = _difference(gloss, twin) or (gloss, twin)
                detail = f"{form} is glossed ‘{gloss}’ {times(count)}, and ‘{twin}’ {times(glosses[twin])}."
                yield from _doubts(usage, (form, gloss), twin, kind, subject, likelihood, detail)


def _spread(usage: Usage, gloss: str) -> int:
    return usage.forms[gloss].total()


def _difference(one: str, other: str) -> tuple[str, str] | None:
    """The one piece in which two glosses differ."""
    pieces, twins = _PIECE.findall(one), _PIECE.findall(other)
    differing = [pair for pair in zip(pieces, twins, strict=False) if pair[0] != pair[1]]
    return differing[0] if len(pieces) == len(twins) and len(differing) == 1 else None


def _likeness(usage: Usage, pieces: Counter[str], sense: Sense, twin: str, uses: int) -> tuple[float, FindingKind]:
    """How likely a gloss is to be a slip for its twin, and not another gloss such as `2SG` is beside `1SG`."""
    gloss, count = sense[1], usage.counts[sense]
    if _letters(gloss) == _letters(twin) != "":
        return _variant_likelihood(usage, gloss, twin), FindingKind.VARIANT
    odd, usual = _difference(gloss, twin) or ("", "")
    if not odd or re.sub(r"\d", "", odd) == re.sub(r"\d", "", usual) or pieces[usual] <= pieces[odd]:
        return 0.0, FindingKind.TYPO
    rarity = (uses + pieces[usual] / 4) / (uses + pieces[usual] / 4 + count)
    # A piece that other morphs have too is a word or a label in its own right.
    novelty = 1.0 if pieces[odd] == count else 0.35
    short, long = sorted((fold(odd), fold(usual)), key=len)
    if OSA.distance(short, long) == 1 and len(long) > 2:
        is_inflected = long == short + "s" and not usage.labels.is_label(usual)
        return (0.6 if is_inflected else 0.98) * rarity * novelty, FindingKind.TYPO
    if len(short) > 1 and short[0] == long[0] and Levenshtein.distance(short, long) == len(long) - len(short):
        return (0.9 if usage.labels.is_label(usual) else 0.5) * rarity * novelty, FindingKind.VARIANT  # `PST`, `PAST`
    return 0.0, FindingKind.TYPO


def _variant_likelihood(usage: Usage, gloss: str, twin: str) -> float:
    """For two glosses with the same letters."""
    if ("?" in gloss) != ("?" in twin):
        return 0.0  # the linguist has noted a doubt
    if any(map(usage.labels.is_label, (gloss, twin))):
        return 0.93
    return 0.45 if gloss[1:] == twin[1:] else 0.8  # a capital may mark a name


def _letters(gloss: str) -> str:
    return "".join(_PIECE.findall(fold(gloss)))


def _spaces(usage: Usage) -> Iterator[Doubt]:
    """In a corpus that otherwise joins the words of a gloss."""
    joiners: dict[str, set[str]] = defaultdict(set)
    for gloss in usage.forms:
        for joiner in re.findall(r"(?<=[a-z])[ ._](?=[a-z])", gloss):
            joiners[joiner].add(gloss)
    usual = max("._", key=lambda joiner: len(joiners[joiner]))
    if len(joiners[" "]) > _SPACES_ARE_USUAL * sum(map(len, joiners.values())) and len(joiners[" "]) > 2:
        return
    for sense in (sense for sense in usage.counts if " " in sense[1]):
        right = re.sub(r"[._,;]? +[._]?", usual, sense[1])
        detail = f"a gloss has a space in it, as ‘{sense[1]}’ does, where the others have “{usual}”."
        yield from _doubts(usage, sense, right, FindingKind.SPACE, "", 0.85, detail)


def _look_alikes(usage: Usage) -> Iterator[Doubt]:
    for sense in usage.counts:
        if odd := _foreign_letter(gloss := sense[1]):
            detail = f"the gloss {gloss} has a look-alike letter: {odd} (U+{ord(odd):04X} {unicodedata.name(odd)})."
            right = latin if (latin := gloss.translate(_LOOK_ALIKES)).isascii() else ""
            yield from _doubts(usage, sense, right, FindingKind.LOOK_ALIKE, gloss, 0.99 if right else 0.6, detail)


def _foreign_letter(gloss: str) -> str:
    """A letter of one alphabet inside a word of another, such as a Cyrillic С in ACC."""
    for word in () if gloss.isascii() else re.findall(r"[^\W\d_]+", gloss):
        scripts = [unicodedata.name(letter, "").partition(" ")[0] for letter in word]
        mixed = [script for script, _ in Counter(scripts).most_common() if script in _ALPHABETS]
        if len(mixed) > 1:
            return str(word)[scripts.index(mixed[-1] if not word.isupper() or mixed[-1] != "LATIN" else mixed[0])]
    return ""
