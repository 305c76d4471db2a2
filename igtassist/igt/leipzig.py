"""Words written as the Leipzig rules write them: `ev-ler=de` over `house-PL=LOC`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from igtassist.igt.model import AFFIX, CLITIC, MARKS, Morpheme, Word

EMPTY = "***"  # Toolbox's sign for "no analysis"
EN_DASH = "–"
_ALL_MARKS = MARKS + EN_DASH
_JOINT = re.compile(f"(?<=[^{_ALL_MARKS}])([{_ALL_MARKS}])(?=[^{_ALL_MARKS}])")
_INNER_MARK = re.compile(f"[{_ALL_MARKS}]")
INFIX = re.compile(r"<([^<>]+)>")
INFIX_BRACKETS = ("<>", "‹›", "⟨⟩", "〈〉")
_TO_ANGLES = str.maketrans("".join(INFIX_BRACKETS), "<>" * len(INFIX_BRACKETS))
ZERO = "∅"


def one_token(text: str) -> str:
    return "_".join(text.split())


def line_form(form: str) -> str:
    """A morpheme's form with nothing in it that would cut it in two on a line."""
    return _INNER_MARK.sub("\N{NON-BREAKING HYPHEN}", one_token(form)) or ZERO


def without_marks(gloss: str) -> str:
    """A gloss with a full stop for each boundary mark in it, by Leipzig rule 4."""
    return _INNER_MARK.sub(".", gloss)


def value(text: str) -> str:
    """What a field holds, without padding or a placeholder."""
    text = text.strip()
    return "" if text.strip(_ALL_MARKS) == EMPTY else text


def unmark(text: str) -> tuple[str, str, str]:
    """The boundary mark before a form, the form, and the mark after it."""
    lead = text[0] if text[:1] and text[0] in MARKS else ""
    rest = text[len(lead) :]
    trail = rest[-1] if rest[-1:] and rest[-1] in MARKS else ""
    return lead, rest[: len(rest) - len(trail)].strip(), trail


def bare(text: str) -> str:
    """What a field under a morpheme holds, without the boundary marks that it may repeat."""
    typed = value(text)
    return typed.strip(MARKS).strip() or typed


def morpheme(form: str, gloss: str = "") -> Morpheme:
    """A morpheme from fields that carry their own marks, as in FLEx, ELAN and Toolbox."""
    lead, letters, trail = unmark(value(form))
    typed, clean = value(gloss), bare(gloss)
    return Morpheme(letters, clean, lead, trail, typed_gloss=typed if typed != clean else "")


@lru_cache(maxsize=2**16)
def cut(token: str) -> tuple[tuple[str, str, str], ...]:
    """Each part of a hyphenated token, with the mark before it and, for the last, the mark after it."""
    lead, inner, trail = unmark(token)
    if not inner:
        return (("", token, ""),)
    pieces = _JOINT.split(inner)
    leads = [lead, *(AFFIX if mark == EN_DASH else mark for mark in pieces[1::2])]
    trails = [""] * (len(leads) - 1) + [trail]
    return tuple(zip(leads, pieces[::2], trails, strict=True))


def is_lone_mark(text: str) -> bool:
    """A hyphen in a cell of its own joins its neighbours, as in a compound, and is no morpheme."""
    return len(text) == 1 and text in _ALL_MARKS


def is_label(gloss: str) -> bool:
    """Whether a gloss looks grammatical: `PL`, `3sg`, `1.SG`."""
    return gloss.upper() == gloss != gloss.lower() or gloss[:1].isdigit()


def stem_rank(form: str, gloss: str) -> tuple[bool, int]:
    """Highest for a word's likeliest stem: the longest of its morphemes that is not glossed by a label."""
    return not is_label(gloss), len(form)


def with_angle_brackets(text: str) -> str:
    """The text with plain angle brackets for the others that infixes are written in."""
    return text.translate(_TO_ANGLES)


def _split_infixes(text: str) -> tuple[str, list[tuple[int, str]]]:
    """`n<um>ari` is the host `nari`, with `um` after its first letter (Leipzig rule 9)."""
    pieces = INFIX.split(text)
    host = "".join(pieces[::2])
    if len(pieces) == 1 or not host or "<" in host:  # `<<fs>>` marks a false start
        return text, []
    offsets = accumulate(map(len, pieces[::2]))
    return host, list(zip(offsets, pieces[1::2], strict=False))


