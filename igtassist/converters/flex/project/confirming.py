"""From a person's decisions to steps: each token is to point at an analysis that they have approved."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.flex.project.analyses import Analyses
from igtassist.converters.flex.project.decisions import Decision, bundle_guid, shows, without_senses
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.entries import NewEntries
from igtassist.converters.flex.project.guids import nfd
from igtassist.converters.flex.project.linking import Bundle, bundle_of, gloss_line
from igtassist.converters.flex.project.listing import listing_step, segment_of, sentences_beside
from igtassist.converters.flex.project.new_morphemes import (
    EntryChoice,
    EntryOffers,
    MorphemeKey,
    NewMorpheme,
    key_of,
)
from igtassist.converters.flex.project.objects import Record, string
from igtassist.converters.flex.project.reusing import KnownAnalysis, TokenLinker, reusable
from igtassist.converters.flex.project.steps import Approval, NewObject, Step, TokenLink, refers
from igtassist.converters.flex.project.wordforms import new_wordform
from igtassist.igt.model import Morpheme, Place, Word
from igtassist.igt.spelling import lower


class _Assignment(NamedTuple):
    """What a token is to point at, and how it must then read."""

    place: Place
    analysis: KnownAnalysis
    target: str  # that analysis, or one of its word glosses
    word: Word
    shown: str


def _has_capital(morpheme: Morpheme) -> bool:
    return morpheme.form != lower(morpheme.form)


class Confirmer:
    """What is needed to turn decisions on one project into steps. It is slow to make, and can be used many times."""

    def __init__(self, project: ProjectDocument) -> None:
        self.project, self.tokens, self._offers = project, TokenLinker(project), EntryOffers(project)

    def new_morphemes(
        self, decisions: Iterable[Decision], choices: Mapping[MorphemeKey, EntryChoice]
    ) -> list[NewMorpheme]:
        """Those of the confirmed morphemes that the lexicon lacks, with their options."""
        found: dict[MorphemeKey, NewMorpheme] = {}
        for place, word, _ in decisions:
            ws = self.project.tokens[place.sentence].writing_system
            for morpheme, entry in zip(word.morphemes, self.tokens.entries(place, word.morphemes), strict=True):
                if entry or not morpheme.gloss or word.declined:
                    continue
                new = found.setdefault(key_of(morpheme.marked, morpheme.gloss), NewMorpheme(morpheme, ws))
                new.words.append(word.form)
                # A capital may have been only that of a sentence's first word.
                if _has_capital(new.morpheme) and not _has_capital(morpheme):
                    new.morpheme = morpheme
        self._offers.fill_in(list(found.values()), choices)
        return list(found.values())


class ConfirmedWork:
    """The steps that put decisions into a project. An entry is made only where the linguist has chosen that."""

    def __init__(
        self, confirmer: Confirmer, decisions: Sequence[Decision], choices: Mapping[MorphemeKey, EntryChoice]
    ) -> None:
        self._project, self._objects, self._tokens = confirmer.project, confirmer.project.objects, confirmer.tokens
        decisions = sorted((each for each in decisions if not each.word.declined), key=lambda each: each.serial)
        self.new_morphemes = confirmer.new_morphemes(decisions, choices)
        self._entries = NewEntries(self._project, self._tokens.linker, self.new_morphemes)
        self.steps = list(self._entries.steps)
        self._known: dict[str, list[KnownAnalysis]] = {}  # by wordform
        self._new_wordforms: set[str] = set()
        self._leaving = Counter(self._project.analysis_at(decision.place).get("guid") for decision in decisions)
        self._assignments = {decision.place: self._assignment(decision) for decision in decisions}
        self._list_unsplit_text()
        self.steps += filter(None, map(self._token_step, self._assignments.values()))

    @property
    def confirmed(self) -> int:
        """The tokens that change."""
        return sum(not step.is_preparation for step in self.steps)

    def _assignment(self, decision: Decision) -> _Assignment:
        place, word, _ = decision
        entries = self._tokens.entries(place, word.morphemes)
        # While a gloss waits for the lexicon, its morph keeps whatever link its wordform has given it.
        unglossed = self._tokens.entries(place, [replace(morpheme, gloss="") for morpheme in word.morphemes])
        bundles, waiting = [], set()
        for index, morpheme in enumerate(word.morphemes):
            entry = entries[index]
            if not entry and (link := self._entries.links.get(key_of(morpheme.marked, morpheme.gloss))):
                entry = morpheme, link
            if not entry:
                waiting.add(index)
            bundles.append(bundle_of(morpheme, entry or unglossed[index]))
        held = without_senses(word, waiting)
        analysis = self._reused(decision, bundles) or self._new_analysis(decision, bundles)
        analysis.is_used = True
        shown = f"{word.form}: {gloss_line(word.morphemes) or word.gloss}"
        return _Assignment(place, analysis, self._target(decision, analysis, held.gloss), held, shown)

    def _analyses_of(self, wordform: str, ws: str) -> list[KnownAnalysis]:
        if wordform not in self._known:
            self._known[wordform] = self._tokens.known(wordform, ws)
            for known in self._known[wordform]:
                known.is_used = self._project.uses[known.guid] > self._leaving[known.guid]
        return self._known[wordform]

    def _reused(self, decision: Decision, bundles: Sequence[Bundle]) -> KnownAnalysis | None:
        """Of equally good analyses, the token keeps its own, or takes one that has its word gloss."""
        place, word, _ = decision
        ws, category = self._project.tokens[place.sentence].writing_system, self._tokens.linker.category(word.category)
        analyses = [known for guid in self._tokens.wordforms_for(place) for known in self._analyses_of(guid, ws)]
        pointed = self._project.analysis_at(place).get("guid")
        analyses.sort(key=lambda known: (known.guid != pointed, word.gloss not in known.glosses))
        reused = reusable([known for known in analyses if known.agrees_with(bundles)], bundles, word, category)
        if reused:
            reused.complete(bundles, category)
        return reused

    def _new_analysis(self, decision: Decision, bundles: Sequence[Bundle]) -> KnownAnalysis:
        ws = self._project.tokens[decision.place.sentence].writing_system
        wordform, guid = self._home(decision.place, decision.word), self._objects.free_guid(decision.analysis_guid)
        guids = (bundle_guid(guid, index, has_sense=bool(its.link.sense)) for index, its in enumerate(bundles))
        own = dict(zip(map(self._objects.free_guid, guids), bundles, strict=True))
        known = KnownAnalysis(guid, wordform, own, self._tokens.linker.category(decision.word.category))
        new = [NewObject("WfiAnalysis", guid, {"Category": refers(known.category)}, wordform, "Analyses")]
        new += [bundle.as_object(its, guid, ws) for its, bundle in own.items()]
        self.steps.append(Step(new=new, is_preparation=True))
        self._analyses_of(wordform, ws).append(known)
        return known

    def _target(self, decision: Decision, analysis: KnownAnalysis, word_gloss: str) -> str:
        """What a token is to point at: a word gloss of its analysis or, if it is to have none, the analysis itself."""
        language = self._project.gloss_language
        old = self._kept_gloss(decision)
        if old and old["owner"] == analysis.guid and word_gloss == decision.word.gloss:
            return str(old["guid"])
        if word_gloss in analysis.glosses:
            return analysis.glosses[word_gloss]
        texts = {**(old.get("Form") or {}), language: word_gloss}
        texts = {ws: nfd(text) for ws, text in texts.items() if text}
        if not texts:
            return analysis.guid
        guid = self._objects.free_guid(decision.gloss_guid)
        new = NewObject("WfiGloss", guid, {"Form": texts}, analysis.guid, "Meanings")
        self.steps.append(Step(new=[new], is_preparation=True))
        if word_gloss:
            analysis.glosses[word_gloss] = guid
        return guid

    def _kept_gloss(self, decision: Decision) -> Record:
        """A token's word gloss, unless the decision changes that. It may have other languages, which are to stay."""
        place, word, _ = decision
        old = self._objects.records.get(self._project.tokens[place.sentence].guid_at(place.word), {})
        is_same = string(old, "Form", self._project.gloss_language, strictly=True) == word.gloss
        return old if old.get("class") == "WfiGloss" and is_same else {}

    def _home(self, place: Place, word: Word) -> str:
        """The wordform for a new analysis. A capital that only begins a sentence needs no wordform of its own."""
        wordforms, small = self._tokens.wordforms, lower(word.form)
        own = self._tokens.wordforms_for(place)[0]
        in_small = wordforms.spelled(small, self._project.tokens[place.sentence].writing_system)
        first_morph = word.morphemes[0].form if word.morphemes else ""
        is_small = wordforms.is_first(place) and first_morph[:1] == small[:1]
        if is_small and (self._exists(in_small) or not self._exists(own)):
            return self._wordform(in_small, small, place)
        return self._wordform(own, word.form, place)

    def _exists(self, wordform: str) -> bool:
        return wordform in self._objects.records or wordform in self._new_wordforms

    def _wordform(self, guid: str, form: str, place: Place) -> str:
        """It is made, if the project lacks it."""
        if not self._exists(guid):
            self._new_wordforms.add(guid)
            new = new_wordform(guid, form, self._project.tokens[place.sentence].writing_system)
            self.steps.append(Step(new=[new], is_preparation=True))
        return guid

    def _list_unsplit_text(self) -> None:
        unsplit = (place.sentence for place in self._assignments if not self._project.tokens[place.sentence].guids)
        for numbers in dict.fromkeys(sentences_beside(self._project, number) for number in unsplit):
            step = listing_step(self._project, numbers, self._wordform_to_list)
            self.steps.append(step)

    def _wordform_to_list(self, place: Place) -> str:
        if assignment := self._assignments.get(place):
            return assignment.analysis.wordform
        sources = self._tokens.wordforms.sources(place)
        guid = next(filter(self._exists, sources), sources[0])
        return self._wordform(guid, self._project.word(place).form, place)

    def _token(self, assignment: _Assignment) -> TokenLink:
        number, index = assignment.place
        tokens = self._project.tokens[number]
        old = tokens.guid_at(index) or assignment.analysis.wordform
        return TokenLink(segment_of(self._project, number), tokens.listed.index(index), old, assignment.target)

    def _token_step(self, assignment: _Assignment) -> Step | None:
        """It holds all that its analysis needs, since FlexTools may have to skip the analysis's other tokens."""
        analysis, token = assignment.analysis, self._token(assignment)
        senses = {bundle.link.sense for bundle in analysis.bundles.values() if bundle.link.sense}
        is_filled_in = bool(analysis.completion) or not senses.isdisjoint(self._entries.glossed)
        if token.old == token.new and analysis.is_approved and not is_filled_in:
            return None
        step = Step(assignment.shown, settings=analysis.completion, tokens=[token], senses=senses)
        step.paragraphs.add(self._project.tokens[assignment.place.sentence].paragraph)
        if not analysis.is_approved:
            step.approvals.append(Approval(analysis.guid, self._objects.user))
        return step

    def is_held_with(self, records: Iterable[Record]) -> bool:
        """Whether each token reads as it was decided, once the project has these new and changed objects."""
        objects = self._objects.with_records(records)
        analyses = Analyses(objects, self._project.gloss_language)
        for assignment in self._assignments.values():
            token, ws = self._token(assignment), self._project.tokens[assignment.place.sentence].writing_system
            word = analyses.word(objects.records[token.segment]["Analyses"][token.position], ws)
            evaluations = objects.records[assignment.analysis.guid].get("Evaluations") or ()
            is_approved = assignment.analysis.is_approved or any(
                guid in evaluations for guid in objects.records[objects.user].get("Approves") or ()
            )
            if not is_approved or not shows(word, assignment.word):
                return False
        return True
