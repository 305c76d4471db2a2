"""From an analysis in letters to the objects of a project that it means."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import nfd
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.steps import NewObject, Value, refers
from igtassist.igt import leipzig
from igtassist.igt.model import Morpheme
from igtassist.igt.spelling import fold, nfc

Entry = tuple[Morpheme, Link]  # a morpheme as the lexicon has it, and the objects that it stands for


class Bundle(NamedTuple):
    """One morph of an analysis. It has no gloss of its own, and so shows one only if it links to a sense."""

    form: str
    link: Link = Link()

    def links(self) -> dict[str, Value]:
        """By the names of their fields."""
        morph, sense, msa, inflection = map(refers, self.link)
        return {"InflType": inflection, "Morph": morph, "Msa": msa, "Sense": sense}

    def as_object(self, guid: str, analysis: str, ws: str) -> NewObject:
        return NewObject("WfiMorphBundle", guid, {"Form": {ws: self.form}, **self.links()}, analysis, "MorphBundles")


def bundle_of(morpheme: Morpheme, entry: Entry | None) -> Bundle:
    """With no entry, only its form can show what kind of morph it is."""
    return Bundle(nfd(entry[0].form), entry[1]) if entry else Bundle(nfd(morpheme.marked or leipzig.ZERO))


def gloss_line(morphemes: list[Morpheme]) -> str:
    """The word gloss that shows an analysis's glosses where its morphs cannot. It is empty if one is missing."""
    return leipzig.glosses(morphemes) if all(morpheme.gloss for morpheme in morphemes) else ""


class Linker:
    """Finds the allomorphs, senses and categories that an analysis means."""

    def __init__(self, project: ProjectDocument) -> None:
        objects = project.objects
        self._links: dict[tuple[str, str], list[Entry]] = {}
        for morpheme, link in project.links:
            self._links.setdefault((fold(morpheme.form), morpheme.gloss), []).append((morpheme, link))
        used = (analysis for analysis in objects.all("WfiAnalysis") if analysis["guid"] in project.uses)
        bundles = (bundle for analysis in used for bundle in objects.links(analysis, "MorphBundles"))
        self._uses = Counter(project.senses.link_of(bundle)[:2] for bundle in bundles)
        self._categories: dict[str, str] = {}
        for record in objects.all("PartOfSpeech"):
            names = record.get("Abbreviation") or {}
            for name in names.values():
                self._categories.setdefault(nfc(name).strip(), record["guid"])
            # Two categories may share a name in different languages.
            self._categories[nfc(names.get(project.gloss_language, "")).strip()] = record["guid"]

    def category(self, name: str) -> str:
        """The guid of the category with this abbreviation, or ""."""
        return self._categories.get(nfc(name), "") if name else ""

    def entry(self, morpheme: Morpheme, familiar: Sequence[Entry] = ()) -> Entry | None:
        """The one with this form and this gloss. Of several that fit equally, a `familiar` one is taken."""

        def fit(candidate: Entry) -> tuple[bool, bool, bool, bool, int]:
            entry, link = candidate
            is_named = (entry.citation, entry.homograph) == (morpheme.citation, morpheme.homograph)
            has_marks = (entry.lead, entry.trail) == (morpheme.lead, morpheme.trail)
            return has_marks, is_named, entry.category == morpheme.category, candidate in own, self._uses[link[:2]]

        key = fold(morpheme.form), nfc(morpheme.gloss)
        own = [(entry, link) for entry, link in familiar if (fold(entry.form), entry.gloss) == key]
        listed = self._links.get(key, ()) if morpheme.gloss else ()
        return max([*own, *listed], key=fit, default=None)

    def bundle(self, morpheme: Morpheme) -> Bundle:
        return bundle_of(morpheme, self.entry(morpheme))
