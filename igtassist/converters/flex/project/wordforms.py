"""A project's wordforms, and the guesses that FLEx takes from them for each token."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of, nfd
from igtassist.converters.flex.project.objects import COMPUTER, Record, string
from igtassist.converters.flex.project.steps import NewObject
from igtassist.igt.model import Place
from igtassist.igt.spelling import kind_of, lower

_MISSPELLED = "2"
_SENTENCE_ENDS = tuple(".?!")


def lowered(form: str) -> str:
    """As FLEx lowers a sentence's first word: only its first letter, unless it is all in capitals."""
    return lower(form) if form.isupper() else lower(form[:1]) + form[1:]


def new_wordform(guid: str, form: str, ws: str) -> NewObject:
    return NewObject("WfiWordform", guid, {"Checksum": "0", "Form": {ws: nfd(form)}, "SpellingStatus": "0"})


class Wordforms:
    """Finds the wordforms of a token. One that the project lacks is known by the guid that it would get."""

    def __init__(self, project: ProjectDocument) -> None:
        self._project, self._objects = project, project.objects
        self._by_form: dict[str, dict[str, str]] = {}  # by writing system
        for record in self._objects.all("WfiWordform"):
            for ws, form in (record.get("Form") or {}).items():
                self._by_form.setdefault(ws, {})[nfd(form)] = record["guid"]
        agents = self._objects.all("CmAgent")
        self._computer = set(self._objects.records.get(COMPUTER, {}).get("Approves") or ())
        self._parsers = {guid for agent in agents for guid in agent.get("Approves") or ()} - self._computer

    def spelled(self, form: str, ws: str) -> str:
        if known := self._by_form.get(ws, {}).get(nfd(form)):
            return known
        return self._objects.free_guid(guid_of(ws, form))

    def is_first(self, place: Place) -> bool:
        """Whether a token begins its segment, or will once FLEx has split the paragraph. Punctuation counts."""
        if not place.word or self._project.sentences[place.sentence].guid:
            return not place.word
        return self._project.word(place._replace(word=place.word - 1)).form.endswith(_SENTENCE_ENDS)

    def pointed_at(self, place: Place) -> str:
        """The wordform of whatever a token points at, or "" in text that is not yet split."""
        pointed = self._project.tokens[place.sentence].guid_at(place.word)
        return str(self._project.analysis_at(place).get("owner", pointed))

    def sources(self, place: Place) -> list[str]:
        """The wordforms from which FLEx takes a token's guess. Of equal guesses it prefers the earlier one's."""
        form, ws = self._project.word(place).form, self._project.tokens[place.sentence].writing_system
        found = [self.pointed_at(place), self.spelled(form, ws)]
        if self.is_first(place):
            found.append(self.spelled(lowered(form), ws))
        return list(dict.fromkeys(filter(None, found)))

    def analyses(self, wordform: str) -> list[Record]:
        return self._objects.links(self._objects.records.get(wordform, {}), "Analyses")

    def standing(self, analysis: Record) -> tuple[int, bool, bool, bool]:
        """FLEx's best guess has the highest. Uses count first, and then a person, a parser and the computer."""
        evaluations = analysis.get("Evaluations") or ()
        return (
            self._project.uses[analysis["guid"]],
            self._project.analyses.is_approved(analysis),
            not self._parsers.isdisjoint(evaluations),
            not self._computer.isdisjoint(evaluations),
        )

    def guesses(self, wordforms: Collection[str]) -> list[Record]:
        """Their analyses that somebody or something stands for, the best first."""
        analyses = (analysis for wordform in wordforms for analysis in self.analyses(wordform))
        offered = (a for a in analyses if any(self.standing(a)) and not self._project.analyses.is_rejected(a))
        return sorted(offered, key=self.standing, reverse=True)

    def open_tokens(self) -> Iterator[Place]:
        """Those that point at no analysis."""
        records = self._objects.records
        for number, (sentence, tokens) in enumerate(zip(self._project.sentences, self._project.tokens, strict=True)):
            for position, index in enumerate(tokens.listed):
                is_open = not tokens.guids or records[tokens.guids[position]]["class"] == "WfiWordform"
                if is_open and sentence.words[index].is_word:
                    yield Place(number, index)


@dataclass
class Unanalysed:
    """A wordform that may be given a guess."""

    guid: str
    form: str
    writing_system: str
    places: list[Place] = field(default_factory=list)  # its tokens that nobody has analysed
    has_rival: bool = False  # FLEx has a guess for it already, which would be shown in place of ours


def has_guess(wordforms: Wordforms, guids: Collection[str], removed: Collection[str]) -> bool:
    """The `removed` analyses are on their way out."""
    return any(analysis["guid"] not in removed for analysis in wordforms.guesses(guids))


def unanalysed(project: ProjectDocument, wordforms: Wordforms, removed: Collection[str]) -> list[Unanalysed]:
    """The wordforms with unanalysed tokens, and those that no text has."""
    records, found = project.objects.records, dict[str, Unanalysed]()
    for place in wordforms.open_tokens():
        ws, form = project.tokens[place.sentence].writing_system, project.word(place).form
        sources = wordforms.sources(place)
        if guid := next((guid for guid in sources if guid in records), ""):
            form = string(records[guid], "Form", ws)
        else:
            # A first word's new wordform is the one in small letters, which serves more tokens.
            form = lower(form) if wordforms.is_first(place) and lowered(form) == lower(form) else form
            guid = wordforms.spelled(form, ws)
        own = found.setdefault(guid, Unanalysed(guid, form, ws))
        own.places.append(place)
        own.has_rival = own.has_rival or has_guess(wordforms, sources, removed)
    for record in project.objects.all("WfiWordform"):
        guid, form = record["guid"], string(record, "Form", project.language, strictly=True)
        is_word = kind_of(form) == "word" and record.get("SpellingStatus") != _MISSPELLED
        if guid not in found and is_word:
            alike = [guid, wordforms.spelled(lowered(form), project.language)]
            if not has_guess(wordforms, alike, removed):
                found[guid] = Unanalysed(guid, form, project.language)
    return list(found.values())
