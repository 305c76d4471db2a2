"""Suggestions as FLEx's own guesses: analyses that only its computer agent approves.

An analysis has no field to say whose it is. So its guid and those of its parts are worked out from their content, and
show later that it is ours, and whether anybody has edited it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of, mark, marked, marks_in, nfd
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.objects import Record
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Morpheme
from igtassist.igt.spelling import fold

COMPUTER = "67e9b8bf-c312-458e-89c3-6e9326e48aa0"  # the agent
OUR_APPROVAL = guid_of(COMPUTER)  # for a project whose computer agent has never approved anything
_OUR_KIND = rb"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}"
_REFERENCE = re.compile(rb'<objsur (?:guid="(%s)" t="r"|t="r" guid="(%s)")' % (_OUR_KIND, _OUR_KIND))
_LINKED_CLASSES = ("LexSense", "MoStemAllomorph", "MoAffixAllomorph", "MoAffixProcess", "PartOfSpeech")
_MOST_TRIES = 1000  # at finding the grammatical info that one analysis had


class Bundle(NamedTuple):
    form: str
    link: Link = Link()


@dataclass
class Guess:
    wordform: str  # its guid
    form: str
    writing_system: str
    bundles: list[Bundle] = field(default_factory=list)
    glosses: dict[str, str] = field(default_factory=dict)  # of the whole word, by writing system
    category: str = ""
    shown: str = ""  # for people
    siblings: tuple[str, ...] = ()  # the wordform's judged analyses, of which one may once have been this very guess

    @property
    def guid(self) -> str:
        plain = _plain_guid(self.wordform, len(self.bundles), self.glosses)
        # The second mark is never read. It tells a wordform's analyses apart.
        content = [text for form, link in self.bundles for text in (form, *link)]
        return marked(plain, self.category, " ".join([*content, *self.siblings]))

    @property
    def bundle_guids(self) -> list[str]:
        guid, guids = self.guid, []
        for number, (form, link) in enumerate(self.bundles):
            plain = guid_of(guid, str(number), link.inflection)
            # Not the grammatical info: FLEx replaces that when a sense gets another category.
            guids.append(marked(plain, f"{self.writing_system}={form}", link.morph, link.sense))
        return guids

    @property
    def gloss_guid(self) -> str:
        return guid_of(self.guid, "gloss") if self.glosses else ""

    @property
    def is_linked(self) -> bool:
        return bool(self.bundles) and all(bundle.link.sense for bundle in self.bundles)


def _plain_guid(wordform: str, bundles: int, glosses: dict[str, str]) -> str:
    """An analysis's guid without its marks."""
    return guid_of(wordform, str(bundles), *(f"{ws}={text}" for ws, text in glosses.items()))


class Linker:
    """Finds the allomorphs, senses and grammatical info that an analysis means."""

    def __init__(self, project: ProjectDocument) -> None:
        self._project, objects = project, project.objects
        self._links: dict[tuple[str, str], list[tuple[Morpheme, Link]]] = {}
        for morpheme, link in project.links:
            self._links.setdefault((fold(morpheme.form), morpheme.gloss), []).append((morpheme, link))
        used = (analysis for analysis in objects.all("WfiAnalysis") if analysis["guid"] in project.used)
        self._uses = Counter(project.senses.link_of(b)[:2] for a in used for b in objects.links(a, "MorphBundles"))
        names = (
            (name, record)
            for record in objects.all("PartOfSpeech")
            for name in (record.get("Abbreviation") or {}).values()
        )
        self._categories = {nfd(name): record["guid"] for name, record in names}

    def guess(self, wordform: str, form: str, ws: str, analysis: Analysis) -> Guess:
        guess = Guess(wordform, nfd(form), ws, list(map(self._bundle, analysis.morphemes)))
        guess.category = self._categories.get(nfd(analysis.category), "")
        guess.siblings = self._judged(wordform)
        gloss = leipzig.glosses(analysis.morphemes) or analysis.gloss
        guess.shown = f"{leipzig.segmentation(analysis.morphemes)} ‘{gloss}’".strip()
        # With a word gloss FLEx colours a guess like one from the linguist's own work, so it gets one only at need.
        if not guess.is_linked and gloss and leipzig.EMPTY not in gloss:
            guess.glosses[self._project.gloss_language] = nfd(gloss)
        return guess

    def _judged(self, wordform: str) -> tuple[str, ...]:
        objects, approved = self._project.objects, (approval_of(self._project),)
        analyses = objects.links(objects.records.get(wordform, {}), "Analyses")
        return tuple(sorted(analysis["guid"] for analysis in analyses if analysis.get("Evaluations") != approved))

    def _bundle(self, morpheme: Morpheme) -> Bundle:
        def fit(pair: tuple[Morpheme, Link]) -> tuple[bool, bool, bool, int]:
            entry, link = pair
            is_named = (entry.citation, entry.homograph) == (morpheme.citation, morpheme.homograph)
            has_marks = (entry.lead, entry.trail) == (morpheme.lead, morpheme.trail)
            return is_named, has_marks, entry.category == morpheme.category, self._uses[link[:2]]

        found = self._links.get((fold(morpheme.form), morpheme.gloss)) if morpheme.gloss else None
        if not found:
            return Bundle(nfd(morpheme.marked or leipzig.ZERO))
        entry, link = max(found, key=fit)
        return Bundle(nfd(entry.form), link)


def approval_of(project: ProjectDocument) -> str:
    """The guid of the computer agent's approval, or "" if it has none yet."""
    return next(iter(project.objects.records.get(COMPUTER, {}).get("Approves") or ()), "")


