"""Suggestions for a FLEx project: a new backup in which FLEx shows them as its own guesses."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.project import archive, guesses, splicing, writing
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import Guess
from igtassist.converters.flex.project.linking import Linker
from igtassist.converters.flex.project.objects import Record
from igtassist.converters.flex.project.steps import Step
from igtassist.converters.flex.project.wordforms import Wordforms, has_guess, unanalysed
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import SURE, Analysis, Sentence, Word
from igtassist.models.settings import Progress
from igtassist.project import replacing, transaction
from igtassist.project.journal import Command, Journal
from igtassist.project.uses import lines_of, signature
from igtassist.workflows import copies
from igtassist.workflows.plan import TOO_UNSURE

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

SUFFIX = ".fwbackup"
_TOKENS, _ALTERNATIVES = 20, 5  # that have a say in a wordform's analyses
_GUESSES = 3  # for one wordform


@dataclass
class GuessPlan:
    """What is to change in a project. The backup and the FlexTools module both follow it. It counts wordforms."""

    steps: list[Step] = field(default_factory=list)  # one for each that gets guesses
    gone: set[str] = field(default_factory=set)  # objects of ours that are to be removed
    removed: int = 0  # whose guesses are among those
    waiting: int = 0  # whose earlier guesses stay
    unsure: int = 0
    unlinked: int = 0  # whose best guess has a morpheme with no sense in the lexicon
    left: Counter[str] = field(default_factory=Counter)
    tokens: int = 0  # in the texts, under which FLEx will show a new guess


def default_output(path: Path) -> Path:
    return path.with_name(f"{path.stem}.igtassist{SUFFIX}")


def _wordforms_of(analyses: Iterable[Record]) -> set[str]:
    return {analysis["owner"] for analysis in analyses}


def guesses_in(project: ProjectDocument) -> int:
    """For how many wordforms a backup holds untouched guesses of ours."""
    return len(_wordforms_of(guesses.untouched(project))) if archive.is_backup(project.objects.path) else 0


def plan_removal(project: ProjectDocument, numbers: set[int] | None = None) -> GuessPlan:
    """Of our untouched guesses: all, or those for the words of some sentences."""
    going = ours = guesses.untouched(project)
    wordforms = project.objects.all("WfiWordform")
    if numbers is not None and len(numbers) < len(project.sentences):
        pointed = {guid for number in numbers for guid in project.tokens[number].guids}
        going, wordforms = [analysis for analysis in ours if analysis["owner"] in pointed], []
    removed = len(_wordforms_of(going))
    gone = guesses.with_what_they_own(project, going, wordforms)
    return GuessPlan([], gone, removed, len(_wordforms_of(ours)) - removed)


def plan_guesses(
    project: ProjectDocument,
    glosser_for: Callable[[Sequence[Sentence]], "Glosser"],
    numbers: set[int],
    progress: Progress,
    *,
    refresh: bool,
    min_confidence: float,
) -> GuessPlan:
    """`numbers` are the sentences that may be served."""
    if refresh:
        plan = plan_removal(project, numbers)
    else:
        plan = GuessPlan(waiting=len(_wordforms_of(guesses.untouched(project))))
    wordforms, wanted = Wordforms(project), []
    for wordform in unanalysed(project, wordforms, plan.gone):
        has_tokens = bool(wordform.places)
        wordform.places = [place for place in wordform.places if place.sentence in numbers][:_TOKENS]
        if wordform.places and wordform.has_rival:
            plan.left["for which FLEx has a guess already"] += 1
        elif wordform.places or (not has_tokens and len(numbers) == len(project.sentences)):
            wanted.append(wordform)
    if not wanted:
        return plan
    in_texts = sorted({place.sentence for wordform in wanted for place in wordform.places})
    asked = [project.sentences[number] for number in in_texts]
    asked += [Sentence(words=[Word(wordform.form)]) for wordform in wanted if not wordform.places]
    rows = iter(glosser_for(asked).suggest(asked, progress, most=_ALTERNATIVES, attention=False))
    ranked, linker, served = dict(zip(in_texts, rows, strict=False)), Linker(project), set()
    for wordform in wanted:
        opinions = [ranked[number][index] for number, index in wordform.places] or next(rows)
        best = _likeliest(opinions)
        if not best or best[0].confidence < min_confidence:
            plan.left[TOO_UNSURE if best else "with no analysis to offer"] += 1
            continue
        own = _distinct(Guess.of(analysis, linker, project.gloss_language) for analysis in best)
        plan.steps.append(guesses.step_for(project, wordform, own, plan.gone))
        plan.unsure += best[0].confidence < SURE
        plan.unlinked += not own[0].is_linked
        served.add(wordform.guid)
    for sources in map(wordforms.sources, wordforms.open_tokens()):
        plan.tokens += not served.isdisjoint(sources) and not has_guess(wordforms, sources, plan.gone)
    return plan


def _likeliest(opinions: Sequence[list[Analysis]]) -> list[Analysis]:
    """A wordform's guesses serve every token, so they are ranked by their mean confidence over all of them."""
    found: dict[tuple[str, str], Analysis] = {}
    for analysis in chain.from_iterable(opinions):
        mean = found.setdefault(signature(analysis), replace(analysis, confidence=0.0))
        mean.confidence += analysis.confidence / len(opinions)
    best = sorted(found.values(), key=lambda analysis: -analysis.confidence)
    return list(filter(_has_a_gloss, best)) if best and _has_a_gloss(best[0]) else []


