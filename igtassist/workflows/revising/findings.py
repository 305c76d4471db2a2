"""What is inconsistent in a corpus's glosses, the likeliest first, each with its places and a fix."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.errors import FileError, IgtError
from igtassist.igt import leipzig
from igtassist.igt.edits import same
from igtassist.igt.rewording import wording_of
from igtassist.igt.spelling import nfc
from igtassist.models.examples import too_long
from igtassist.models.settings import Progress, silent
from igtassist.project import marks, settings_change
from igtassist.project.journal import Action, digest
from igtassist.project.project import Project
from igtassist.project.settings_lookup import SettingsLookup
from igtassist.workflows.revising.doubts import Doubt, FindingKind, Usage
from igtassist.workflows.revising.gloss_slips import gloss_slips
from igtassist.workflows.revising.morph_slips import morph_slips
from igtassist.workflows.revising.occurrences import Occurrence, chosen
from igtassist.workflows.revising.replace import ReplaceReport, change_places
from igtassist.workflows.revising.second_opinions import second_opinions
from igtassist.workflows.revising.texts import Indexed, Texts

_DISMISSED = "dismissed"
_LEAST_LIKELY = 0.3


@dataclass
class Finding:
    id: str  # the same in each run, for as long as the finding is
    kind: FindingKind
    likelihood: float
    detail: str
    places: list[Occurrence]  # each with its fix in `new`, if there is one


def _short_digest(*parts: object) -> str:
    return digest(repr(parts).encode(errors="replace"))[:8]


def _keys(finding: Finding) -> list[str]:
    """What a dismissal is known by. The glosser's doubts are about single words, and another such word may be wrong."""
    return list(map(_key_of, finding.places)) if finding.kind is FindingKind.ANALYSIS else [finding.id]


def _key_of(place: Occurrence) -> str:
    wording = wording_of(place.entry.sentence.words)
    return _short_digest(wording, place.position, nfc(leipzig.gloss_of(place.old)))


@paused_collector()
def find_inconsistencies(texts: Texts, progress: Progress = silent, *, quick: bool = False) -> list[Finding]:
    """`quick` leaves the glosser out, and only counts."""
    lists = SettingsLookup().lists_for([source.path for source in texts.sources], _DISMISSED)
    dismissed = {key for own in lists for key in own}
    doubts = (doubt for language in texts.with_training for doubt in _doubts(texts, language, progress, quick=quick))
    return _grouped(_likeliest(doubts), dismissed)


def _doubts(texts: Texts, language: Indexed, progress: Progress, *, quick: bool) -> list[Doubt]:
    places = [Occurrence(entry, position) for entry, position, word in language.confirmed() if not too_long(word)]
    usage = Usage(places, language.labels)
    numbers = {source.path: texts.project.selection.numbers(source.document) for source in texts.sources}

    def is_looked_at(place: Occurrence) -> bool:
        is_marked = marks.is_marked(place.old, texts.project.marks)
        return place.entry.address.number in numbers.get(place.path, ()) and not is_marked

    doubts = [doubt for doubt in (*gloss_slips(usage), *morph_slips(usage)) if is_looked_at(doubt.place)]
    if not quick:
        doubts += second_opinions(language, usage, list(filter(is_looked_at, places)), progress)
    return doubts


def _likeliest(doubts: Iterable[Doubt]) -> list[Doubt]:
    """One for each word, so that two fixes never meet. The likeliest come first."""
    by_word: dict[Hashable, Doubt] = {}
    for doubt in sorted(doubts, key=lambda doubt: -doubt.likelihood):
        if doubt.likelihood >= _LEAST_LIKELY:
            by_word.setdefault((doubt.place.entry.address, doubt.place.position), doubt)
    return list(by_word.values())


def _grouped(doubts: Iterable[Doubt], dismissed: Collection[str]) -> list[Finding]:
    findings: dict[str, Finding] = {}
    for kind, subject, likelihood, detail, place in doubts:
        name = _short_digest(kind.value, subject)
        if name not in dismissed and _key_of(place) not in dismissed:
            findings.setdefault(name, Finding(name, kind, round(likelihood, 3), detail, [])).places.append(place)
    for finding in findings.values():
        finding.places.sort(key=lambda place: (place.path, place.place))
    return list(findings.values())


def named(findings: Sequence[Finding], ids: Iterable[str]) -> list[Finding]:
    by_id = {finding.id: finding for finding in findings}
    if unknown := next((name for name in ids if name not in by_id), None):
        raise IgtError(f"There is no finding {unknown}. It may have been fixed or dismissed.")
    return [by_id[name] for name in ids]


def fix(
    texts: Texts, findings: Iterable[Finding], *, skip: Collection[str] = (), progress: Progress = silent
) -> ReplaceReport:
    """Make the fixes of some findings, in all their files or in none. `skip` has the ids of places that are to stay."""
    sources = {source.path.resolve(): source for source in texts.sources}
    fixes = []
    for place in chosen([place for finding in findings for place in finding.places], skip):
        if not (source := sources.get(place.path.resolve())):
            raise FileError(place.path, "a finding is about this file, which is not among those to be fixed.")
        if place.new:
            entry = replace(place.entry, address=place.entry.address._replace(path=source.path))
            fixes.append(Occurrence(entry, place.position, source.document.in_own_spelling(place.old, place.new)))
    return change_places(texts, fixes, Action.FIX, progress=progress)


def still_there(finding: Finding, texts: Texts) -> list[Occurrence]:
    """Its places that texts which have been read again still have as they were."""
    sentences = {source.path: source.document.sentences for source in texts.sources}

    def is_there(place: Occurrence) -> bool:
        own, (number, position) = sentences.get(place.path, ()), place.place
        if number >= len(own) or wording_of(own[number].words) != wording_of(place.entry.sentence.words):
            return False
        return same(own[number].words[position], place.old)

    return list(filter(is_there, finding.places))


def dismiss(project: Project, findings: Iterable[Finding]) -> None:
    """They are kept in the settings of the project's folders, as digests that hold none of the text."""
    keys = [key for finding in findings for key in _keys(finding)]
    for folder in dict.fromkeys(map(files.folder_of, project.paths)):
        earlier = SettingsLookup().list_of(folder, _DISMISSED)
        settings_change.store_list(folder, _DISMISSED, list(dict.fromkeys([*earlier, *keys])))


def forget_dismissals(project: Project) -> None:
    for folder in dict.fromkeys(map(files.folder_of, project.paths)):
        if SettingsLookup().list_of(folder, _DISMISSED):
            settings_change.store_list(folder, _DISMISSED, [])
