"""What the FlexTools modules start: `add` or `remove`, a project's path and their version in, and a JSON plan out."""

import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from igtassist.converters.flex.project import archive, splicing, writing
from igtassist.converters.flex.project.confirming import Confirmer
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import nfd
from igtassist.converters.flex.project.objects import COMPUTER, Objects
from igtassist.converters.flex.project.steps import Step
from igtassist.converters.opening import read_document
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.models.settings import silent
from igtassist.project import corpus, flex_reviews
from igtassist.project.flex_work import KeptWork, kept_work
from igtassist.project.outcome import fault
from igtassist.project.project import Project
from igtassist.project.restoring import with_decision
from igtassist.version import VERSION
from igtassist.workflows import flex_backup, flex_review
from igtassist.workflows.suggest import Request, SuggestReport, plan_for_flex
from igtassist.workflows.train import gather

Json = dict[str, Any]
_KEPT_BY_FLEX = ("DateModified", "HomographNumber")  # its library sets these itself, whenever an entry changes


def _read(path: Path, project: Project) -> ProjectDocument:
    document = read_document(path, project.reading_of(path))
    if not isinstance(document, ProjectDocument):
        raise FormatError("it is not a FLEx project.")
    splicing.check_writable(document.objects)
    return document


def _described(step: Step, objects: Objects) -> Json:
    """A step, with the text that each of its paragraphs must still have. A live project has it decomposed."""
    runs = {guid: objects.records[guid].get("Contents") or () for guid in step.paragraphs}
    return {
        "shown": step.shown,
        "is_preparation": step.is_preparation,
        "new": [new._asdict() for new in step.new],
        "settings": [setting._asdict() for setting in step.settings if setting.field not in _KEPT_BY_FLEX],
        "approvals": [{"analysis": analysis, "is_guess": agent == COMPUTER} for analysis, agent in step.approvals],
        "tokens": [token._asdict() for token in step.tokens],
        "senses": sorted(step.senses),
        "paragraphs": {guid: nfd("".join(text for _, text in own)) for guid, own in runs.items()},
    }


def _copy_with(steps: Sequence[Step], objects: Objects, folder: Path) -> Path:
    """The project as it will be after some steps."""
    copy, systems = folder / objects.path.name, objects.path.parent / archive.WRITING_SYSTEMS
    with archive.opened(objects.path) as source, copy.open("wb") as file:
        file.writelines(writing.splice(objects, steps, set())(archive.pieces(source)))
    if systems.is_dir():
        shutil.copytree(systems, folder / systems.name)
    return copy


def _guesses(path: Path, project: Project) -> list[Json]:
    report = SuggestReport()
    sources, subcorpora = gather(corpus.find(path, report), project, report, silent)
    if not sources:
        raise FileError.of((report.failed + report.skipped)[0])
    assert isinstance(sources[0].document, ProjectDocument)
    found = plan_for_flex(sources[0], subcorpora, project, Request(), report, silent)
    return [_described(step, sources[0].document.objects) for step in found.steps]


def _confirmed(document: ProjectDocument) -> tuple[KeptWork, list[Step]]:
    confirmer = Confirmer(document)
    kept = kept_work(confirmer)
    return kept, flex_review.confirmed_work(confirmer, kept).steps


def _additions(path: Path) -> Json:
    """What a review has confirmed, and then the guesses that `suggest` would add to that review's new backup."""
    project = Project.open(path)
    document = _read(path, project)
    language = flex_reviews.gloss_language_of(document)
    if language not in ("", document.gloss_language):
        project = replace(project, reading=replace(project.reading, gloss_language=language))
        document = _read(path, project)
    kept, steps = _confirmed(document)
    plan: Json = {
        "confirmed": [_described(step, document.objects) for step in steps],
        "changed": list(map(with_decision, kept.conflicts)),
    }
    with tempfile.TemporaryDirectory() as folder:
        confirmed = _copy_with(steps, document.objects, Path(folder)) if steps else path
        del document  # a large project would not fit into memory twice
        return plan | {"guesses": _guesses(confirmed, project)}


def _removals(path: Path) -> Json:
    document = _read(path, Project.open(path))
    gone, objects = flex_backup.plan_removal(document).gone, document.objects
    return {
        "analyses": [each["guid"] for each in objects.all("WfiAnalysis") if each["guid"] in gone],
        "wordforms": [each["guid"] for each in objects.all("WfiWordform") if each["guid"] in gone],
    }


def main() -> None:
    try:
        # A module is a copy that was made when it was installed, and can read only its own version's plans.
        if sys.argv[3:] != [VERSION]:
            raise IgtError("This module is from another version of igtassist.", "Install it again.")
        answer = {"add": _additions, "remove": _removals}[sys.argv[1]](Path(sys.argv[2]))
    except IgtError as error:
        answer = {"error": str(error)}
    except Exception as error:
        answer = {"error": str(fault(error))}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
