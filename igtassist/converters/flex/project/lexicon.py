"""A project's lexicon: each morpheme as FLEx shows it, and the objects that it stands for."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from igtassist import limits
from igtassist.converters.flex.items import MORPH_TYPES
from igtassist.converters.flex.project.objects import Objects, Record, number, string
from igtassist.converters.lexicons.entries import entry_morpheme, headword
from igtassist.igt.model import Morpheme
from igtassist.igt.spelling import nfc

_TYPE_NAMES = {guid: name for name, (guid, _, _) in MORPH_TYPES.items()}
_MOST_SENSES = 1000  # of one entry; a damaged project may have a sense inside itself


class Link(NamedTuple):
    """What a morph bundle points at, by guid."""

    morph: str = ""
    sense: str = ""
    msa: str = ""
    inflection: str = ""


class ProjectLexicon:
    def __init__(self, objects: Objects, gloss_language: str) -> None:
        self.objects, self.gloss_language = objects, gloss_language

    def link_of(self, bundle: Record) -> Link:
        return Link(
            *(self.objects.linked(bundle, name).get("guid", "") for name in ("Morph", "Sense", "Msa", "InflType"))
        )

    def morpheme(self, link: Link, language: str, typed_form: str = "") -> Morpheme:
        allomorph, sense, msa, inflection = (self.objects.records.get(guid, {}) for guid in link)
        if sense and not inflection:
            inflection = self._inflections.get(allomorph.get("owner", ""), {})
        glosses = {
            ws: string(inflection, "GlossPrepend", ws) + nfc(gloss).strip() + string(inflection, "GlossAppend", ws)
            for ws, gloss in (sense.get("Gloss") or {}).items()
            if gloss.strip()
        }
        form = string(allomorph, "Form", language) or typed_form
        morpheme = entry_morpheme(form, _type(allomorph), glosses.pop(self.gloss_language, ""))
        morpheme.other_glosses, morpheme.category = glosses, self._label(msa)
        # FLEx's importer looks for the gloss in the entry that `cf` names, so a variant cites its main entry.
        entry = self.entry_of(sense or allomorph)
        if lexeme := self.objects.linked(entry, "LexemeForm"):
            morpheme.citation = headword(entry_morpheme(string(lexeme, "Form", language), _type(lexeme), ""))
            morpheme.homograph = str(number(entry.get("HomographNumber")) or "")
        return morpheme

    def entry_of(self, record: Record) -> Record:
        for _ in range(limits.XML_DEPTH):
            if (record := self.objects.owner(record)).get("class") != "LexSense":
                break
        return record

    @cached_property
    def _inflections(self) -> dict[str, Record]:
        """For each irregular form's entry, its type, which adds `.PST` to the main entry's gloss."""
        return {
            ref["owner"]: kind
            for ref in self.objects.all("LexEntryRef")
            for kind in reversed(self.objects.links(ref, "VariantEntryTypes"))
        }

    def _name(self, record: Record, field: str, name: str = "Abbreviation") -> str:
        return string(self.objects.linked(record, field), name, self.gloss_language)

    def _label(self, msa: Record) -> str:
        """Grammatical info as FLEx abbreviates it, which is what its importer matches."""
        category = self._name(msa, "PartOfSpeech")
        if msa.get("class") == "MoDerivAffMsa":
            ends = self._name(msa, "FromPartOfSpeech"), self._name(msa, "ToPartOfSpeech")
            return ">".join(end or "???" for end in ends) if any(ends) else ""
        if category and msa["class"] == "MoInflAffMsa":
            slots = ((string(slot, "Name", self.gloss_language), slot) for slot in self.objects.links(msa, "Slots"))
            names = (f"({name})" if slot.get("Optional") == "True" else name for name, slot in slots)
            return f"{category}:{'/'.join(names) or 'Any'}"
        if category and (inflection_class := self._name(msa, "InflectionClass")):
            category += f"  ({inflection_class})"
        return " ".join([category, *self._features(self.objects.linked(msa, "MsFeatures"))]) if category else ""

    def _features(self, structure: Record, depth: int = 0) -> Iterator[str]:
        for specification in self.objects.links(structure, "FeatureSpecs") if depth < 5 else ():
            yield from filter(None, [self._name(specification, "Value")])
            yield from self._features(self.objects.linked(specification, "Value"), depth + 1)

    def links(self) -> Iterator[Link]:
        """Each form of each entry with each of its senses."""
        objects = self.objects
        for entry in objects.all("LexEntry"):
            senses = objects.links(entry, "Senses")
            variants = [
                ref for ref in objects.links(entry, "EntryRefs") if not number(ref.get("RefType")) and not senses
            ]
            for main in (main for ref in variants for main in objects.links(ref, "ComponentLexemes")):
                senses += [main] if main["class"] == "LexSense" else objects.links(main, "Senses")
            for sense in islice(senses, _MOST_SENSES):  # which goes on into the subsenses as they are added
                senses += objects.links(sense, "Senses")
            inflection = self._inflections.get(entry["guid"], {}).get("guid", "")
            for allomorph in objects.links(entry, "LexemeForm") + objects.links(entry, "AlternateForms"):
                # The others are patterns, and not forms.
                if allomorph.get("IsAbstract") != "True" and allomorph["class"] != "MoAffixProcess":
                    for sense in senses[:_MOST_SENSES]:
                        msa = objects.linked(sense, "MorphoSyntaxAnalysis").get("guid", "")
                        yield Link(allomorph["guid"], sense["guid"], msa, inflection)


def _type(allomorph: Record) -> str:
    return _TYPE_NAMES.get(next(iter(allomorph.get("MorphType") or ()), ""), "")
