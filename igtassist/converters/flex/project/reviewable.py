"""A project's texts as a review sees them: what a token's analysis can be, and what FLEx would guess for it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from igtassist.converters import xml_text
from igtassist.converters.document import Reviewable
from igtassist.converters.flex.items import MORPH_TYPES, sense_gloss, type_by_marks
from igtassist.converters.flex.project.confirming import Confirmer
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.objects import Record, string
from igtassist.converters.lexicons.entries import entry_morpheme
from igtassist.errors import IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.edits import Edit
from igtassist.igt.model import MARKS, Analysis, Line, Morpheme, Place, Word
from igtassist.igt.slots import SEGMENTATION, Slot
from igtassist.igt.spelling import fold, nfc

_GUESSES = 3  # of FLEx's, that are offered for a token
_DAMAGED = "its sentence has a word that points at nothing. In FLEx, run Tools > Utilities > Find and fix errors."


class ReviewableProject(Reviewable):
    """It shares its texts with the project."""

    format = ProjectDocument.format

    def __init__(self, project: ProjectDocument) -> None:
        super().__init__(b"", project.options)
        self.project, self.texts = project, project.texts
        self.confirmer = Confirmer(project)
        self._tokens = self.confirmer.tokens

    @property
    def lines(self) -> Collection[str]:
        return {line.value for line in Line} - {Line.CORRECTED}

    def respell(self, word: Word) -> None:
        """All that is written to a project is decomposed, whatever form it has here."""

    def _fit(self, place: Place, word: Word, analysis: Analysis) -> Analysis | None:
        held = self._held(place, analysis.as_word(word.form))
        # What a person has typed stays. A model's category must not make a twin of an analysis that there is.
        if analysis.source or not held.category:
            held.category = self._usual_category(place, held)
        return analysis.with_lines_of(held)

    def as_held(self, place: Place, word: Word, typed: Collection[Slot] = ()) -> Word:
        if word.declined:
            return word
        held = self._held(place, _named_by(word, typed))
        wanted, found = slots.values(word), slots.values(held)
        for slot in typed:
            if slot == SEGMENTATION:
                _check_cut(word, held)
            elif nfc(wanted.get(slot, "")) != found.get(slot, ""):
                raise IgtError(self._why_not(place, word, slot, found.get(slot, "")))
        return held

    def _why_not(self, place: Place, word: Word, slot: Slot, value: str) -> str:
        if slot.morpheme is not None and self._tokens.entries(place, word.morphemes)[slot.morpheme]:
            morph, has = word.morphemes[slot.morpheme].marked, f"“{value}”" if value else "nothing"
            return f"the lexicon has {has} on that line for “{morph}”. Change its entry in FLEx."
        if slot.line in (Line.CATEGORY, Line.WORD_CATEGORY):
            return f"the project has no category “{slots.values(word).get(slot)}”. Add it in FLEx first."
        return "that line cannot be typed for it here. Fill it in later, in FLEx."

    def _held(self, place: Place, word: Word) -> Word:
        """A word with the further lines that the lexicon gives it, and without those that a project cannot hold."""
        word = slots.respelled(word, lambda _, value: nfc(value))
        entries = zip(word.morphemes, self._tokens.entries(place, word.morphemes), strict=True)
        morphemes = [replace(entry[0]) if entry else self._new(morpheme) for morpheme, entry in entries]
        return Word(word.form, morphemes, word.gloss.strip(), word.kind, category=self._category(word.category))

    def _new(self, morpheme: Morpheme) -> Morpheme:
        """A morpheme as a new entry would give it."""
        marks = MORPH_TYPES.get(morpheme.type, ("",))[1:]
        kind = morpheme.type if marks == (morpheme.lead, morpheme.trail) else type_by_marks(morpheme)
        kind = "phrase" if kind == "stem" and " " in morpheme.form else kind
        new = entry_morpheme(morpheme.form, kind, sense_gloss(morpheme))
        new.category = self._category(morpheme.category) or self._category(morpheme.category.partition(":")[0])
        languages = set(self.project.analysis_languages) - {self.project.gloss_language}
        new.other_glosses = {tag: gloss for tag, gloss in morpheme.other_glosses.items() if tag in languages}
        return new

    def _category(self, name: str) -> str:
        """As the project abbreviates it, or "" if it has no such category."""
        return self._name_of(self._tokens.linker.category(name))

    def _name_of(self, category: str) -> str:
        return string(self.project.objects.records.get(category, {}), "Abbreviation", self.project.gloss_language)

    def _usual_category(self, place: Place, word: Word) -> str:
        """That of the wordform's analysis with the same morphs, unless it has none and can still be given one."""
        bundles = self._tokens.bundles(place, word.morphemes)
        alike = (known for known in self._tokens.alike(place, bundles) if known.has_senses_of(bundles))
        # An analysis with no morphs is known by its word glosses.
        alike = (known for known in alike if bundles or word.gloss in known.glosses)
        names = [self._name_of(known.category) for known in alike if known.category or known.is_used]
        return names[0] if names and word.category not in names else word.category

    def refusals(self, edits: Iterable[Edit]) -> dict[Place, str]:
        reasons = {edit.place: self._obstacle(edit) for edit in edits if not edit.new.declined}
        return {place: reason for place, reason in reasons.items() if reason}

    def _obstacle(self, edit: Edit) -> str:
        number = edit.place.sentence
        segment = self.project.objects.records.get(self.sentences[number].guid, {})
        if len(segment.get("Analyses") or ()) != len(self.project.tokens[number].guids):
            return _DAMAGED
        if edit.place.word not in self.project.tokens[number].listed:
            return "FLEx does not take it for a word."
        values = [*slots.values(edit.new).values(), *(morpheme.form for morpheme in edit.new.morphemes)]
        if not all(value and min(value) >= " " and xml_text.can_hold(value) for value in values):
            return "it has an empty morph, or a character that a project cannot hold."
        return ""

    def other_guesses(self, place: Place) -> list[Analysis]:
        """FLEx's own, the one that it shows first."""
        wordforms, ws = self._tokens.wordforms, self.project.tokens[place.sentence].writing_system
        words = (self._guessed(analysis, ws) for analysis in wordforms.guesses(wordforms.sources(place)))
        return [Analysis(source="guess").with_lines_of(word) for word in words if word.glossed][:_GUESSES]

    def _guessed(self, analysis: Record, ws: str) -> Word:
        """With its commonest word gloss. A parser names no senses, so FLEx takes the first that fits."""
        project = self.project
        glosses = project.objects.links(analysis, "Meanings")
        chosen = max(glosses, key=lambda gloss: project.uses[gloss["guid"]], default=analysis)
        word = project.analyses.word(chosen["guid"], ws)
        links = map(project.senses.link_of, project.objects.links(analysis, "MorphBundles"))
        word.morphemes = [
            morpheme if link.sense else self._first_senses.get((link.morph, link.msa), morpheme)
            for morpheme, link in zip(word.morphemes, links, strict=False)
        ]
        return word

    @cached_property
    def _first_senses(self) -> dict[tuple[str, str], Morpheme]:
        """By allomorph and grammatical info."""
        return {(link.morph, link.msa): morpheme for morpheme, link in reversed(self.project.links)}


def _named_by(word: Word, typed: Collection[Slot]) -> Word:
    """A typed category chooses a morpheme's entry. The lines that still name its former entry then have no say."""
    word = slots.copy(word)
    for slot in typed:
        if slot.line == Line.CATEGORY and slot in slots.values(word):
            for naming in {slot._replace(line=Line.CITATION), slot._replace(line=Line.HOMOGRAPH)}.difference(typed):
                slots.put(word, naming, "")
    return word


def _check_cut(typed: Word, held: Word) -> None:
    """A morph may take its entry's capitals and kind, but the marks that join the morphs must be as they were typed."""
    # FLEx lists an infix beside its stem, and has no place for where it stands in that.
    wanted = leipzig.segmentation([replace(morpheme, inside=None) for morpheme in typed.morphemes])
    morphs, glosses = leipzig.segmentation(held.morphemes), leipzig.glosses(held.morphemes)
    if fold(morphs).strip(MARKS) != fold(wanted).strip(MARKS):
        raise IgtError(f"FLEx would show it as “{morphs}” with the gloss “{glosses}”. Type it so.")
