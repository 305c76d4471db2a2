"""The steps that put new morphemes into a project's lexicon, as the linguist has chosen."""

from collections.abc import Sequence
from functools import cached_property

from igtassist.converters.flex.items import MORPH_TYPES, sense_gloss
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of, nfd
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.linking import Linker
from igtassist.converters.flex.project.new_morphemes import Listed, MorphemeKey, NewMorpheme, Way
from igtassist.converters.flex.project.objects import number
from igtassist.converters.flex.project.steps import NewObject, Setting, Step, Value, refers
from igtassist.igt.model import Morpheme

_Headword = tuple[str, str, str]  # what homographs share: a writing system, a form, and their morph types' order


def _is_affix(morpheme: Morpheme) -> bool:
    """FLEx counts clitics among the stems."""
    return morpheme.type.endswith("fix")


class NewEntries:
    """The steps for some morphemes, and what each morpheme's bundles are then to link to."""

    def __init__(self, project: ProjectDocument, linker: Linker, morphemes: Sequence[NewMorpheme]) -> None:
        self._project, self._objects, self._linker = project, project.objects, linker
        self.steps: list[Step] = []
        self.links: dict[MorphemeKey, Link] = {}
        self.glossed: set[str] = set()  # the senses that were there, and get their gloss
        self._parts: dict[tuple[str, ...], str] = {}  # the guids of what has been added to each entry, by its content
        # New entries come first, since others may be added to them.
        for new in sorted(morphemes, key=lambda new: not (new.chosen and new.chosen.way is Way.ENTRY)):
            if new.chosen and new.choice:
                self.links[new.key] = self._add(new, new.chosen.way, new.chosen.listed, new.choice.date)

    def _add(self, new: NewMorpheme, way: Way, listed: Listed, date: str) -> Link:
        shown = f"New {way}: {new.morpheme.marked} ‘{new.morpheme.gloss}’"
        if way is Way.ENTRY:
            self.steps.append(Step(shown, is_preparation=True))
            self._entry(new, listed, date)
            return listed.link
        step = Step(shown, settings=[Setting(listed.entry, "DateModified", date)], is_preparation=True)
        self.steps.append(step)
        if way is Way.GLOSS:
            gloss = {self._project.gloss_language: nfd(sense_gloss(new.morpheme))}
            step.settings.append(Setting(listed.link.sense, "Gloss", gloss))
            self.glossed.add(listed.link.sense)
            return listed.link
        if way is Way.ALLOMORPH:
            return listed.link._replace(morph=self._alternate_form(new, listed))
        msa = self._grammar(new.morpheme, listed)
        return Link(listed.link.morph, self._sense(new.morpheme, listed.entry, msa), msa)

    def _part(self, kind: str, fields: dict[str, Value], entry: str, held_in: str, guid: str = "") -> str:
        """Two morphemes may ask for the same addition to one entry, and then share it."""
        content = (entry, kind, repr(fields))
        if content not in self._parts:
            self._parts[content] = guid or self._objects.free_guid(guid_of(*content))
            self.steps[-1].new.append(NewObject(kind, self._parts[content], fields, entry, held_in))
        return self._parts[content]

    def _entry(self, new: NewMorpheme, listed: Listed, date: str) -> None:
        morpheme, (form, sense, msa, _) = new.morpheme, listed.link
        fields: dict[str, Value] = {"DateCreated": date, "DateModified": date, "DoNotUseForParsing": "False"}
        self.steps[-1].new.append(NewObject("LexEntry", listed.entry, fields | {"HomographNumber": "0"}))
        self._form(new, morpheme, listed.entry, "LexemeForm", form)
        self._part(*self._grammar_fields(morpheme, morpheme), listed.entry, "MorphoSyntaxAnalyses", msa)
        self._sense(morpheme, listed.entry, msa, sense)
        self._number_homographs(new, listed.entry)

    def _alternate_form(self, new: NewMorpheme, listed: Listed) -> str:
        """It has the morph type of the form that it is like."""
        like = listed.morpheme if listed.morpheme.type else new.morpheme
        return self._form(new, like, listed.entry, "AlternateForms")

    def _form(self, new: NewMorpheme, like: Morpheme, entry: str, held_in: str, guid: str = "") -> str:
        fields: dict[str, Value] = {
            "Form": {new.writing_system: nfd(new.morpheme.form)},
            "IsAbstract": "False",
            "MorphType": refers(MORPH_TYPES[like.type][0]),
        }
        return self._part("MoAffixAllomorph" if _is_affix(like) else "MoStemAllomorph", fields, entry, held_in, guid)

    def _sense(self, morpheme: Morpheme, entry: str, msa: str, guid: str = "") -> str:
        glosses = {self._project.gloss_language: sense_gloss(morpheme), **morpheme.other_glosses}
        fields: dict[str, Value] = {
            "Gloss": {ws: nfd(gloss) for ws, gloss in sorted(glosses.items())},
            "MorphoSyntaxAnalysis": refers(msa),
        }
        return self._part("LexSense", fields, entry, "Senses", guid)

    def _grammar_fields(self, morpheme: Morpheme, like: Morpheme) -> tuple[str, dict[str, Value]]:
        """The class and the fields of a morpheme's grammatical info, in an entry for morphemes `like` this."""
        kind = "MoUnclassifiedAffixMsa" if _is_affix(like) else "MoStemMsa"
        return kind, {"PartOfSpeech": refers(self._linker.category(morpheme.category))}

    def _grammar(self, morpheme: Morpheme, listed: Listed) -> str:
        """The senses of an entry share grammatical info that is the same."""
        kind, fields = self._grammar_fields(morpheme, listed.morpheme)
        for msa in self._objects.links(self._objects.records.get(listed.entry, {}), "MorphoSyntaxAnalyses"):
            is_plain = not msa.get("InflectionClass") and not msa.get("MsFeatures")
            if is_plain and msa["class"] == kind and (msa.get("PartOfSpeech") or ()) == fields["PartOfSpeech"]:
                return str(msa["guid"])
        return self._part(kind, fields, listed.entry, "MorphoSyntaxAnalyses")

    def _number_homographs(self, new: NewMorpheme, entry: str) -> None:
        """FLEx does not number them when it opens a project."""
        headword = new.writing_system, nfd(new.morpheme.form), self._order(MORPH_TYPES[new.morpheme.type][0])
        numbers = self._homographs.setdefault(headword, {})
        numbers[entry] = 0
        if len(numbers) > 1:
            for guid in [guid for guid, its in numbers.items() if not its]:
                numbers[guid] = max(numbers.values()) + 1
                self.steps[-1].settings.append(Setting(guid, "HomographNumber", str(numbers[guid])))

    def _order(self, morph_type: str) -> str:
        """A stem and a suffix of the same spelling are no homographs, but a stem and a root are."""
        return str(self._objects.records.get(morph_type, {}).get("SecondaryOrder", morph_type))

    @cached_property
    def _homographs(self) -> dict[_Headword, dict[str, int]]:
        """The entries of each headword, with their numbers."""
        found: dict[_Headword, dict[str, int]] = {}
        for entry in self._objects.all("LexEntry"):
            lexeme = self._objects.linked(entry, "LexemeForm")
            order = self._order(next(iter(lexeme.get("MorphType") or ()), ""))
            cited = {ws: form for ws, form in (entry.get("CitationForm") or {}).items() if form}
            for ws, form in ((lexeme.get("Form") or {}) | cited).items():
                found.setdefault((ws, nfd(form), order), {})[entry["guid"]] = number(entry.get("HomographNumber"))
        return found
