"""`accept` and `reject`: turn our suggestions into human work, or take them out again."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Fillable, Place, ReadOptions, Verdict
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.items import sense_gloss
from igtassist.converters.lexicons.lift import headword, write_lift
from igtassist.errors import FileError, NoFilesError
from igtassist.igt.model import Morpheme, Status, Text, Word, words_of
from igtassist.project import corpus
from igtassist.project.corpus import Note, Outcome, Paths
from igtassist.workflows import writeback
from igtassist.workflows.for_flex import accepted_texts, import_name, update_notes
from igtassist.workflows.targets import Selection


@dataclass
class FileSettled:
    path: Path
    format: str
    settled: int = 0  # suggestions accepted or removed
    edited: int = 0  # words that the linguist had changed: they stay, and lose their flag
    waiting: int = 0
    guesses: int = 0  # flagged words that are not known to be ours
    backup: Path | None = None
    for_flex: Path | None = None  # the accepted analyses, to be imported as a new text


@dataclass
class SettleReport(Outcome):
    files: list[FileSettled] = field(default_factory=list)
    missing: list[Morpheme] = field(default_factory=list)  # accepted morphemes that have no entry in FLEx
    lift: Path | None = None


def _settle_files(
    paths: Paths,
    verdict_for: Callable[[Word], Verdict | None],
    selection: Selection,
    reading: ReadOptions,
    dry_run: bool,
) -> tuple[SettleReport, list[tuple[FileSettled, Fillable, dict[Place, Verdict]]]]:
    report, changes = SettleReport(), []
    sources = corpus.load(corpus.find(paths, report), reading, report)
    if not sources and not report.failed:
        raise NoFilesError
    selection.check([source.document for source in sources])
    for source in sources:
        document = source.document
        if not isinstance(document, Fillable):
            report.skipped.append(Note(source.path, "files of this kind are never written to."))
            continue
        selected, verdicts = selection.numbers(document), {}
        for place in document.entries:
            word = document.word(place)
            # An edited word is the linguist's already, and a declined one stays declined.
            verdict = verdict_for(word) if word.suggested else None if word.declined else Verdict.ACCEPT
            if verdict and place.sentence in selected:
                verdicts[place] = verdict
        with report.attempt(source.input):
            changed = writeback.settle(document, verdicts)
            settled = sum(document.word(place).suggested for place in verdicts)
            result = FileSettled(
                source.path,
                document.format,
                settled,
                len(verdicts) - settled,
                sum(w.suggested for w in words_of(changed.texts)),
                sum(Status.GUESS in w.statuses for w in words_of(changed.texts)),
            )
            if changed is not document and not dry_run:
                result.backup = files.change(source.path, document.data, changed.data)
                update_notes(source.path, changed)
            report.files.append(result)
            changes.append((result, changed, verdicts))
    return report, changes


def reject_files(paths: Paths, selection: Selection, reading: ReadOptions, *, dry_run: bool = False) -> SettleReport:
    return _settle_files(paths, lambda _: Verdict.REMOVE, selection, reading, dry_run)[0]


def accept_files(
    paths: Paths,
    selection: Selection,
    reading: ReadOptions,
    *,
    min_confidence: float = 0.0,
    lexicon: Paths = (),
    lift: str | Path | None = None,
    dry_run: bool = False,
) -> SettleReport:
    if lift and Path(lift).exists():
        raise FileError(Path(lift), "it exists already, and may be your lexicon. Give --lift a new name.")
    lexicons = [corpus.load_lexicon(path, reading) for path in corpus.as_paths(lexicon)]

    def verdict_for(word: Word) -> Verdict | None:
        return Verdict.ACCEPT if (word.confidence or 0.0) >= min_confidence else None

    report, changes = _settle_files(paths, verdict_for, selection, reading, dry_run)
    missing: dict[tuple[str, str], Morpheme] = {}
    like = Text()
    for result, document, accepted in changes:
        if accepted and (document.format == "flextext" or lift):
            texts = accepted_texts(document, accepted, lexicons)
            for morpheme in (
                m for word in words_of(texts) for m in word.morphemes if not m.citation and m.form and m.gloss
            ):
                # This is the entry that the LIFT file makes, so the import file can name it.
                missing.setdefault((morpheme.marked, sense_gloss(morpheme)), replace(morpheme))
                morpheme.citation = headword(morpheme) if lift else ""
            like = texts[0]
            if document.format == "flextext" and not dry_run:
                result.for_flex = import_name(result.path)
                files.write_together({result.for_flex: write_import(texts)})
    report.missing = list(missing.values())
    if lift and missing and not dry_run:
        report.lift = Path(lift)
        files.write_together({report.lift: write_lift(report.missing, like.language, like.gloss_language)})
    return report
