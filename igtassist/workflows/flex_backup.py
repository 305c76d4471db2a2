"""Suggestions for a FLEx project: a new backup in which FLEx shows them as its own guesses."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.flex.project import archive, guesses, splicing, wordforms, writing
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import Guess, Linker
from igtassist.converters.flex.project.wordforms import Wordform
from igtassist.errors import FormatError
from igtassist.igt import leipzig
from igtassist.igt.model import SURE, Analysis, Sentence, Word
from igtassist.models.settings import Progress
from igtassist.project import replacing, transaction
from igtassist.project.journal import Command, Journal
from igtassist.workflows import copies
from igtassist.workflows.plan import TOO_UNSURE

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

SUFFIX = ".fwbackup"
_TOKENS, _ALTERNATIVES = 20, 5  # that have a say in a wordform's analysis


@dataclass
class GuessPlan:
    """What is to change in a project. The backup and the FlexTools module both follow it."""

    guesses: list[Guess] = field(default_factory=list)
    gone: set[str] = field(default_factory=set)  # objects of ours that are to be removed
    removed: int = 0  # analyses among those
    waiting: int = 0  # earlier guesses that stay
    unsure: int = 0
    left: Counter[str] = field(default_factory=Counter)


def default_output(path: Path) -> Path:
    return path.with_name(f"{path.stem}.igtassist{SUFFIX}")


def guesses_in(project: ProjectDocument, path: Path) -> int:
    """How many untouched guesses of ours a backup holds."""
    return len(guesses.untouched(project, path)) if archive.is_backup(path) else 0


def plan_removal(project: ProjectDocument, path: Path, numbers: set[int] | None = None) -> GuessPlan:
    """Of our untouched guesses: all, or those for the words of some sentences."""
    going = ours = guesses.untouched(project, path)
    if numbers is not None and len(numbers) < len(project.sentences):
        pointed = {guid for number in numbers for guid in project.tokens[number].guids}
        going = [analysis for analysis in ours if analysis["owner"] in pointed]
    return GuessPlan([], guesses.with_what_they_own(project, path, going), len(going), len(ours) - len(going))


def plan_guesses(
    project: ProjectDocument,
    path: Path,
    glosser_for: Callable[[Sequence[Sentence]], "Glosser"],
    numbers: set[int],
    progress: Progress,
    *,
    refresh: bool,
    min_confidence: float,
) -> GuessPlan:
    """`numbers` are the sentences that may be served."""
    plan = plan_removal(project, path, numbers) if refresh else GuessPlan(waiting=len(guesses.untouched(project, path)))
    wanted = []
    for wordform in wordforms.unanalysed(project, plan.gone):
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
    ranked, linker = dict(zip(in_texts, rows, strict=False)), Linker(project)
    for wordform in wanted:
        opinions = [ranked[number][index] for number, index in wordform.places] or next(rows)
        guess, confidence = _chosen(linker, wordform, opinions)
        if guess is None or confidence < min_confidence:
            plan.left[TOO_UNSURE if guess else "with no analysis to offer"] += 1
        else:
            plan.guesses.append(guess)
            plan.unsure += confidence < SURE
    return plan


def _chosen(linker: Linker, wordform: Wordform, opinions: Sequence[list[Analysis]]) -> tuple[Guess | None, float]:
    """One analysis serves every token, so it is the one that is likeliest over all of them."""
    votes: dict[tuple[str, str], float] = {}
    analyses: dict[tuple[str, str], Analysis] = {}
    for analysis in (analysis for ranked in opinions for analysis in ranked):
        lines = leipzig.segmentation(analysis.morphemes).lower(), leipzig.glosses(analysis.morphemes) or analysis.gloss
        votes[lines] = votes.get(lines, 0.0) + analysis.confidence / len(opinions)
        analyses.setdefault(lines, analysis)
    for lines in sorted(votes, key=votes.__getitem__, reverse=True)[:1]:
        if lines[1] and (lines[0] or leipzig.EMPTY not in lines[1]):
            return linker.guess(wordform.guid, wordform.form, wordform.writing_system, analyses[lines]), votes[lines]
    return None, 0.0


def check_backup(project: ProjectDocument, path: Path) -> None:
    if not archive.is_backup(path):
        detail = "it is a FLEx project itself, which is learned from but never written to."
        raise FormatError(
            detail, "In FLEx, choose File > Project Management > Back up this Project, and name that backup."
        )
    splicing.check_writable(project)


def _digest(pieces: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.digest()


def _bare_digest(project: ProjectDocument, path: Path) -> bytes:
    with archive.opened(path) as source:
        return _digest(splicing.change(project, [], plan_removal(project, path).gone)(archive.pieces(source)))


def check_replaceable(output: Path, project: ProjectDocument, path: Path) -> None:
    """A backup that is there already may be replaced only if it is this one with untouched guesses."""
    if output.exists() and not copies.receipt(path, output).exists():
        with suppress(FormatError):
            if _bare_digest(ProjectDocument(output, ReadOptions()), output) == _bare_digest(project, path):
                return
        raise copies.occupied(output)


def _write(project: ProjectDocument, path: Path, plan: GuessPlan, file: IO[bytes]) -> None:
    if not writing.write(project, path, plan.guesses, plan.gone, file):
        raise transaction.HarmError


def save_copy(project: ProjectDocument, path: Path, plan: GuessPlan, output: Path, command: Command) -> Path | None:
    """Returns the backup of what it has replaced, if that was not ours."""
    write, kept = partial(_write, project, path, plan), None
    if not output.exists():
        files.write_together({output: write}, made_from=path)
    elif copies.receipt(path, output).exists():
        replacing.change(output, files.stamp(output), write, backup=False)
    else:
        kept = transaction.commit(output, files.stamp(output), write, Journal(output).begin(command))
    copies.give_receipt(path, output)
    return kept


def save_in_place(project: ProjectDocument, path: Path, plan: GuessPlan, command: Command) -> Path | None:
    return transaction.commit(path, project.stamp, partial(_write, project, path, plan), Journal(path).begin(command))
