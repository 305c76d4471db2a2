"""A FlexTools module that applies igtassist's plan to a live FLEx project.

It runs in FlexTools' own Python, so it imports nothing of igtassist, and gets the plan from another process.
FlexTools saves a project even after a module has failed, so everything is looked up before anything is written.
"""

from __future__ import annotations

import json
import operator
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from flextoolslib import (
    FlexToolsModuleClass,
    FTM_Description,
    FTM_ModifiesDB,
    FTM_Name,
    FTM_Synopsis,
    FTM_Version,
)
from SIL import LCModel
from SIL.LCModel.Core.Text import TsStringUtils
from System import Guid

ACTION, PYTHON, VERSION = "", "", ""  # `igtassist plugin install flex` fills these in

Json = dict[str, Any]

_SYNOPSES = {
    "add": "Bring in what you have confirmed in igtassist's review, and add guesses for the other unanalysed words.",
    "remove": "Remove those of igtassist's guesses that nobody has used, judged or edited.",
}
_OLDEST_FLEX = (9, 2, 7)  # its library was the first to make an object with a given guid
# The property for each field that owns other objects.
_OWNING = {
    "AlternateForms": "AlternateFormsOS",
    "Analyses": "AnalysesOC",
    "LexemeForm": "LexemeFormOA",
    "Meanings": "MeaningsOC",
    "MorphBundles": "MorphBundlesOS",
    "MorphoSyntaxAnalyses": "MorphoSyntaxAnalysesOC",
    "Segments": "SegmentsOS",
    "Senses": "SensesOS",
}


def _plan(path: str) -> Json:
    command = [PYTHON, "-E", "-P", "-X", "utf8", "-m", "igtassist.plugins.flex.planner", ACTION, path, VERSION]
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


def _flex_version() -> tuple[int, ...]:
    """As FlexTools has found it. It is empty if the module is run in some other way."""
    version = getattr(sys.modules.get("flexlibs"), "FWShortVersion", None)
    return tuple(int(part) for part in str(version).split(".") if part.isdecimal())


class _Project:
    """The live project, by the guids of its objects."""

    def __init__(self, project: Any) -> None:
        self._cache, self.service = project.project, project.project.ServiceLocator.GetService
        self.user, self.computer = project.lp.DefaultUserAgent, project.lp.DefaultComputerAgent

    def has(self, guid: str) -> bool:
        return bool(self.service(LCModel.ICmObjectRepository).IsValidObjectId(Guid(guid)))

    def get(self, guid: str) -> Any:
        """Its properties can be reached only through the interface of its class."""
        found = self.service(LCModel.ICmObjectRepository).GetObject(Guid(guid))
        return getattr(LCModel, f"I{found.ClassName}")(found)

    def text(self, text: str, writing_system: str) -> tuple[int, Any]:
        handle = self._cache.WritingSystemFactory.GetWsFromStr(writing_system)
        return handle, TsStringUtils.MakeString(text, handle)

    def tokens(self, segment: str) -> list[str]:
        return [str(token.Guid) for token in self.get(segment).AnalysesRS] if self.has(segment) else []


def _relied_on(step: Json) -> set[str]:
    """The objects that a step needs, other than those that it makes."""
    values = [value for new in step["new"] for value in new["fields"].values()]
    values += [setting["value"] for setting in step["settings"]]
    guids = {guid for value in values if isinstance(value, list) for guid in value}
    guids |= {new["owner"] for new in step["new"] if new["owner"]}
    guids |= {setting["guid"] for setting in step["settings"]}
    guids |= {approval["analysis"] for approval in step["approvals"]}
    guids |= {guid for token in step["tokens"] for guid in (token["segment"], token["new"])}
    return guids.union(step["senses"], step["paragraphs"]) - _made_by(step)


def _made_by(step: Json) -> set[str]:
    return {new["guid"] for new in step["new"]}


def _provided_by(step: Json) -> set[str]:
    """What later steps may need of a preparation: its objects, and the segments and senses that it fills in."""
    return _made_by(step) | {setting["guid"] for setting in step["settings"]}


def _listings(step: Json) -> dict[str, list[str]]:
    """The words that it lists in segments that have none yet."""
    return {setting["guid"]: setting["value"] for setting in step["settings"] if setting["field"] == "Analyses"}


