"""All that has been decided in reviews of one FLEx project, carried over to one version of it.

A backup never changes, so its review stays in its journal. That work belongs to the project: it is also found for a
newer backup, and for the live project, until they are seen to have received it.
"""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from igtassist import files
from igtassist.converters.flex.project.decisions import Decision, lacks_only_entries, main_lines
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.new_morphemes import EntryChoice, MorphemeKey, key_of
from igtassist.errors import FileError
from igtassist.igt.edits import Edit, net, same
from igtassist.igt.model import Place, Word
from igtassist.messages import remedies
from igtassist.project import renaming
from igtassist.project.journal import Change, Journal
from igtassist.project.places import moves, outlines
from igtassist.project.replacing import BACKUPS

_REVIEWED = "reviewed-backups"  # a folder in the cache, with a file that names each
_Serial = tuple[int, int]  # as in a `Decision`
_NEVER: _Serial = (0, 0)


def remember(backup: Path) -> None:
    """So that its review is found from other folders, and by the FlexTools module."""
    journal = Journal(backup)
    with suppress(OSError):
        (files.private_folder(_REVIEWED) / journal.in_cache.name).write_bytes(os.fsencode(journal.path))


def _journals(near: Path) -> list[Journal]:
    """Those of the backups in a file's folder, also of deleted ones, and of all that were reviewed on this computer."""
    renaming.follow(near)
    folder = near.resolve().parent
    paths = [folder / journal.stem for journal in (folder / BACKUPS).glob("*.journal")]
    paths = [path for path in paths if path.suffix.lower() == ".fwbackup"]
    for note in (files.cache_folder() / _REVIEWED).glob("*"):
        with suppress(OSError):
            paths.append(Path(os.fsdecode(note.read_bytes())))
    return list(map(Journal, dict.fromkeys([near.resolve(), *paths])))


def reviews_of(project: str, near: Path) -> Iterator[tuple[Path, Change]]:
    """Each sitting on a backup of a project, with that backup. Each is read only when it is its turn."""
    seen = set()
    for journal in _journals(near):
        for change in journal.history():
            review = change.backup_review
            if review and review.project != project and journal.path != near.resolve():
                break
            # A folder may have been copied together with its journals.
            if review and review.project == project and change.number not in seen:
                seen.add(change.number)
                yield journal.path, change


def reviewed_into(output: Path) -> Path | None:
    """The backup whose review was the last to write this one."""
    found = {}
    for journal in _journals(output):
        for change in journal.history():
            if change.backup_review and change.backup_review.output_for(journal.path) == output.resolve():
                found[change.number] = journal.path
                break
    return found[max(found)] if found else None


def gloss_language_of(project: ProjectDocument) -> str:
    """That in which a project has been reviewed, or ""."""
    reviews = reviews_of(project.objects.project, project.objects.path)
    return next((change.reading.gloss_language for _, change in reviews if not change.is_void), "")


@dataclass
class KeptWork:
    """What one version of a project lacks of its reviews."""

    decisions: dict[Place, Decision] = field(default_factory=dict)
    choices: dict[MorphemeKey, EntryChoice] = field(default_factory=dict)
    conflicts: list[Edit] = field(default_factory=list)  # for tokens that have been changed or removed in FLEx
    taken_over: int = 0  # of the decisions, those that were made on other backups


class _Step(NamedTuple):
    """An edit of the journal, at its word's place in this version."""

    decision: Decision
    edit: Edit
    is_own: bool  # it was made on this backup
    is_received: bool  # this version has had it, so that FLEx's user must have changed whatever differs


def kept_work(project: ProjectDocument, undone: Container[int] = ()) -> KeptWork:
    """`undone` are the numbers of changes that are to be left out."""
    path, now = project.objects.path, outlines(project.sentences)
    steps, lost, choices = list[_Step](), list[tuple[_Serial, Edit]](), list[tuple[int, EntryChoice]]()
    latest_received = _NEVER
    then, moved = now, moves(now, now)
    for backup, change in reviews_of(project.objects.project, path):
        if change.number in undone or not change.backup_review:
            continue
        _check_language(project, change)
        choices += [(change.number, choice) for choice in change.backup_review.entries]
        if change.text != then:  # the sittings on one backup share their text
            then, moved = change.text, moves(change.text, now)
        decisions = [Decision(edit.place, edit.new, (change.number, n)) for n, edit in enumerate(change.edits)]
        received = max((each.serial for each in decisions if _has_arrived(each, project)), default=_NEVER)
        latest_received = max(latest_received, received)
        for decision, edit in zip(decisions, change.edits, strict=True):
            if place := moved(edit.place):
                is_own = backup == path.resolve()
                steps.append(_Step(decision._replace(place=place), edit, is_own, decision.serial <= received))
        serials = {decision.place: decision.serial for decision in decisions}
        lost += [(serials[edit.place], edit) for edit in net(change.edits) if not moved(edit.place)]
    work = KeptWork()
    for _, choice in sorted(choices, key=lambda pair: pair[0]):
        work.choices[key_of(choice.morph, choice.gloss)] = choice
    for place, way in _ways(steps).items():
        held, last = project.chosen(place), way[-1]
        if _is_missing(held, way):
            work.decisions[place] = last.decision._replace(word=replace(last.decision.word, form=held.form))
            work.taken_over += not last.is_own
        elif main_lines(last.edit.new) not in (main_lines(held), main_lines(way[0].edit.old)):
            lost.append((last.decision.serial, last.edit))
    # What FLEx's user has done since they took their work home needs no mention.
    work.conflicts = [edit for serial, edit in lost if serial > latest_received and not edit.new.declined]
    return work


def _has_arrived(decision: Decision, project: ProjectDocument) -> bool:
    """Whether it has left an object of its own. The earlier decisions of its sitting then came with it."""
    return decision.analysis_guid in project.objects.records or decision.gloss_guid in project.objects.records


def _ways(steps: Iterable[_Step]) -> dict[Place, list[_Step]]:
    """All that has been decided for each token, in order."""
    ways: dict[Place, list[_Step]] = {}
    for step in sorted(steps, key=lambda step: step.decision.serial):
        ways.setdefault(step.decision.place, []).append(step)
    return ways


def _check_language(project: ProjectDocument, change: Change) -> None:
    if (language := change.reading.gloss_language) != project.gloss_language and not change.is_void:
        detail = f"its project has been reviewed with glosses in {language!r}, and not in {project.gloss_language!r}."
        raise FileError(project.objects.path, detail, remedies.set_gloss_language(language))


def _is_missing(held: Word, way: Sequence[_Step]) -> bool:
    """Whether a token is still to get its last decision. What has been done to it in FLEx always stays."""
    first, decided = way[0].edit.old, way[-1].edit.new
    is_at_start = main_lines(held) == main_lines(first)
    if decided.declined:
        return is_at_start  # a project cannot hold that, so the review goes on showing it
    if lacks_only_entries(held, decided):
        return True
    is_taken_back = not decided.statuses or (is_at_start and same(first, decided))
    if way[-1].is_received or is_taken_back:
        return False
    if main_lines(held) == main_lines(decided):
        return is_at_start  # then it is to have another entry with the same gloss
    versions = [version for step in way for version in (step.edit.old, step.edit.new)]
    return any(main_lines(held) == main_lines(version) or lacks_only_entries(held, version) for version in versions)
