"""What the FlexTools modules start: `add` or `remove` and a project's path in, and the plan as JSON out."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from igtassist.converters.flex.project import splicing
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import Guess
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.models.settings import Settings, silent
from igtassist.project import corpus
from igtassist.project.outcome import fault
from igtassist.project.project import Project
from igtassist.workflows import flex_backup
from igtassist.workflows.suggest import Request, SuggestReport, plan_for_flex
from igtassist.workflows.train import gather


def _described(guess: Guess) -> dict[str, Any]:
    bundles = [
        {"guid": guid, "form": form, **link._asdict()}
        for guid, (form, link) in zip(guess.bundle_guids, guess.bundles, strict=True)
    ]
    return vars(guess) | {"guid": guess.guid, "gloss_guid": guess.gloss_guid, "bundles": bundles}


def plan(action: str, path: Path) -> dict[str, Any]:
    project, report = Project.open(path), SuggestReport()
    if action == "remove":
        project = replace(project, engine=Settings(), model=None)  # so that it needs no extra
    sources, subcorpora = gather(corpus.find(path, report), project, report, silent)
    if not sources:
        raise FileError.of((report.failed + report.skipped)[0])
    if not isinstance(document := sources[0].document, ProjectDocument):
        raise FormatError("it is not a FLEx project.")
    splicing.check_writable(document)
    if action == "remove":
        gone = flex_backup.plan_removal(document, path).gone
        return {"remove": [each["guid"] for each in document.objects.all("WfiAnalysis") if each["guid"] in gone]}
    found = plan_for_flex(sources[0], subcorpora, project, Request(), report, silent)
    return {"add": list(map(_described, found.guesses))}


def main() -> None:
    try:
        answer = plan(sys.argv[1], Path(sys.argv[2]))
    except IgtError as error:
        answer = {"error": str(error)}
    except Exception as error:
        answer = {"error": str(fault(error))}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