class _Check:
    """The plan was made from the project as last saved, so each step is checked against it as it is now."""

    def __init__(self, project: _Project) -> None:
        self._project = project
        # What the steps that have passed will have done.
        self._made: set[str] = set()
        self._listed: dict[str, list[str]] = {}

    def possible(self, steps: list[Json]) -> list[Json]:
        """The steps that can be taken, without the preparations for those that cannot."""
        passed = []
        for step in steps:
            if self._is_possible(step):
                passed.append(step)
                self._made |= _made_by(step)
                self._listed.update(_listings(step))
        needed: set[str] = set()
        taken = []
        for step in reversed(passed):
            if step["is_preparation"] and needed.isdisjoint(_provided_by(step)):
                self._made -= _made_by(step)
            else:
                taken.append(step)
                needed |= _relied_on(step)
        return taken[::-1]

    def _is_possible(self, step: Json) -> bool:
        project = self._project
        if any(map(project.has, _made_by(step))):
            return False
        if not all(guid in self._made or project.has(guid) for guid in _relied_on(step)):
            return False
        if any(project.get(guid).Contents.Text != text for guid, text in step["paragraphs"].items()):
            return False
        if any(map(project.tokens, _listings(step))) or any(map(self._is_filled_otherwise, step["settings"])):
            return False
        is_guess = any(approval["is_guess"] for approval in step["approvals"])
        return all(map(self._is_as_planned, step["tokens"])) and not any(
            self._is_spelled_already(new) or (is_guess and self._has_rival(new)) for new in step["new"]
        )

    def _is_filled_otherwise(self, setting: Json) -> bool:
        """Whether a link that an analysis was to be given, or a sense's gloss, has been filled in meanwhile."""
        if setting["field"] in ("Analyses", "ParseIsCurrent") or not self._project.has(setting["guid"]):
            return False
        target = self._project.get(setting["guid"])
        if setting["field"] == "Gloss":
            handles = [self._project.text("", writing_system)[0] for writing_system in setting["value"]]
            return any((target.Gloss.get_String(handle).Text or "").strip() for handle in handles)
        linked = getattr(target, f"{setting['field']}RA")
        return linked is not None and [str(linked.Guid)] != setting["value"]

    def _is_as_planned(self, token: Json) -> bool:
        listed = self._listed.get(token["segment"]) or self._project.tokens(token["segment"])
        return listed[token["position"] : token["position"] + 1] == [token["old"]]

    def _is_spelled_already(self, new: Json) -> bool:
        """Whether it is a wordform that FLEx has made meanwhile."""
        if new["kind"] != "WfiWordform":
            return False
        [(writing_system, form)] = new["fields"]["Form"].items()
        handle, _ = self._project.text(form, writing_system)
        return bool(self._project.service(LCModel.IWfiWordformRepository).GetMatchingWordform(handle, form))

    def _has_rival(self, new: Json) -> bool:
        """Whether it is an analysis whose wordform has got a better guess meanwhile."""
        if new["kind"] != "WfiAnalysis" or not self._project.has(new["owner"]):
            return False
        return any(
            analysis.GetAgentOpinion(self._project.user) != LCModel.Opinions.disapproves
            and any(evaluation.Approves for evaluation in analysis.EvaluationsRC)
            for analysis in self._project.get(new["owner"]).AnalysesOC
        )


class _Writer:
    """Takes steps, and takes them all back if one fails."""

    def __init__(self, project: _Project) -> None:
        self._project = project
        self._undoing: list[Callable[[], object]] = []

    def take(self, steps: list[Json]) -> None:
        try:
            for step in steps:
                self._take(step)
        except BaseException:
            for undo in reversed(self._undoing):
                undo()
            raise

    def _take(self, step: Json) -> None:
        project = self._project
        for new in step["new"]:
            self._make(new)
        for setting in step["settings"]:
            self._set(project.get(setting["guid"]), setting["field"], setting["value"])
        for approval in step["approvals"]:
            agent, analysis = (
                project.computer if approval["is_guess"] else project.user,
                project.get(approval["analysis"]),
            )
            self._undoing.append(partial(agent.SetEvaluation, analysis, analysis.GetAgentOpinion(agent)))
            agent.SetEvaluation(analysis, LCModel.Opinions.approves)
        for token in step["tokens"]:
            tokens, position = project.get(token["segment"]).AnalysesRS, token["position"]
            self._undoing.append(partial(operator.setitem, tokens, position, tokens[position]))
            tokens[position] = project.get(token["new"])

    def _make(self, new: Json) -> None:
        """An object must have its owner before its fields are set. Its dates and numbers are left to FLEx."""
        made = self._project.service(getattr(LCModel, f"I{new['kind']}Factory")).Create(Guid(new["guid"]))
        if new["owner"]:
            owner, name = self._project.get(new["owner"]), _OWNING[new["held_in"]]
            if name.endswith("OA"):
                setattr(owner, name, made)
            else:
                getattr(owner, name).Add(made)
        self._undoing.append(partial(self._delete, new["guid"]))
        # A morph's form comes last, since FLEx may change it along with the morph's links.
        for field, value in sorted(new["fields"].items(), key=lambda item: item[0] == "Form"):
            if isinstance(value, dict):
                for writing_system, text in value.items():
                    getattr(made, field).set_String(*self._project.text(text, writing_system))
            elif isinstance(value, list) and value:
                setattr(made, f"{field}RA", self._project.get(value[0]))

    def _delete(self, guid: str) -> None:
        """FLEx deletes some objects by itself, once nothing uses them."""
        if self._project.has(guid):
            self._project.get(guid).Delete()

    def _set(self, target: Any, field: str, value: list[str] | dict[str, str] | str) -> None:
        if isinstance(value, dict):
            for writing_system, text in value.items():
                handle, string = self._project.text(text, writing_system)
                self._undoing.append(partial(target.Gloss.set_String, handle, target.Gloss.get_String(handle)))
                target.Gloss.set_String(handle, string)
        elif field == "Analyses":
            self._undoing.append(target.AnalysesRS.Clear)
            for guid in value:
                target.AnalysesRS.Add(self._project.get(guid))
        elif isinstance(value, list):
            self._assign(target, f"{field}RA", self._project.get(value[0]))
        else:
            self._assign(target, field, value == "True")

    def _assign(self, target: Any, name: str, value: object) -> None:
        self._undoing.append(partial(setattr, target, name, getattr(target, name)))
        setattr(target, name, value)


