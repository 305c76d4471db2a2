"""A sentence's punctuation where the lines of an analysis repeat it, as in `gel-di.` over `come-PST.`"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from igtassist.igt import leipzig, slots
from igtassist.igt.model import MARKS, Kind, Line, Morpheme, Status, Word
from igtassist.igt.orthography import Orthography
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import APOSTROPHES, peel

# These end no morph, even where the text lacks them. The others can also mark doubt, length or an optional part.
_STOPS = ".,;…。、，；،؛।॥።፣။၊"
_OPENING = '"¿¡.…—'
_CLOSING = _STOPS + '"?!:—？！：؟'
_BRACKETS_AND_QUOTES = ("Ps", "Pe", "Pi", "Pf")  # Unicode's categories
_PAIRS = ("()", "[]", "{}", "‹›", "⟨⟩", "〈〉", "«»")
_PARTNERS = {pair[side]: pair[1 - side] for pair in _PAIRS for side in (0, 1)}
_ABBREVIATED = re.compile(r"[._ ]([a-z]|sth|smth|sb|smb|sp|etc)\.$")  # as `hit.s.o.` is, with a full stop of its own
_FIRST, _LAST = 0, -1


def _is_mark(character: str, marks: str) -> bool:
    return character in marks or unicodedata.category(character) in _BRACKETS_AND_QUOTES


def is_sentence_mark(token: str) -> bool:
    """Whether a token is only stops, quotation marks and brackets. `???` stands for a word that was not understood."""
    return bool(token) and "??" not in token and all(_is_mark(c, _OPENING + _CLOSING) for c in token)


class _Edge(NamedTuple):
    """Punctuation at the start or at the end of a word, on one line."""

    line: str
    side: int
    text: str


@dataclass
class Repeated:
    """The punctuation in one word's analysis."""

    edges: list[_Edge] = field(default_factory=list)
    # Punctuation that has a morph cell of its own, before the word and after it.
    opening: list[Morpheme] = field(default_factory=list)
    closing: list[Morpheme] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.edges or self.opening or self.closing)

    def taken_from(self, word: Word) -> Word:
        """A copy of the word that this was found in, without it."""
        bare = slots.copy(word)
        bare.morphemes = bare.morphemes[len(self.opening) : len(bare.morphemes) - len(self.closing)]
        for line, side, text in self.edges:
            value = _value(bare, line, side)
            _set(bare, line, side, value.removeprefix(text) if side == _FIRST else value.removesuffix(text))
        return bare

    def without_cells(self) -> "Repeated":
        """The same punctuation, all of it on morphs. A word that is cut anew has no cell for it."""
        edges = list(self.edges)
        edges += [_Edge(Line.MORPH, _FIRST, cell.form) for cell in reversed(self.opening)]
        edges += [_Edge(Line.MORPH, _LAST, cell.form) for cell in self.closing]
        return Repeated(edges)

    def put_on(self, word: Word) -> Word:
        """A copy of any analysis of that word, with this punctuation on the lines that are filled."""
        written = slots.copy(word)
        for line, side, text in self.edges:
            if value := _value(written, line, side):
                _set(written, line, side, text + value if side == _FIRST else value + text)
        if written.morphemes:
            written.morphemes = [*self.opening, *written.morphemes, *self.closing]
        return written


def _index(word: Word, side: int) -> int:
    """The place of the first morpheme or of the last. An infix is listed after its host, but does not end it."""
    return [index for index, morpheme in enumerate(word.morphemes) if morpheme.inside is None][side]


def _slot(word: Word, line: str, side: int) -> Slot:
    is_of_morphemes = word.morphemes and not line.startswith("word-")
    return Slot(line, _index(word, side) if is_of_morphemes else None)


def _value(word: Word, line: str, side: int) -> str:
    if line == Line.MORPH and word.morphemes:
        return word.morphemes[_index(word, side)].form
    return slots.values(word).get(_slot(word, line, side), "")


def _set(word: Word, line: str, side: int, value: str) -> None:
    if line != Line.MORPH:
        slot = _slot(word, line, side)
        slots.put(word, slot, value, slots.status(word, slot))
        return
    index = _index(word, side)
    added = len(value) - len(word.morphemes[index].form)
    word.morphemes[index].form = value
    for infix in word.morphemes[index + 1 :] if side == _FIRST else ():
        if infix.inside is None:
            break
        infix.inside += added


def _marks_in_text(words: Sequence[Word], index: int, side: int) -> str:
    """The punctuation that the text has on one side of a word, joined to it or in tokens of its own."""
    found = peel(words[index].form)[side]
    step = -1 if side == _FIRST else 1
    index += step
    while 0 <= index < len(words) and words[index].kind is Kind.PUNCTUATION:
        found += words[index].form
        index += step
    marks = _OPENING if side == _FIRST else _CLOSING
    return "".join(c for c in found if _is_mark(c, marks))


