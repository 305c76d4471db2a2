"""What the FlexTools modules start: `add` or `remove` and a project's path in, and the plan as JSON out."""

import json
import sys
from pathlib import Path
from typing import Any

from igtassist.converters.flex.project import splicing
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guesses import Guess
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.models.settings import silent
from igtassist.project import corpus
from igtassist.project.outcome import logged
from igtassist.workflows import flex_backup
from igtassist.workflows.options import LEARNING, Options
from igtassist.workflows.suggest import Request, SuggestReport, plan_for_flex
from igtassist.workflows.train import gather


def _described(guess: Guess) -> dict[str, Any]:
    bundles = [
        {"guid": guid, "form": form, **link._asdict()}
        for guid, (form, link) in zip(guess.bundle_guids, guess.bundles, strict=True)
    ]
    return vars(guess) | {"guid": guess.guid, "gloss_guid": guess.gloss_guid, "bundles": bundles}


def plan(action: str, path: Path) -> dict[str, Any]:
    options, report = Options(path, LEARNING | {"min_confidence": None}), SuggestReport()
    sources, projects = gather(corpus.find(path, report), options.learning, report, silent)
    if not sources:
        raise FileError.of((report.failed + report.skipped)[0])
    if not isinstance(project := sources[0].document, ProjectDocument):
        raise FormatError("it is not a FLEx project.")
    splicing.check_writable(project)
    if action == "remove":
        gone = flex_backup.plan_removal(project, path).gone
        return {"remove": [each["guid"] for each in project.objects.all("WfiAnalysis") if each["guid"] in gone]}
    request = Request(min_confidence=options.get("min_confidence", 0.0))
    found = plan_for_flex(sources[0], projects, options.learning, request, report, silent)
    return {"add": list(map(_described, found.guesses))}


def main() -> None:
    try:
        answer = plan(sys.argv[1], Path(sys.argv[2]))
    except IgtError as error:
        answer = {"error": str(error)}
    except Exception as error:
        answer = {"error": f"igtassist failed ({error!r:.200}). {logged(error)}"}
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
