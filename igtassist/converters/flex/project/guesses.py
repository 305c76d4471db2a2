"""Suggestions as FLEx's own guesses: analyses that only its computer agent approves.

An analysis has no field for a mark. So its guid is worked out from its content, and if that still gives the same guid,
the analysis is ours and nobody has edited it.
"""

import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.lexicon import Link
from igtassist.converters.flex.project.objects import Record
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis, Morpheme
from igtassist.igt.spelling import fold

COMPUTER = "67e9b8bf-c312-458e-89c3-6e9326e48aa0"  # the agent
_OURS = uuid.uuid5(uuid.NAMESPACE_URL, "igtassist:guess")
_OUR_KIND = rb"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}"
_REFERENCE = re.compile(rb'<objsur (?:guid="(%s)" t="r"|t="r" guid="(%s)")' % (_OUR_KIND, _OUR_KIND))


def nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def guid_of(*content: str) -> str:
    return str(uuid.uuid5(_OURS, nfd("\n".join(content))))


OUR_APPROVAL = guid_of(COMPUTER)  # for a project whose computer agent has never approved anything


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

    @property
    def guid(self) -> str:
        # FLEx may rewrite the form of a bundle that has links.
        bundles = (" ".join(link) if link.sense else form for form, link in self.bundles)
        return guid_of(self.wordform, self.category, *bundles, *(f"{ws}={text}" for ws, text in self.glosses.items()))

    @property
    def bundle_guids(self) -> list[str]:
        return [guid_of(self.guid, str(number)) for number in range(len(self.bundles))]

    @property
    def gloss_guid(self) -> str:
        return guid_of(self.guid, "gloss") if self.glosses else ""

    @property
    def is_linked(self) -> bool:
        return bool(self.bundles) and all(bundle.link.sense for bundle in self.bundles)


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
        gloss = leipzig.glosses(analysis.morphemes) or analysis.gloss
        guess.shown = f"{leipzig.segmentation(analysis.morphemes)} ‘{gloss}’".strip()
        # With a word gloss FLEx colours a guess like one from the linguist's own work, so it gets one only at need.
        if not guess.is_linked and gloss and leipzig.EMPTY not in gloss:
            guess.glosses[self._project.gloss_language] = nfd(gloss)
        return guess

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


def _as_stored(project: ProjectDocument, analysis: Record) -> Guess:
    def only(texts: Iterable[str]) -> str:
        return "\n".join(filter(None, texts))

    objects, stored = project.objects, Guess(analysis["owner"], "", "")
    for bundle in objects.links(analysis, "MorphBundles"):
        link = project.senses.link_of(bundle)
        stored.bundles.append(Bundle(only([*(bundle.get("Form") or {}).values(), *link]), link))
    for number, gloss in enumerate(objects.links(analysis, "Meanings")):
        stored.glosses |= {ws + "+" * number: text for ws, text in (gloss.get("Form") or {}).items() if text}
    stored.category = only(analysis.get("Category") or ())
    return stored


def untouched(project: ProjectDocument, path: Path) -> list[Record]:
    """Those of our analyses that nobody has used, judged or edited."""
    approved = (approval_of(project),)
    alone = (
        a for a in project.objects.all("WfiAnalysis") if a["guid"][14:15] == "5" and a.get("Evaluations") == approved
    )
    ours = [analysis for analysis in alone if _as_stored(project, analysis).guid == analysis["guid"]]
    named = referenced(path) if ours else set()
    return [analysis for analysis in ours if named.isdisjoint(parts_of([analysis]))]


def parts_of(analyses: Sequence[Record]) -> set[str]:
    return {guid for a in analyses for guid in (a["guid"], *(a.get("Meanings") or ()), *(a.get("MorphBundles") or ()))}


def referenced(path: Path) -> set[str]:
    """The guids of our kind that anything in the project points at. A link to nothing makes FLEx fail."""
    with archive.opened(path) as source:
        return {(a or b).decode() for piece in archive.pieces(source) for a, b in _REFERENCE.findall(piece)}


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