def _forms(record: Record) -> dict[str, str]:
    return {ws: nfd(text) for ws, text in (record.get("Form") or {}).items() if text}


class _Recogniser:
    """Tells our unedited analyses from all others. What FLEx does to them when the lexicon changes is no edit."""

    def __init__(self, project: ProjectDocument) -> None:
        self._objects, self._senses = project.objects, project.senses
        self._existing = {mark(record["guid"]) for kind in _LINKED_CLASSES for record in project.objects.all(kind)}

    def is_unedited(self, analysis: Record) -> bool:
        guid = analysis["guid"]
        bundles = self._objects.links(analysis, "MorphBundles")
        meanings = self._objects.links(analysis, "Meanings")
        if any(meaning["guid"] != guid_of(guid, "gloss") for meaning in meanings):
            return False
        glosses = _forms(meanings[0]) if meanings else {}
        category = self._objects.linked(analysis, "Category").get("guid", "")
        marks = marks_in(guid, _plain_guid(analysis["owner"], len(bundles), glosses))
        if not marks:
            return guid in self._unmarked_guids(analysis, category, bundles, glosses)
        kept = (self._is_bundle_kept(bundle, guid, number) for number, bundle in enumerate(bundles))
        return self._is_link_kept(marks[0], category) and all(kept)

    def _is_link_kept(self, old: int, target: str) -> bool:
        """FLEx empties or moves the links to an object that is deleted or merged."""
        return old == mark(target) or (old != 0 and old not in self._existing)

    def _is_bundle_kept(self, bundle: Record, analysis: str, number: int) -> bool:
        link = self._senses.link_of(bundle)
        marks = marks_in(bundle["guid"], guid_of(analysis, str(number), link.inflection))
        if not marks:
            return False
        old_form, old_morph, old_sense = marks
        forms = _forms(bundle)
        form_marks = [mark(f"{ws}={text}") for ws, text in forms.items()]
        if old_morph:
            # FLEx may copy an allomorph's forms, in all writing systems, to the bundles that link to it.
            allomorph = _forms(self._objects.linked(bundle, "Morph"))
            is_form_kept = old_form in form_marks or (bool(forms) and forms.items() <= allomorph.items())
        else:
            is_form_kept = form_marks == [old_form]
        return is_form_kept and self._is_link_kept(old_morph, link.morph) and self._is_link_kept(old_sense, link.sense)

    def _unmarked_guids(
        self, analysis: Record, category: str, bundles: list[Record], glosses: dict[str, str]
    ) -> Iterator[str]:
        """The guids that an earlier igtassist may have given an analysis: one digest of all its content.

        That cannot show what has changed. So once something that it linked to is deleted, it passes for edited.
        """
        texts = [f"{ws}={text}" for ws, text in glosses.items()]
        for contents in islice(product(*map(self._unmarked_contents, bundles)), _MOST_TRIES):
            yield guid_of(analysis["owner"], category, *contents, *texts)

    def _unmarked_contents(self, bundle: Record) -> list[str]:
        """What a bundle may have put into that digest. Its sense may have had other grammatical info, or none."""
        link = self._senses.link_of(bundle)
        if not link.sense:
            return ["\n".join(filter(None, [*_forms(bundle).values(), *link]))]
        sense = self._objects.records[link.sense]
        msas = [link.msa]
        if sense.get("MorphoSyntaxAnalysis") == (link.msa,):
            msas += [*(self._senses.entry_of(sense).get("MorphoSyntaxAnalyses") or ()), ""]
        return [" ".join(link._replace(msa=msa)) for msa in dict.fromkeys(msas)]


def untouched(project: ProjectDocument, path: Path) -> list[Record]:
    """Those of our analyses that nobody has used, judged or edited."""
    approved = (approval_of(project),)
    alone = (
        a for a in project.objects.all("WfiAnalysis") if a["guid"][14:15] == "5" and a.get("Evaluations") == approved
    )
    ours = list(filter(_Recogniser(project).is_unedited, alone))
    named = referenced(path) if ours else set()
    return [analysis for analysis in ours if named.isdisjoint(parts_of([analysis]))]


def parts_of(analyses: Sequence[Record]) -> set[str]:
    return {guid for a in analyses for guid in (a["guid"], *(a.get("Meanings") or ()), *(a.get("MorphBundles") or ()))}


def referenced(path: Path) -> set[str]:
    """The guids of our kind that anything in the project points at. A link to nothing makes FLEx fail."""
    with archive.opened(path) as source:
        pieces = map(archive.masked, archive.pieces(source))
        return {(a or b).decode() for piece in pieces for a, b in _REFERENCE.findall(piece)}


def with_what_they_own(project: ProjectDocument, path: Path, analyses: Sequence[Record]) -> set[str]:
    """The guids of some analyses and their parts, and of what we added only for their sake."""
    gone = parts_of(analyses)
    for wordform in map(project.objects.owner, analyses):
        is_ours = [guid_of(ws, form) for ws, form in (wordform.get("Form") or {}).items()] == [wordform.get("guid")]
        if is_ours and gone.issuperset(wordform["Analyses"]) and wordform.get("SpellingStatus", "0") == "0":
            gone.add(wordform["guid"])
    if any(analysis["owner"] in gone for analysis in analyses):
        gone -= referenced(path)  # FLEx has split the text since, and its tokens point at our wordform
    others = (a for a in project.objects.all("WfiAnalysis") if a["guid"] not in gone)
    if (
        analyses
        and approval_of(project) == OUR_APPROVAL
        and not any(OUR_APPROVAL in (a.get("Evaluations") or ()) for a in others)
    ):
        gone.add(OUR_APPROVAL)
    return gone