def _add(project: _Project, plan: Json, report: Any, may_modify: bool) -> None:
    check = _Check(project)
    confirmed = check.possible(plan["confirmed"])
    guesses = check.possible(plan["guesses"])
    taken = set(map(id, confirmed))
    skipped = [step["shown"] for step in plan["confirmed"] if not step["is_preparation"] and id(step) not in taken]
    for word in (*plan["changed"], *skipped):
        report.Warning(f"Skipped, since the project has changed there: {word}")
    for step in confirmed:
        if step["shown"]:
            report.Info(step["shown"] if step["is_preparation"] else f"Confirmed {step['shown']}")
    for step in guesses:
        report.Info(step["shown"])
    if may_modify:
        _Writer(project).take(confirmed + guesses)
    done = "Added" if may_modify else "Preview: would add"
    words = sum(not step["is_preparation"] for step in confirmed)
    report.Info(f"{done} {words} confirmed word(s), and guesses for {len(guesses)} wordform(s).")


def _is_unused(*parts: Any) -> bool:
    return not any(part.ReferringObjects.Count for part in parts)


def _remove(project: _Project, plan: Json, report: Any, may_modify: bool) -> None:
    analyses = [project.get(guid) for guid in plan["analyses"] if project.has(guid)]
    analyses = [
        analysis
        for analysis in analyses
        if analysis.EvaluationsRC.Count == 1
        and analysis.GetAgentOpinion(project.computer) == LCModel.Opinions.approves
        and _is_unused(analysis, *analysis.MeaningsOC)
    ]
    going = {str(analysis.Guid) for analysis in analyses}
    wordforms = [project.get(guid) for guid in plan["wordforms"] if project.has(guid)]
    wordforms = [
        wordform
        for wordform in wordforms
        if _is_unused(wordform) and going.issuperset(str(analysis.Guid) for analysis in wordform.AnalysesOC)
    ]
    if may_modify:
        for each in (*analyses, *wordforms):
            each.Delete()
    done = "Removed" if may_modify else "Preview: would remove"
    report.Info(f"{done} {len(analyses)} guess(es), and {len(wordforms)} unused wordform(s) that igtassist had made.")


def main(project: Any, report: Any, may_modify: bool) -> None:
    version = _flex_version()
    if version and version < _OLDEST_FLEX:
        needed, found = (".".join(map(str, its)) for its in (_OLDEST_FLEX, version))
        report.Error(f"This needs FLEx {needed} or later, and yours is {found}. Nothing was changed.")
        return
    plan = _plan(project.project.ProjectId.Path)
    if "error" in plan:
        report.Error(plan["error"] + " Nothing was changed.")
        return
    {"add": _add, "remove": _remove}[ACTION](_Project(project), plan, report, may_modify)


docs = {
    FTM_Name: f"igtassist: {ACTION} guesses",
    FTM_Version: VERSION,
    FTM_ModifiesDB: True,
    FTM_Synopsis: _SYNOPSES.get(ACTION, ""),
    FTM_Description: "Experimental. Back up your project, and preview first: FLEx cannot undo a module's changes.",
}
FlexToolsModule = FlexToolsModuleClass(runFunction=main, docs=docs)
