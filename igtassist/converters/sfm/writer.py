"""New backslash and Toolbox files."""

from collections.abc import Sequence

from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import Style
from igtassist.converters.lines.rewriting import rewritten
from igtassist.converters.patching.record import GUESS
from igtassist.converters.sfm.fields import REVIEW
from igtassist.igt import leipzig
from igtassist.igt.leipzig import EMPTY, line_gloss, on_a_line
from igtassist.igt.model import AFFIX, Sentence, Status, Text, Word


def _flat(text: str) -> str:
    return " ".join(text.split())


def _guesses(sentence: Sentence) -> list[str]:
    numbers = [str(n) for n, word in enumerate(sentence.words, 1) if word.statuses - {Status.HUMAN}]
    return [f"\\{REVIEW} {GUESS}: {' '.join(numbers)}"] if numbers else []


def write_backslash(texts: Sequence[Text]) -> bytes:
    blocks = []
    for sentence in (sentence for text in texts for sentence in text.sentences):
        words = [on_a_line(word) for word in sentence.words]
        lines = ["\\t " + " ".join(word.form for word in words)]
        morphs, glosses = rewritten(Bundle(lines[0][3:], "", "", "", Style()), dict(enumerate(words)))
        if morphs:
            lines.append("\\m " + morphs)
        if any(m.category for word in words for m in word.morphemes):
            labels = [leipzig.join(w.morphemes, [line_gloss(m.category) for m in w.morphemes]) or EMPTY for w in words]
            lines.append("\\p " + " ".join(labels))
        lines.append("\\g " + (glosses if any(map(leipzig.gloss_of, words)) else ""))
        if sentence.translations:
            lines.append("\\l " + _flat(sentence.translation()))
        blocks.append("\n".join(lines + _guesses(sentence)) + "\n")
    return "\n".join(blocks).encode()


def _columns(word: Word) -> list[tuple[str, str, str, str]]:
    blank = EMPTY if word.is_word else word.form
    if not word.morphemes or word.gloss:
        return [
            (
                word.form,
                (EMPTY if word.gloss else blank).ljust(len(word.aside.encode())),
                word.gloss or blank,
                line_gloss(word.category),
            )
        ]
    columns = []
    for index, m in enumerate(word.morphemes):
        lead = m.lead or (AFFIX if index and not word.morphemes[index - 1].trail else "")
        columns.append(
            (
                "" if index else word.form,
                *(lead + text + m.trail for text in (m.form, m.gloss or EMPTY, line_gloss(m.category))),
            )
        )
    return columns  # type: ignore[return-value]


def _bundle(words: list[Word]) -> list[str]:
    columns = [column for word in words for column in _columns(word)]
    wanted = [
        True,
        any(word.morphemes for word in words),
        any(map(leipzig.gloss_of, words)),
        any(m.category for word in words for m in word.morphemes),
    ]
    # Toolbox counts its columns in bytes.
    widths = [
        max(len(cell.encode()) for cell, used in zip(column, wanted, strict=True) if used) + 1 for column in columns
    ]
    return [
        f"\\{marker} "
        + "".join(c[row] + " " * (w - len(c[row].encode())) for c, w in zip(columns, widths, strict=True)).rstrip()
        for row, marker in enumerate(("tx", "mb", "ge", "ps"))
        if wanted[row]
    ]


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
            lines += _bundle([on_a_line(word) for word in sentence.words])
            for index, translation in enumerate(sentence.translations.values()):
                lines.append(f"\\ft{index + 1 if index else ''} {_flat(translation)}")
            lines += [f"\\nt {_flat(note)}" for note in sentence.notes] + _guesses(sentence)
    return "\r\n".join([*lines, ""]).encode()
