"""How a project marks a word as a name, a false start or a word of another language."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Word
from igtassist.igt.spelling import word_key
from igtassist.project import settings_change

ITSELF = "{word}"  # in the place of a gloss: the word is repeated there
# Each kind, with what corpora commonly call it.
_USUAL = {
    "name": re.compile(r"\Wname|name\W|p\.?n|n\.?pr(op)?|prop(er)?\.?n(ame|oun)?|(?-i:NAME)", re.IGNORECASE),
    "other-language": re.compile(r"\W?(cs|fm|loan|foreign|code.?switch\w*)\W?", re.IGNORECASE),
    "false-start": re.compile(r"\W?(fs|f\.s|false.?start)\W?", re.IGNORECASE),
}
KINDS = tuple(_USUAL)


class Mark(NamedTuple):
    """With no gloss, a marked word is left empty for good."""

    gloss: str = ""
    category: str = ""

    def is_on(self, part: Word | Morpheme) -> bool:
        has_gloss = _repeats(part.gloss, part.form) if self.gloss == ITSELF else part.gloss == self.gloss != ""
        return has_gloss and self.category in ("", leipzig.bare(part.category))


@dataclass
class ProjectMarks:
    """Those that the user has chosen for some files and folders."""

    paths: Sequence[Path] = ()
    chosen: dict[str, Mark] = field(default_factory=dict)  # by kind

    def choose(self, kind: str, mark: Mark) -> None:
        if self.chosen.get(kind) == mark:
            return
        for path in self.paths:
            settings_change.store(path, {_setting_of(kind): list(mark)})
        self.chosen[kind] = mark


def _repeats(gloss: str, form: str) -> bool:
    return word_key(gloss) == word_key(form) != ""


def _setting_of(kind: str) -> str:
    return "mark_" + kind.replace("-", "_")


def from_settings(values: Mapping[str, Sequence[str]]) -> dict[str, Mark]:
    return {kind: Mark(*values[_setting_of(kind)]) for kind in KINDS if _setting_of(kind) in values}


def is_marked(part: Word | Morpheme, marks: Mapping[str, Mark]) -> bool:
    """A word is, if any of its morphemes is."""
    parts: list[Word | Morpheme] = [part, *part.morphemes] if isinstance(part, Word) else [part]
    return any(mark.is_on(own) for mark in marks.values() for own in parts)


def seen_in(uses: Iterable[tuple[str, str, str, int]]) -> dict[str, Mark]:
    """The marks that a corpus seems to use. Each use is a form with its gloss, its category and their count."""
    found: dict[str, Counter[Mark]] = {kind: Counter() for kind in KINDS}
    for form, gloss, category, count in uses:
        for kind, usual in _USUAL.items():
            mark = Mark(ITSELF if _repeats(gloss, form) else gloss, category)
            if usual.fullmatch(gloss):
                found[kind][mark] += count
            elif usual.fullmatch(category):
                found[kind][mark] += 1  # else the gloss of the commonest name would pass for the mark
    return {kind: marks.most_common(1)[0][0] for kind, marks in found.items() if marks}
