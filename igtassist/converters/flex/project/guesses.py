"""Suggestions as FLEx's own guesses: analyses that only its computer agent approves.

An analysis has no field to say whose it is. So its guid and those of its parts are worked out from their content, and
show later that it is ours, and whether anybody has edited it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path

from igtassist.converters.flex.project import archive
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of, mark, marked, marks_in, nfd, ranked
from igtassist.converters.flex.project.linking import Bundle, Linker, gloss_line
from igtassist.converters.flex.project.objects import COMPUTER, Record
from igtassist.converters.flex.project.steps import Approval, NewObject, Step, refers
from igtassist.converters.flex.project.wordforms import Unanalysed, new_wordform
from igtassist.igt import leipzig
from igtassist.igt.model import Analysis

_OUR_APPROVAL = guid_of(COMPUTER)  # for a project whose computer agent has never approved anything
_OUR_KIND = rb"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}"
_REFERENCE = re.compile(rb'<objsur (?:guid="(%s)" t="r"|t="r" guid="(%s)")' % (_OUR_KIND, _OUR_KIND))
_LINKED_CLASSES = ("LexSense", "MoStemAllomorph", "MoAffixAllomorph", "MoAffixProcess", "PartOfSpeech")
_MOST_TRIES = 1000  # at finding the grammatical info that one analysis had


@dataclass
class Guess:
    """An analysis, in terms of a project's objects. Two are equal if FLEx would show the same morphs and glosses."""

    bundles: list[Bundle]
    glosses: dict[str, str]  # of the whole word, by writing system
    category: str = field(compare=False)
    shown: str = field(compare=False)  # for people

    @classmethod
    def of(cls, analysis: Analysis, linker: Linker, gloss_language: str) -> "Guess":
        gloss = leipzig.glosses(analysis.morphemes) or analysis.gloss
        shown = f"{leipzig.segmentation(analysis.morphemes)} ‘{gloss}’".strip()
        guess = cls(list(map(linker.bundle, analysis.morphemes)), {}, linker.category(analysis.category), shown)
        word_gloss = gloss_line(analysis.morphemes) if analysis.morphemes else analysis.gloss
        # With a word gloss FLEx colours a guess like one from the linguist's own work, so it gets one only at need.
        if not guess.is_linked and word_gloss and leipzig.EMPTY not in word_gloss:
            guess.glosses[gloss_language] = nfd(word_gloss)
        return guess

    @property
    def is_linked(self) -> bool:
        return bool(self.bundles) and all(bundle.link.sense for bundle in self.bundles)


def step_for(project: ProjectDocument, wordform: Unanalysed, guesses: Sequence[Guess], gone: set[str]) -> Step:
    """The step that gives a wordform these guesses, the best first."""
    objects, ws = project.objects, wordform.writing_system
    step = Step(f"{wordform.form}: {guesses[0].shown}")
    if wordform.guid not in objects.records or wordform.guid in gone:
        step.new.append(new_wordform(wordform.guid, wordform.form, ws))
    # One of its judged analyses may once have been the very same guess, and must not share its guid with the new one.
    siblings = objects.links(objects.records.get(wordform.guid, {}), "Analyses")
    judged = sorted(each["guid"] for each in siblings if each.get("Evaluations") != (approval_of(project),))
    for rank, guess in enumerate(guesses):
        plain = _plain_guid(wordform.guid, len(guess.bundles), guess.glosses)
        # The second mark is never read. It tells a wordform's analyses apart.
        content = [text for form, link in guess.bundles for text in (form, *link)]
        guid = ranked(marked(plain, guess.category, " ".join([*content, *judged])), rank)
        step.new += _objects(guess, guid, wordform.guid, ws)
        step.approvals.append(Approval(guid, COMPUTER))
    return step


def _objects(guess: Guess, guid: str, wordform: str, ws: str) -> Iterator[NewObject]:
    yield NewObject("WfiAnalysis", guid, {"Category": refers(guess.category)}, wordform, "Analyses")
    for number, bundle in enumerate(guess.bundles):
        plain = guid_of(guid, str(number), bundle.link.inflection)
        # Not the grammatical info: FLEx replaces that when a sense gets another category.
        yield bundle.as_object(marked(plain, f"{ws}={bundle.form}", bundle.link.morph, bundle.link.sense), guid, ws)
    if guess.glosses:
        yield NewObject("WfiGloss", guid_of(guid, "gloss"), {"Form": guess.glosses}, guid, "Meanings")


def _plain_guid(wordform: str, bundles: int, glosses: dict[str, str]) -> str:
    """An analysis's guid without its marks."""
    return guid_of(wordform, str(bundles), *(f"{ws}={text}" for ws, text in glosses.items()))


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


def untouched(project: ProjectDocument) -> list[Record]:
    """Those of our analyses that nobody has used, judged or edited."""
    approved = (approval_of(project),)
    alone = (
        a for a in project.objects.all("WfiAnalysis") if a["guid"][14:15] == "5" and a.get("Evaluations") == approved
    )
    ours = list(filter(_Recogniser(project).is_unedited, alone))
    named = referenced(project.objects.path) if ours else set()
    return [analysis for analysis in ours if named.isdisjoint(parts_of([analysis]))]


def parts_of(analyses: Sequence[Record]) -> set[str]:
    return {guid for a in analyses for guid in (a["guid"], *(a.get("Meanings") or ()), *(a.get("MorphBundles") or ()))}


def referenced(path: Path) -> set[str]:
    """The guids of our kind that anything in the project points at. A link to nothing makes FLEx fail."""
    with archive.opened(path) as source:
        pieces = map(archive.masked, archive.pieces(source))
        return {(a or b).decode() for piece in pieces for a, b in _REFERENCE.findall(piece)}


def with_what_they_own(project: ProjectDocument, analyses: Sequence[Record], wordforms: Sequence[Record]) -> set[str]:
    """The guids of some analyses and their parts, and of what we added only for their sake.

    Of the `wordforms`, those go too that we made, and that then have no use.
    """
    gone = parts_of(analyses)
    unused = set()
    for wordform in wordforms:
        is_ours = [guid_of(ws, form) for ws, form in (wordform.get("Form") or {}).items()] == [wordform.get("guid")]
        is_empty = gone.issuperset(wordform.get("Analyses") or ())
        if is_ours and is_empty and wordform.get("SpellingStatus", "0") == "0":
            unused.add(wordform["guid"])
    if unused:
        gone |= unused - referenced(project.objects.path)  # FLEx may have split the text since
    others = (a for a in project.objects.all("WfiAnalysis") if a["guid"] not in gone)
    if (
        analyses
        and approval_of(project) == _OUR_APPROVAL
        and not any(_OUR_APPROVAL in (a.get("Evaluations") or ()) for a in others)
    ):
        gone.add(_OUR_APPROVAL)
    return gone
