"""New backslash and Toolbox files."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from igtassist.converters.lines import edits
from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import Style
from igtassist.converters.lines.rewriting import TEXT, rewritten
from igtassist.converters.patching.record import GUESS
from igtassist.converters.sfm.fields import REVIEW, usual_marker
from igtassist.igt import slots
from igtassist.igt.leipzig import on_a_line
from igtassist.igt.model import Analysis, Line, Sentence, Status, Text, Word


def _flat(text: str) -> str:
    return " ".join(text.split())


def _guesses(sentence: Sentence) -> list[str]:
    numbers = [str(n) for n, word in enumerate(sentence.words, 1) if word.statuses - {Status.HUMAN}]
    return [f"\\{REVIEW} {GUESS}: {' '.join(numbers)}"] if numbers else []


def _lines(sentence: Sentence, style: Style, wanted: Callable[[str], bool]) -> dict[str, str]:
    """A sentence's line of words, and the lines of its analysis."""
    words = [on_a_line(word) for word in sentence.words]
    bundle = Bundle(" ".join(word.form for word in words), {}, style)
    changes = {}
    for index, word in enumerate(words):
        is_whole = not word.morphemes or word.misaligned
        analysis = Analysis().with_lines_of(replace(word, morphemes=[]) if is_whole else word)
        analysis = slots.changed(analysis, lambda line, value: value if wanted(line) else "")
        if slots.values(analysis.as_word()) and (fit := edits.fit(Word(word.form), analysis, style)):
            changes[index] = replace(fit.as_word(word.form), kind=word.kind)
    return {TEXT: bundle.text} | rewritten(bundle, changes)


def write_backslash(texts: Sequence[Text]) -> bytes:
    blocks = []
    for sentence in (sentence for text in texts for sentence in text.sentences):
        own = _lines(sentence, Style(), lambda line: line in (Line.GLOSS, Line.WORD_GLOSS, Line.CATEGORY))
        lines = ["\\t " + own[TEXT]]
        lines += [
            f"\\{usual_marker(line, short=True)} {own[line]}" for line in (Line.MORPH, Line.CATEGORY) if line in own
        ]
        lines.append("\\g " + own.get(Line.GLOSS, ""))
        if sentence.translations:
            lines.append("\\l " + _flat(sentence.translation()))
        blocks.append("\n".join(lines + _guesses(sentence)) + "\n")
    return "\n".join(blocks).encode()


def _bundle(sentence: Sentence) -> list[str]:
    lines = _lines(sentence, Style(columns=True, padded=True), lambda line: line != Line.WORD_CATEGORY)
    order = [TEXT, Line.CORRECTED, *Line]
    names = sorted(lines, key=lambda line: order.index(line.partition(":")[0]))
    return [f"\\{'tx' if line == TEXT else usual_marker(line)} {lines[line]}" for line in names]


def write_toolbox(texts: Sequence[Text]) -> bytes:
    lines = ["\\_sh v3.0  400  Text"]
    for count, text in enumerate(texts, 1):
        lines += ["", f"\\id {_flat(text.title) or count}"]
        for number, sentence in enumerate(text.sentences, 1):
            lines += ["", f"\\ref {_flat(sentence.id) or number}"]
            if sentence.start is not None and sentence.end is not None:
                lines += [f"\\ELANBegin {sentence.start / 1000:.3f}", f"\\ELANEnd {sentence.end / 1000:.3f}"]
            if sentence.speaker:
                lines.append(f"\\ELANParticipant {_flat(sentence.speaker)}")
            lines += _bundle(sentence)
            for index, translation in enumerate(sentence.translations.values()):
                lines.append(f"\\ft{index + 1 if index else ''} {_flat(translation)}")
            lines += [f"\\nt {_flat(note)}" for note in sentence.notes] + _guesses(sentence)
    return "\r\n".join([*lines, ""]).encode()