def _has_a_gloss(analysis: Analysis) -> bool:
    morphs, gloss = lines_of(analysis)
    return bool(gloss) and (bool(morphs) or leipzig.EMPTY not in gloss)


def _distinct(candidates: Iterable[Guess]) -> list[Guess]:
    """The first few that differ in FLEx, where a morph that the lexicon lacks has no gloss."""
    found: list[Guess] = []
    for guess in candidates:
        if guess not in found:
            found.append(guess)
        if len(found) == _GUESSES:
            break
    return found


def check_backup(project: ProjectDocument) -> None:
    if not archive.is_backup(project.objects.path):
        detail = "it is a FLEx project itself, which is learned from but never written to."
        raise FormatError(
            detail, "In FLEx, choose File > Project Management > Back up this Project, and name that backup."
        )
    splicing.check_writable(project.objects)


def _digest(pieces: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.digest()


def _bare_digest(project: ProjectDocument) -> bytes:
    with archive.opened(project.objects.path) as source:
        return _digest(writing.splice(project.objects, [], plan_removal(project).gone)(archive.pieces(source)))


def check_replaceable(output: Path, project: ProjectDocument, path: Path) -> None:
    """A backup that is there already may be replaced only if it is this one with untouched guesses."""
    if output.exists() and not copies.receipt(path, output).exists():
        with suppress(FormatError):
            if _bare_digest(ProjectDocument(output, ReadOptions())) == _bare_digest(project):
                return
        raise copies.occupied(output)


def _write(project: ProjectDocument, plan: GuessPlan, file: IO[bytes]) -> None:
    if not writing.write(project.objects, plan.steps, plan.gone, file):
        raise transaction.HarmError


def save_copy(project: ProjectDocument, path: Path, plan: GuessPlan, output: Path, command: Command) -> Path | None:
    """Returns the backup of what it has replaced, if that was not ours."""
    write, kept = partial(_write, project, plan), None
    if not output.exists():
        files.write_together({output: write}, made_from=path)
    elif copies.receipt(path, output).exists():
        replacing.change(output, files.stamp(output), write, backup=False)
    else:
        kept = transaction.commit(output, files.stamp(output), write, Journal(output).begin(command))
    copies.give_receipt(path, output)
    return kept


def save_in_place(project: ProjectDocument, path: Path, plan: GuessPlan, command: Command) -> Path | None:
    return transaction.commit(path, project.stamp, partial(_write, project, plan), Journal(path).begin(command))
