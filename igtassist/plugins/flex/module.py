"""A FlexTools module that applies igtassist's plan to a live FLEx project.

It runs in FlexTools' own Python, so it imports nothing of igtassist, and gets the plan from another process.
FlexTools saves a project even after a module has failed, so everything is looked up before anything is written.
"""

from __future__ import annotations

import json
import subprocess
from typing import Any

from flextoolslib import (
    FlexToolsModuleClass,
    FTM_Description,
    FTM_ModifiesDB,
    FTM_Name,
    FTM_Synopsis,
    FTM_Version,
)
from SIL.LCModel import (
    ICmObjectRepository,
    ILexEntryInflType,
    ILexSense,
    IMoForm,
    IMoMorphSynAnalysis,
    IPartOfSpeech,
    IWfiAnalysis,
    IWfiAnalysisFactory,
    IWfiGlossFactory,
    IWfiMorphBundleFactory,
    IWfiWordform,
    IWfiWordformFactory,
    IWfiWordformRepository,
    Opinions,
)
from SIL.LCModel.Core.Text import TsStringUtils
from System import Guid

ACTION, PYTHON, VERSION = "", "", ""  # `igtassist plugin install flex` fills these in

_SYNOPSES = {
    "add": "Suggest analyses for unanalysed words, as guesses that you can approve.",
    "remove": "Remove those of igtassist's guesses that nobody has used, judged or edited.",
}
# Each link of a morph: its key in the plan, its property, and its interface.
_LINKS = (
    ("morph", "MorphRA", IMoForm),
    ("sense", "SenseRA", ILexSense),
    ("msa", "MsaRA", IMoMorphSynAnalysis),
    ("inflection", "InflTypeRA", ILexEntryInflType),
)


def _plan(path: str) -> dict[str, Any]:
    command = [PYTHON, "-E", "-P", "-X", "utf8", "-m", "igtassist.plugins.flex.planner", ACTION, path]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return dict(json.loads(done.stdout))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        return {"error": f"igtassist could not be run ({error}). If it has moved, install this module again."}


class _Project:
    """The plan was made from the project as last saved, so each step is checked against it as it is now."""

    def __init__(self, project: Any) -> None:
        self._project, self._cache = project, project.project
        self._service, self._computer = self._cache.ServiceLocator.GetService, project.lp.DefaultComputerAgent

    def _has(self, guid: str) -> bool:
        return bool(self._service(ICmObjectRepository).IsValidObjectId(Guid(guid)))

    def _get(self, guid: str, interface: Any) -> Any:
        return interface(self._service(ICmObjectRepository).GetObject(Guid(guid)))

    def _text(self, text: str, writing_system: str) -> tuple[int, Any]:
        handle = self._cache.WritingSystemFactory.GetWsFromStr(writing_system)
        return handle, TsStringUtils.MakeString(text, handle)

    def can_add(self, guess: dict[str, Any]) -> bool:
        links = [guess["category"], *(bundle[key] for bundle in guess["bundles"] for key, _, _ in _LINKS)]
        if self._has(guess["guid"]) or not all(self._has(guid) for guid in links if guid):
            return False
        if not self._has(guess["wordform"]):
            handle, _ = self._text(guess["form"], guess["writing_system"])
            return not self._service(IWfiWordformRepository).GetMatchingWordform(handle, guess["form"])
        analyses = self._get(guess["wordform"], IWfiWordform).AnalysesOC
        return not any(self._is_rival(analysis) for analysis in analyses)

    def _is_rival(self, analysis: Any) -> bool:
        if analysis.GetAgentOpinion(self._project.lp.DefaultUserAgent) == Opinions.disapproves:
            return False
        return any(evaluation.Approves for evaluation in analysis.EvaluationsRC)

    def add(self, guess: dict[str, Any], made: list[Any]) -> None:
        """An object must have its owner before its fields are set. `made` gets whatever would have to be deleted."""
        analysis = self._service(IWfiAnalysisFactory).Create(Guid(guess["guid"]))
        if not self._has(guess["wordform"]):
            made.append(self._service(IWfiWordformFactory).Create(Guid(guess["wordform"])))
            made[-1].Form.set_String(*self._text(guess["form"], guess["writing_system"]))
        self._get(guess["wordform"], IWfiWordform).AnalysesOC.Add(analysis)
        made.append(analysis)
        for planned in guess["bundles"]:
            bundle = self._service(IWfiMorphBundleFactory).Create(Guid(planned["guid"]))
            analysis.MorphBundlesOS.Add(bundle)
            for key, name, interface in _LINKS:
                if planned[key]:
                    setattr(bundle, name, self._get(planned[key], interface))
            bundle.Form.set_String(*self._text(planned["form"], guess["writing_system"]))
        if guess["glosses"]:
            gloss = self._service(IWfiGlossFactory).Create(Guid(guess["gloss_guid"]))
            analysis.MeaningsOC.Add(gloss)
            for writing_system, text in guess["glosses"].items():
                gloss.Form.set_String(*self._text(text, writing_system))
        if guess["category"]:
            analysis.CategoryRA = self._get(guess["category"], IPartOfSpeech)
        self._computer.SetEvaluation(analysis, Opinions.approves)

    def removable(self, guids: list[str]) -> list[Any]:
        analyses = [self._get(guid, IWfiAnalysis) for guid in guids if self._has(guid)]
        return [
            analysis
            for analysis in analyses
            if analysis.EvaluationsRC.Count == 1
            and analysis.GetAgentOpinion(self._computer) == Opinions.approves
            and not any(part.ReferringObjects.Count for part in (analysis, *analysis.MeaningsOC))
        ]


def _add_all(project: _Project, guesses: list[dict[str, Any]]) -> None:
    made: list[Any] = []
    try:
        for guess in guesses:
            project.add(guess, made)
    except BaseException:
        for each in reversed(made):
            each.Delete()
        raise


def main(project: Any, report: Any, may_modify: bool) -> None:
    plan, live = _plan(project.project.ProjectId.Path), _Project(project)
    if "error" in plan:
        report.Error(plan["error"] + " Nothing was changed.")
        return
    guesses = [guess for guess in plan.get("add", []) if live.can_add(guess)]
    going = live.removable(plan.get("remove", []))
    for guess in guesses:
        report.Info(f"{guess['form']}: {guess['shown']}")
    if may_modify:
        _add_all(live, guesses)
        for analysis in going:
            analysis.Delete()
    done = {"add": "Added", "remove": "Removed"}[ACTION] if may_modify else f"Preview: would {ACTION}"
    report.Info(f"{done} {len(guesses) + len(going)} guess(es).")


docs = {
    FTM_Name: f"igtassist: {ACTION} guesses",
    FTM_Version: VERSION,
    FTM_ModifiesDB: True,
    FTM_Synopsis: _SYNOPSES.get(ACTION, ""),
    FTM_Description: "Experimental. Back up your project, and preview first: FLEx cannot undo a module's changes.",
}
FlexToolsModule = FlexToolsModuleClass(runFunction=main, docs=docs)