def pair(forms: str, glosses: str) -> list[Morpheme] | None:
    """The morphemes of a hyphenated word and its gloss, or None if their parts do not pair up."""
    parts = cut(forms)
    labels = [label for _, label, _ in cut(glosses)] if value(glosses) else [""] * len(parts)
    if len(parts) == 1 and len(labels) > 1:
        labels = [unmark(glosses)[1]]
    if len(parts) != len(labels):
        return None
    morphemes = [
        Morpheme(value(form), value(label), lead, trail)
        for (lead, form, trail), label in zip(parts, labels, strict=True)
    ]
    # A line does not say which side of a hyphen is the affix: those before the likeliest stem are prefixes.
    if len(morphemes) > 1:
        stem = max(range(len(morphemes)), key=lambda i: stem_rank(parts[i][1], labels[i]))
        for i in range(stem):
            morphemes[i].trail, morphemes[i + 1].lead = morphemes[i + 1].lead, ""
    if "<" in forms:
        return [part for host in morphemes for part in _with_infixes(host)]
    return morphemes


def _with_infixes(whole: Morpheme) -> list[Morpheme]:
    """Angle brackets mark an infix only where the gloss has them too, or is still to come."""
    form, infixes = _split_infixes(whole.form)
    gloss, labels = _split_infixes(whole.gloss) if whole.gloss else ("", [(0, "")] * len(infixes))
    if not infixes or len(infixes) != len(labels):
        return [whole]
    found = [replace(whole, form=form, gloss=value(gloss))]
    for (offset, infix), (_, label) in zip(infixes, labels, strict=True):
        found.append(Morpheme(infix, value(label), AFFIX, AFFIX, inside=offset))
    return found


def split(token: str, morphemes: Sequence[Morpheme]) -> list[str] | None:
    """A hyphenated token's value for each of these morphemes, or None if it has another number of parts."""
    if len(morphemes) == 1:
        return [unmark(value(token))[1]]
    values = [text for _, text, _ in cut(token)]
    if any(m.inside is not None for m in morphemes):
        parts = map(_split_infixes, values)
        values = [text for host, infixes in parts for text in (host, *(infix for _, infix in infixes))]
    return list(map(value, values)) if len(values) == len(morphemes) else None


def joint(left: Morpheme, right: Morpheme) -> str:
    """The mark between two neighbours."""
    return CLITIC if CLITIC in (left.trail, right.lead) else right.lead or left.trail or AFFIX


def join(morphemes: Sequence[Morpheme], values: Sequence[str], *, spelled: bool = False) -> str:
    """One value for each morpheme, joined by the morphemes' marks. `spelled` says that the values are the forms."""
    if len(morphemes) == len(values) == 1:
        return morphemes[0].lead + values[0] + morphemes[0].trail
    hosts: list[Morpheme] = []
    texts: list[str] = []
    added = 0  # letters of infixes that the last host has taken in
    for morpheme, text in zip(morphemes, values, strict=True):
        if morpheme.inside is None or not hosts:
            hosts.append(morpheme)
            texts.append(text)
            added = 0
            continue
        if spelled:
            at = morpheme.inside + added
        else:
            at = added if 2 * morpheme.inside <= len(hosts[-1].form) else len(texts[-1])
        texts[-1] = f"{texts[-1][:at]}<{text}>{texts[-1][at:]}"
        added += len(text) + 2
    if not hosts:
        return ""
    leads = [hosts[0].lead, *map(joint, hosts, hosts[1:])]
    return "".join(lead + text for lead, text in zip(leads, texts, strict=True)) + hosts[-1].trail


def segmentation(morphemes: Sequence[Morpheme]) -> str:
    return join(morphemes, [m.form for m in morphemes], spelled=True)


def glosses(morphemes: Sequence[Morpheme]) -> str:
    """The hyphenated gloss, or "" if no morpheme has one."""
    return join(morphemes, [m.gloss or EMPTY for m in morphemes]) if any(m.gloss for m in morphemes) else ""


def gloss_of(word: Word) -> str:
    """What stands under a word on a gloss line."""
    return glosses(word.morphemes) or word.gloss


def on_a_line(word: Word) -> Word:
    """A word with one gloss, and with nothing in it that would shift a line's alignment."""
    morphemes = [
        replace(m, form=line_form(m.form), gloss=without_marks(one_token(m.gloss)), typed_gloss="")
        for m in word.morphemes
    ]
    gloss = "" if morphemes and not word.misaligned else one_token(word.gloss)
    return replace(word, form=one_token(word.form) or EMPTY, morphemes=morphemes, gloss=gloss)


def label_runs(gloss: str) -> list[tuple[str, bool]]:
    """A gloss in pieces, each with whether it is a grammatical label, to be set in small capitals."""
    pieces = re.findall(r"[^\W_]+|[\W_]+", gloss)
    return [(piece, piece != "I" and is_label(piece)) for piece in pieces]
