"""What whole lines can hold, and the lines as edits leave them."""

from collections.abc import Container, Mapping
from dataclasses import replace

from igtassist.converters.document import NO_ROOM
from igtassist.converters.lines import shapes
from igtassist.converters.lines.bundle import Bundle, word_line_for
from igtassist.converters.lines.columns import Style, cells
from igtassist.converters.lines.rewriting import TEXT, line_of, rewritten
from igtassist.igt import joined, leipzig, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import Analysis, Line, Word, is_word_line

_RETRIED = 50  # words of a sentence that are tried one by one, if they do not all fit


def fit(word: Word, analysis: Analysis, style: Style, spaced: Container[str] = ()) -> Analysis | None:
    """The analysis with nothing in it that would shift lines of this style.

    `spaced` are the values that the file itself has with spaces in them.
    """
    if not analysis.morphemes and word.morphemes:
        paired = leipzig.pair(leipzig.segmentation(word.morphemes), analysis.gloss)
        return fit(word, replace(analysis, morphemes=paired, gloss=""), style, spaced) if paired else None
    morphemes = analysis.morphemes
    if not word.morphemes:
        # A line would give `en=te`, under a gloss that is cut alike, back as two morphemes.
        morphemes = [part for morpheme in morphemes for part in joined.parts_of(morpheme)]
    # In columns, or alone under its word, a gloss is not cut at the marks in it.
    keeps_marks = style.columns or len(morphemes) == 1

    def on_a_line(line: str, value: str) -> str:
        value = value if value in spaced else leipzig.one_token(value)
        if is_word_line(line):
            return value
        value = leipzig.bare(value)  # the line puts the morpheme's own marks back
        return value if keeps_marks else leipzig.without_marks(value)

    analysis = slots.changed(replace(analysis, morphemes=morphemes), on_a_line)
    theirs = {morpheme.form for morpheme in word.morphemes}
    for morpheme in analysis.morphemes:
        morpheme.form = morpheme.form if morpheme.form in theirs else leipzig.line_form(morpheme.form)
        morpheme.typed_gloss = ""
    return analysis


def fit_in(bundle: Bundle, word: Word, analysis: Analysis, spaced: Container[str]) -> Analysis | None:
    """The same for one bundle, without the slots whose lines cannot take them."""
    fitted = fit(word, analysis, bundle.style, spaced)
    if fitted is None or (fitted.morphemes and word.gloss and Line.WORD_GLOSS not in bundle.lines):
        return None  # the gloss line already holds a gloss of the whole word
    as_word = fitted.as_word()

    def kept(line: str, value: str) -> str:
        return "" if bundle.is_unreadable(line_of(slots.Slot(line), as_word, bundle)) else value

    return slots.changed(fitted, kept) if any(map(bundle.is_unreadable, bundle.lines)) else fitted


def why_not(edit: Edit, style: Style) -> str:
    """What to tell someone whose analysis a line would not give back."""
    new = Analysis().with_lines_of(edit.new)
    values, fitted = slots.values(edit.new), fit(Word(edit.new.form), new, style) or new
    for slot, value in slots.values(fitted.as_word()).items():
        if slot in values and values[slot] != value and slot in edit.changed:
            return f"this file keeps its lines in step by spaces and hyphens. For “{values[slot]}”, type “{value}”."
    return NO_ROOM


def refusals(bundle: Bundle, edits: Mapping[int, Edit]) -> dict[int, str]:
    """Why some edits, by the position of their word in the bundle, would not read back."""

    def holds(chosen: Mapping[int, Edit]) -> bool:
        changes = {index: edit.new for index, edit in chosen.items()}
        return _reads_as(bundle, rewritten(bundle, changes), changes)

    if not edits or holds(edits):
        return {}
    held: dict[int, Edit] = {}
    for index, edit in edits.items() if len(edits) < _RETRIED else ():
        if holds(held | {index: edit}):
            held[index] = edit
    return {index: why_not(edit, bundle.style) for index, edit in edits.items() if index not in held}


def _reads_as(bundle: Bundle, lines: Mapping[str, str | None], changes: Mapping[int, Word]) -> bool:
    """Whether the bundle, with these lines in place of its own, holds its words as they are to be."""
    new = {line: text or "" for line, text in {**bundle.lines, **lines}.items()}
    after = Bundle(new.pop(TEXT, bundle.text), new, bundle.usual_style)
    if after.problem or len(after.words) != len(bundle.words):
        return False
    wanted = (changes.get(index, word) for index, word in enumerate(bundle.words))
    pairs = zip(wanted, after.words, strict=True)
    return all(slots.values(word) == slots.values(read) for word, read in pairs if word.is_word or word.morphemes)


def patched(bundle: Bundle, edits: Mapping[int, Edit], was: Mapping[str, str]) -> dict[str, str | None]:
    """The lines that differ after some edits, each with the white space before it. None: the line goes.

    `was` has the shapes of the lines that stood there before we first wrote suggestions into them.
    """
    changes = {index: edit.new for index, edit in edits.items()}
    plain: dict[str, str | None] = {line: " " + text for line, text in rewritten(bundle, changes).items()}
    emptied = {
        line_of(slot, edit.old, bundle)
        for edit in edits.values()
        for slot in slots.values(edit.old).keys() - slots.values(edit.new).keys()
    }
    if not emptied:
        return plain
    fillers = [word.form for word in bundle.words if not word.is_word]
    tidy = dict(plain)
    for line in emptied & plain.keys():
        texts = (cell.text for cell in cells(plain[line] or "", bundle.style))
        if any(text not in fillers and text.strip("*-=~–") for text in texts):
            continue
        # Nothing is left on this line, so it goes, or becomes the empty line that it was.
        shape = was.get(line)
        tidy[line] = (shapes.restored(shape, "") or plain[line]) if shape else shape
    old = {TEXT: bundle.text, **bundle.lines}
    now = old | tidy
    restored = {line: shapes.restored(shape, now[line] or "", fillers) for line, shape in was.items() if line in now}
    holds_ours = any(changes.get(index, word).suggested for index, word in enumerate(bundle.words))
    # A line that we added, and that stays, needs the columns as they are now.
    keeps_columns = holds_ours or any(tidy.get(line) for line in emptied - was.keys()) or None in restored.values()
    # A line may have been padded only for placeholders that are gone now.
    changed = {line: text for line, text in tidy.items() if (text or "").split() != old.get(line, "").split()}
    for lines in [tidy] if keeps_columns else [changed | restored, tidy]:
        if _reads_as(bundle, {line: text and text[1:] for line, text in lines.items()}, changes):
            return lines
    return plain


def row_for(line: str, *, has_morph_line: bool) -> str:
    """Where there is no morpheme line, a line of word glosses takes the morphemes' glosses once there are some."""
    shared = line.removeprefix("word-")
    return shared if not has_morph_line and word_line_for(shared) == line else line
