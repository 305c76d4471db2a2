"""A token of a project's text as a word: with what a person chose for it, or bare."""

from dataclasses import replace
from functools import cache

from igtassist.converters.flex.project.lexicon import ProjectLexicon
from igtassist.converters.flex.project.objects import Objects, Record, string
from igtassist.converters.flex.project.words import non_word
from igtassist.igt.model import Morpheme, Status, Word
from igtassist.igt.spelling import kind_of


class Analyses:
    """A project's analyses, with their glosses in one language."""

    def __init__(self, objects: Objects, gloss_language: str) -> None:
        self._objects, self._gloss_language = objects, gloss_language
        self.senses = ProjectLexicon(objects, gloss_language)
        self.morpheme = cache(self.senses.morpheme)
        people = [agent for agent in objects.all("CmAgent") if agent.get("Human") == "True"]
        self._approvals = {guid for agent in people for guid in agent.get("Approves") or ()}
        self._rejections = {guid for agent in people for guid in agent.get("Disapproves") or ()}

    def is_approved(self, analysis: Record) -> bool:
        """By a person."""
        return not self._approvals.isdisjoint(analysis.get("Evaluations") or ())

    def is_rejected(self, analysis: Record) -> bool:
        """By a person."""
        return not self._rejections.isdisjoint(analysis.get("Evaluations") or ())

    def word(self, guid: str, ws: str) -> Word:
        """A token points at a wordform if nobody has analysed it, and else at what a person chose."""
        objects, language = self._objects, self._gloss_language
        record, gloss = objects.records[guid], ""
        analysis: Record = {}
        if record["class"] == "PunctuationForm":
            return non_word(string(record, "Form", ""))
        if record["class"] == "WfiGloss":
            gloss, record = string(record, "Form", language, strictly=True), objects.owner(record)
        if record.get("class") == "WfiAnalysis":
            analysis, record = record, objects.owner(record)
        status = Status.GUESS if self.is_rejected(analysis) else Status.HUMAN
        morphemes = [self._bundle(bundle, ws, status) for bundle in objects.links(analysis, "MorphBundles")]
        if gloss and len(morphemes) == 1 and not morphemes[0].gloss and not morphemes[0].citation:
            morphemes = []  # the word, copied as its only morpheme when it was glossed as a whole
        category = string(objects.linked(analysis, "Category"), "Abbreviation", language)
        form = string(record, "Form", ws)
        return Word(form, morphemes, gloss, kind_of(form), status, status, category)

    def _bundle(self, bundle: Record, ws: str, status: Status) -> Morpheme:
        """Words share their morphemes."""
        morpheme = self.morpheme(self.senses.link_of(bundle), ws, string(bundle, "Form", ws))
        return morpheme if status is Status.HUMAN else replace(morpheme, status=status)
