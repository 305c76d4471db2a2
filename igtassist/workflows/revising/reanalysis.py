"""Other morphemes in the place of some of a word's. Every slot keeps its status."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from igtassist.errors import IgtError
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme, Status, Word
from igtassist.igt.spelling import fold, nfc, with_case_of
from igtassist.workflows.revising.matching import is_morph, is_spelled
from igtassist.workflows.revising.word_glosses import with_word_gloss

Known = Callable[[str, str], Morpheme | None]  # how the corpus has a form with a gloss or, given "", with any


def parse_analysis(text: str) -> list[Morpheme]:
    """`ik-ense`, or with its glosses `ik-ense go-PST` or `ik-ense / go-PST`."""
    forms, _, glosses = text.partition(" / " if " / " in text else " ")
    morphemes = leipzig.pair(forms.strip(), glosses.strip())
    if not morphemes or not all(morpheme.form for morpheme in morphemes):
        raise IgtError(f"“{text}” does not have one gloss for each morpheme. Write it like “ev-ler house-PL”.")
    return morphemes


def reanalysed(
    word: Word, old: Sequence[Morpheme], new: Sequence[Morpheme], known: Known, *, is_first: bool
) -> Word | None:
    """With `new` for each run of morphemes that is `old`. None if there is no such run."""
    morphemes, index = list(word.morphemes), 0
    while index + len(old) <= len(morphemes):
        run = morphemes[index : index + len(old)]
        if _is_run(run, old, is_first=is_first and index == 0):
            morphemes[index : index + len(old)] = recut(word, run, new, known)
            index += len(new)
        else:
            index += 1
    if morphemes == word.morphemes:
        return None
    return with_word_gloss(word, replace(word, morphemes=morphemes))


def _is_run(run: Sequence[Morpheme], typed: Sequence[Morpheme], *, is_first: bool) -> bool:
    for index, (found, wanted) in enumerate(zip(run, typed, strict=True)):
        if not is_spelled(found.form, wanted.form, is_first=is_first and index == 0):
            return False
        if wanted.gloss and wanted.gloss != nfc(found.gloss):
            return False
        if index and leipzig.joint(run[index - 1], found) != leipzig.joint(typed[index - 1], wanted):
            return False
    return len(run) > 1 or is_morph(run[0], typed[0].marked)


def recut(word: Word, run: Sequence[Morpheme], typed: Sequence[Morpheme], known: Known) -> list[Morpheme]:
    """The morphemes that are to stand in the place of a run of a word's. Those without a gloss keep or get one."""
    by_form = {fold(morpheme.form): morpheme for morpheme in run}
    forms = [fold(morpheme.form) for morpheme in typed]
    is_reordered = forms != list(by_form) and sorted(forms) == sorted(by_form)
    keep_their_places = len(run) == len(typed) and not is_reordered
    found = []
    for index, wanted in enumerate(typed):
        old = run[index] if keep_their_places else by_form.get(fold(wanted.form))
        if old and wanted.gloss in ("", nfc(old.gloss)):
            new = replace(old, form=wanted.form)
            if old.citation and fold(old.form) != fold(wanted.form) and (its := known(wanted.form, old.gloss)):
                new.citation = its.citation or old.citation
        else:
            new = _new_morpheme(word, run, wanted, known)
        found.append(new)
    if not word.form[:1].islower():  # else a capital in its morph is a letter of its own
        found[0].form = with_case_of(run[0].form, "", found[0].form)
    _place_marks(found, run, typed)
    return found


def _new_morpheme(word: Word, run: Sequence[Morpheme], wanted: Morpheme, known: Known) -> Morpheme:
    """It gets the further lines that the run had, as the corpus has them for it, with the run's statuses."""
    is_glossed = any(morpheme.gloss for morpheme in run)
    its = known(wanted.form, wanted.gloss) if is_glossed else None
    gloss = wanted.gloss or (its.gloss if its else "")
    if is_glossed and not gloss:
        raise IgtError(f"The texts have no gloss for “{wanted.form}”. Give the glosses too, as in “ev-ler house-PL”.")
    statuses = [morpheme.status for morpheme in run if morpheme.gloss]
    status = next((own for own in statuses if own is not Status.HUMAN), Status.HUMAN)
    new = Morpheme(wanted.form, gloss if is_glossed else "", wanted.lead, wanted.trail, status, inside=wanted.inside)
    lines = {line: m.detail_status.get(line, Status.HUMAN) for m in run for line in m.details}
    for line, value in its.details.items() if its else ():
        if line in lines:
            new.set_detail(line, value, lines[line])
    if its and (its.lead or its.trail):
        new.lead, new.trail = its.lead, its.trail
    return new


def _place_marks(found: Sequence[Morpheme], run: Sequence[Morpheme], typed: Sequence[Morpheme]) -> None:
    """Marks are those that were typed, on the side of the affix. Around the run, those that were not typed stay."""
    if len(found) == len(run):
        for new, old in zip(found, run, strict=True):
            new.lead, new.trail = old.lead, old.trail
    found[0].lead = run[0].lead and (typed[0].lead or run[0].lead)
    found[-1].trail = run[-1].trail and (typed[-1].trail or run[-1].trail)
    for index in range(1, len(found)):
        left, right, mark = found[index - 1], found[index], leipzig.joint(typed[index - 1], typed[index])
        is_kept = len(found) == len(run) and leipzig.joint(left, right) == mark
        if not is_kept and right.inside is None:
            is_prefix = not run[0].lead and bool(run[-1].trail or (left.trail and not right.lead))
            left.trail, right.lead = (mark, "") if is_prefix else ("", mark)
