"""Filling and settling words in whole lines, for the formats that keep a sentence that way."""

from collections.abc import Mapping, Sequence

from igtassist.converters.document import Verdict
from igtassist.converters.lines.bundle import Bundle
from igtassist.converters.lines.columns import cells
from igtassist.converters.lines.rewriting import fit, rewritten
from igtassist.converters.patching import record
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Status, Word

# The morpheme line and the gloss line. None stands for a line that is not there.
Lines = Sequence[str | None]


def fitted(bundle: Bundle, fills: Mapping[int, Analysis], *, pinned: bool = False) -> dict[int, Analysis]:
    """The analyses that these lines can hold, so that they read back rightly.

    `pinned` says that further lines are aligned under the morphemes, which must then keep their columns.
    """

    def holds(chosen: Mapping[int, Analysis]) -> bool:
        changes = {index: record.merge(bundle.words[index], analysis)[0] for index, analysis in chosen.items()}
        lines = rewritten(bundle, changes)
        return _reads_as(bundle, lines, changes) and not (
            pinned and _columns(bundle.morphs, bundle) - _columns(lines[0], bundle)
        )

    fits = {i: found for i, analysis in fills.items() if (found := fit(bundle.words[i], analysis, bundle.style))}
    if not fits or holds(fits):
        return fits
    kept: dict[int, Analysis] = {}
    if len(fits) < 50:
        for index, analysis in fits.items():
            if holds(kept | {index: analysis}):
                kept[index] = analysis
    return kept


def _columns(line: str, bundle: Bundle) -> set[int]:
    return {bundle.style.width(line[: cell.start]) for cell in cells(line, bundle.style)}


def _reads_as(bundle: Bundle, lines: Lines, changes: Mapping[int, Word]) -> bool:
    after = Bundle(bundle.text, lines[0] or "", lines[1] or "", bundle.categories, bundle.style)
    return not after.problem and all(
        _content(changes.get(index, old)) == _content(new) and _keeps_categories(changes.get(index, old), new)
        for index, (old, new) in enumerate(zip(bundle.words, after.words, strict=True))
    )


def _keeps_categories(old: Word, new: Word) -> bool:
    """A category line that is matched by its count of cells would be lost if the morpheme line grew."""
    return all(one.category in ("", other.category) for one, other in zip(old.morphemes, new.morphemes, strict=True))


def _content(word: Word) -> tuple[str, ...]:
    return word.gloss, leipzig.segmentation(word.morphemes), *(m.gloss for m in word.morphemes)


def settled(bundle: Bundle, verdicts: Mapping[int, Verdict], was: Lines | None) -> Lines | None:
    """The lines without the suggestions that are to go, if any are. `was` is how they stood before we wrote."""
    changes = {
        index: bundle.words[index].keeping(Status.HUMAN, Status.GUESS)
        for index, verdict in verdicts.items()
        if verdict is not Verdict.ACCEPT and bundle.words[index].suggested
    }
    if not changes:
        return None
    if was and _reads_as(bundle, was, changes):
        return was
    lines: list[str | None] = list(rewritten(bundle, changes))
    for row, old in enumerate(was or ()):
        fillers = {leipzig.EMPTY, *(word.form for word in bundle.words if not word.is_word)}
        if not (old or "").strip() and all(cell.text in fillers for cell in cells(lines[row] or "", bundle.style)):
            lines[row] = old
    return lines
