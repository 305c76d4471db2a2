"""The buttons of the project screen. Each calls its command's workflow, and only adds a place for new files."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from igtassist import files
from igtassist.app.results import Result
from igtassist.errors import FileError
from igtassist.igt.model import SURE
from igtassist.messages.problems import Message
from igtassist.models.settings import Progress
from igtassist.plugins import installer
from igtassist.project import settings_change
from igtassist.project.project import Project
from igtassist.workflows import flex_backup, summaries
from igtassist.workflows.conversion import Conversion
from igtassist.workflows.convert import convert_files
from igtassist.workflows.evaluate import try_corpus
from igtassist.workflows.merge.merge import MergeRequest, merge_into
from igtassist.workflows.merge.summaries import of_merging
from igtassist.workflows.settle import accept_files, reject_files
from igtassist.workflows.suggest import Request, suggest_files
from igtassist.workflows.undo import undo_files

COPY_ENDING = ".igtassist.eaf"
_EXAMPLE = "turkish.eaf"
_FOR_A_COPY = ("train", "lexicon", "language", "gloss_lang", "encoding", "lines")  # its original's settings


def example() -> Path:
    """A copy to try things on."""
    package, copy = Path(__file__).parents[1], files.app_folders().example / _EXAMPLE
    # In a checkout the examples stand beside the package.
    originals = (folder / "examples" / _EXAMPLE for folder in (package, package.parent))
    with files.explained(copy, "written"):
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.exists():
            shutil.copyfile(next(filter(Path.exists, originals)), copy)
    return copy


def evaluate(project: Project, progress: Progress) -> Result:
    trial = try_corpus(project, progress)
    return Result("How good the suggestions will be", summaries.of_trial(trial), trial)


def fill(project: Project, progress: Progress, *, refresh: bool = False) -> Result:
    report = suggest_files(project, Request(refresh=refresh), progress)
    made = next((file.written for file in report.files if file.written != file.path), None)
    return Result("Suggestions", summaries.of_suggesting(report), report, made)


def fill_copy(project: Project, progress: Progress, *, path: Path) -> Result:
    """For a file that is never written to: a new FLEx backup, or a copy in ELAN's format."""
    is_backup = path.suffix.lower() == flex_backup.SUFFIX
    copy = files.free_name(path.with_suffix(""), ".igtassist" + flex_backup.SUFFIX if is_backup else COPY_ENDING)
    report = suggest_files(
        replace(project, paths=[path], train=[*project.paths, *project.train]), Request(copy), progress
    )
    summary = summaries.of_suggesting(report)
    if not copy.exists():
        return Result("Suggestions", summary, report)
    if is_backup and not report.filled:
        copy.unlink()
        return Result.saying("Suggestions", "There is no word to add a guess for, so no new backup was made.")
    _pass_settings_on(project, path, copy)
    # The way on is to open the copy: the project's own review does not take it in.
    summary.closing = [message for message in summary.closing if not message.buttons]
    return Result("Suggestions", summary, report, copy)


def copy_for_glossing(project: Project, progress: Progress, *, path: Path) -> Path:
    """A copy in ELAN's format with no suggestions, for when there is nothing to learn from yet."""
    copy = files.free_name(path.with_suffix(""), COPY_ENDING)
    report = convert_files(replace(project, paths=[path]), copy, Conversion("eaf"), progress=progress)
    if report.failed:
        raise FileError.of(report.failed[0])
    _pass_settings_on(project, path, copy)
    return copy


def _pass_settings_on(project: Project, original: Path, copy: Path) -> None:
    """Opened by itself, a copy must learn from what it was glossed with."""
    stored = project.stored_settings()
    settings = {name: stored[name].value for name in _FOR_A_COPY if name in stored}
    if others := [str(path) for path in project.paths if path != original]:
        settings["train"] = [*others, *settings.get("train", ())]
    settings_change.store(copy, settings)


def accept(project: Project, progress: Progress, *, with_lift: bool = False) -> Result:
    # Beside the texts, a LIFT file would be taken for the project's dictionary.
    lift = files.free_name(files.app_folders().exports / f"{project.paths[0].stem} new entries", ".lift")
    report = accept_files(project, min_confidence=SURE, lift=lift if with_lift else None)
    return Result("Accepted", summaries.of_settling(report, "accept"), report, report.lift)


def reject(project: Project, progress: Progress) -> Result:
    report = reject_files(project)
    return Result("Taken out", summaries.of_settling(report, "remove"), report)


def undo(project: Project, progress: Progress) -> Result:
    report = undo_files(project.paths)
    return Result("Undone", summaries.of_undoing(report), report)


def merge(project: Project, progress: Progress, *, original: Path, glossed: Path, replaces: bool) -> Result:
    report = merge_into(replace(project, paths=[original]), glossed, MergeRequest(replace=replaces), progress)
    return Result("Merged", of_merging(report), report)


def export(project: Project, progress: Progress, *, conversion: Conversion) -> Result:
    kind = "website" if conversion.is_website else conversion.to
    folder = files.free_name(files.app_folders().exports / f"{project.paths[0].stem} {kind}", "")
    with files.explained(folder, "written"):
        folder.mkdir(parents=True)
    try:
        report = convert_files(project, folder, conversion, progress=progress)
    finally:
        with suppress(OSError):
            folder.rmdir()  # if it is empty
    if conversion.join and report.converted:
        return Result("Published", summaries.of_publishing(report, conversion), report, folder)
    summary = summaries.of_conversion(report, folder)
    if not report.converted:
        summary.opening = [Message("No file was exported.")]
    return Result("Exported", summary, report, folder if report.converted else None)


def install(program: str, folder: Path | None) -> Result:
    plugin = installer(program)
    return Result.saying("Plugin", f"Installed in {plugin.install(folder)}. {plugin.NEXT_STEP}")


def uninstall(program: str) -> Result:
    removed = [f"Removed {path}." for path in installer(program).uninstall(None)]
    return Result.saying("Plugin", *(removed or ["It is not installed."]))