def _edge(value: str, side: int, marks: str, whole: str) -> str:
    """The run of these marks on one side of a value. A bracket stays if its partner is inside the `whole` token."""
    if not any(map(str.isalnum, value)) and leipzig.ZERO not in value:
        return ""
    inside = peel(whole)[1]
    outermost_first = peel(value)[side] if side == _FIRST else peel(value)[side][::-1]
    size = 0
    for character in outermost_first:
        has_partner = character in _PARTNERS and _PARTNERS[character] in inside
        if has_partner or character not in marks + APOSTROPHES:
            break
        size += 1
    edge = value[:size] if side == _FIRST else value[len(value) - size :]
    rest = value[size:] if side == _FIRST else value[: len(value) - size]
    return "" if rest[side] in MARKS else edge


def _is_lone(morpheme: Morpheme, marks: str) -> bool:
    """Whether a morph cell holds only punctuation, with nothing but punctuation or a placeholder under it."""
    is_glossed = any(map(str.isalnum, morpheme.gloss)) or (morpheme.gloss and morpheme.status is not Status.HUMAN)
    return bool(morpheme.form) and not morpheme.marked.strip(marks) and not is_glossed


def _may_have_marks(word: Word) -> bool:
    """A quick test, which nearly every word of a corpus fails."""
    values = [word.gloss, *word.other_glosses.values()]
    for morpheme in word.morphemes:
        values += (morpheme.form, morpheme.gloss, *morpheme.other_glosses.values())
    return any(map(_has_outer_marks, values))


@lru_cache(maxsize=2**17)
def _has_outer_marks(value: str) -> bool:
    before, _, after = peel(value)
    return any(_is_mark(character, _OPENING + _CLOSING) for character in before + after)


def repeated_in(words: Sequence[Word], index: int, orthography: Orthography) -> Repeated:
    """What the analysis of one of a sentence's words has of its punctuation. Symbols that are letters do not count."""
    word, found = words[index], Repeated()
    if not word.is_word or word.misaligned or not _may_have_marks(word):
        return found
    letters = orthography.letters_in(word.form)
    in_text = {side: _marks_in_text(words, index, side) for side in (_FIRST, _LAST)}
    marks = {_FIRST: in_text[_FIRST], _LAST: in_text[_LAST] + _STOPS}
    marks = {side: "".join(c for c in own if c not in letters) for side, own in marks.items()}

    inner = list(word.morphemes)
    while len(inner) > 1 and _is_lone(inner[0], marks[_FIRST]) and not inner[1].lead:
        found.opening.append(inner.pop(0))
    while len(inner) > 1 and _is_lone(inner[-1], marks[_LAST]) and not inner[-2].trail:
        found.closing.insert(0, inner.pop())
    word = found.taken_from(word)

    gloss_lines = dict.fromkeys(slot.line for slot in slots.values(word) if Line.GLOSS in slot.line)
    for side in (_FIRST, _LAST):
        on_morph = _edge(_value(word, Line.MORPH, side), side, marks[side], leipzig.segmentation(word.morphemes))
        if on_morph:
            found.edges.append(_Edge(Line.MORPH, side, on_morph))
        # Under a form with no such mark, `what?` and `corn(M)` are glosses as they stand.
        on_form = "" if word.morphemes else peel(word.form)[side]
        repeated = (c for c in in_text[side] if c in marks[side] and c in _STOPS + on_form)
        gloss_marks = on_morph + "".join(repeated)
        for line in gloss_lines if gloss_marks else ():
            gloss = _value(word, line, side)
            on_gloss = _edge(gloss, side, gloss_marks, leipzig.gloss_of(word))
            if on_gloss and (on_morph or not _ABBREVIATED.search(gloss)):
                found.edges.append(_Edge(line, side, on_gloss))
    return found


def with_spelled_marks(words: Sequence[Word], letters: Orthography | None = None) -> list[Word]:
    """The words, each joined with a token of punctuation beside it that its morphs have too, such as a glottal `?`.

    With `letters`, only the symbols that are letters there are joined, and brackets as in `su(a)`.
    """

    def belongs(mark: str, token: str) -> bool:
        has_partner = mark in _PARTNERS and _PARTNERS[mark] in peel(token)[1]
        return letters is None or has_partner or mark in letters.letters_in(token)

    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else Word("")
        form = last.form + word.form
        if _is_bare_mark(word) and last.morphemes and _continues(last, word.form) and belongs(word.form[0], form):
            joined[-1] = slots.copy(last)
        elif _is_bare_mark(last) and word.morphemes and _opens(word, last.form) and belongs(last.form[-1], form):
            joined[-1] = slots.copy(word)
        else:
            joined.append(word)
            continue
        joined[-1].form = form
    return joined


def _is_bare_mark(word: Word) -> bool:
    return word.kind is Kind.PUNCTUATION and bool(word.form) and not word.statuses


def _continues(word: Word, marks: str) -> bool:
    return marks[0] in peel(_value(word, Line.MORPH, _LAST))[_LAST] and not word.form.endswith(marks[0])


def _opens(word: Word, marks: str) -> bool:
    return marks[-1] in peel(_value(word, Line.MORPH, _FIRST))[_FIRST] and not word.form.startswith(marks[-1])
