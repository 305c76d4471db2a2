"""The confirmed morphemes that a project's lexicon lacks, and the ways in which each could go into it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.flex.project.lexicon import Link
from igtassist.igt.model import Morpheme
from igtassist.igt.spelling import fold, nfc, plain

_OFFERED = 4  # entries with the same gloss

MorphemeKey = tuple[str, str]


def key_of(marked: str, gloss: str) -> MorphemeKey:
    return fold(marked), nfc(gloss)


class Way(StrEnum):
    """How a morpheme goes into the lexicon."""

    ENTRY = "entry"
    SENSE = "sense"  # of an entry with the same form
    GLOSS = "gloss"  # for a sense that has none in this language, of an entry with the same form
    ALLOMORPH = "allomorph"  # of an entry with the same gloss
    NOT_YET = "not-yet"


class EntryChoice(Struct, frozen=True):
    """What the linguist has chosen for a new morpheme, in the list of them."""

    morph: str  # with its marks
    gloss: str
    way: Way
    target: str = ""  # as in an `Option`
    date: str = ""  # when, as FLEx writes dates


class Listed(NamedTuple):
    """One form of an entry with one of its senses."""

    morpheme: Morpheme
    link: Link
    entry: str


class Option(NamedTuple):
    way: Way
    listed: Listed  # what it is added to. For a new entry, that entry

    @property
    def target(self) -> str:
        """The guid by which it is told from the others of its way."""
        if self.way is Way.ENTRY:
            return ""
        return self.listed.entry if self.way is Way.SENSE else self.listed.link.sense


@dataclass
class NewMorpheme:
    morpheme: Morpheme
    writing_system: str
    words: list[str] = field(default_factory=list)  # in which it was confirmed, once for each token
    options: list[Option] = field(default_factory=list)  # the likeliest first
    chosen: Option | None = None
    choice: EntryChoice | None = None  # none if the linguist has not seen it, or what they chose is no longer there

    @property
    def key(self) -> MorphemeKey:
        return key_of(self.morpheme.marked, self.morpheme.gloss)


class _Entries:
    """Finds entries by their forms and by their glosses."""

    def __init__(self, listed: Iterable[Listed] = ()) -> None:
        self.by_form: dict[str, list[Listed]] = {}
        self.by_gloss: dict[str, list[Listed]] = {}
        for each in listed:
            self.add(each)

    def add(self, listed: Listed) -> None:
        self.by_form.setdefault(fold(listed.morpheme.marked), []).append(listed)
        self.by_gloss.setdefault(listed.morpheme.gloss, []).append(listed)


class EntryOffers:
    """Gives new morphemes their options."""

    def __init__(self, project: ProjectDocument) -> None:
        self._objects = objects = project.objects
        listed = (Listed(morpheme, link, objects.records[link.morph]["owner"]) for morpheme, link in project.links)
        # A variant has no senses of its own, and its forms are not its main entry's.
        self._lexicon = _Entries(
            each for each in listed if project.senses.entry_of(objects.records[each.link.sense])["guid"] == each.entry
        )

    def fill_in(self, morphemes: Sequence[NewMorpheme], choices: Mapping[MorphemeKey, EntryChoice]) -> None:
        """One new morpheme may also be added to the new entry of another."""
        own_entries = {new.key: self._as_entry(new) for new in morphemes}
        made = {key for key, choice in choices.items() if choice.way is Way.ENTRY}
        planned = _Entries(entry for key, entry in own_entries.items() if key in made)
        unmade = set()  # the entries that are only the likeliest option of a morpheme
        glossed = set()  # the senses that are getting their gloss from an earlier morpheme
        for new in morphemes:
            entry = own_entries[new.key]
            options = _options(entry, [self._lexicon, planned])
            new.options = [option for option in options if option.way is not Way.GLOSS or option.target not in glossed]
            if choice := choices.get(new.key):
                possible = (option for option in new.options if option.listed.entry not in unmade)
                new.chosen = next((o for o in possible if (o.way, o.target) == (choice.way, choice.target)), None)
                new.choice = choice if new.chosen or choice.way is Way.NOT_YET else None
            if new.chosen and new.chosen.way is Way.GLOSS:
                glossed.add(new.chosen.target)
            if not new.choice and new.options[0].way is Way.ENTRY:
                planned.add(entry)
                unmade.add(entry.entry)

    def _as_entry(self, new: NewMorpheme) -> Listed:
        entry = self._objects.free_guid(guid_of(self._objects.project, "entry", *new.key))
        link = Link(*(self._objects.free_guid(guid_of(entry, part)) for part in ("form", "sense", "grammar")))
        return Listed(new.morpheme, link, entry)


def _options(own: Listed, lexicons: Sequence[_Entries]) -> list[Option]:
    """Nearly the same form with the same gloss is most likely one morpheme. The same form by itself may be chance."""
    morpheme = own.morpheme

    def distance(other: Listed) -> int:
        return Levenshtein.distance(plain(other.morpheme.form), plain(morpheme.form))

    def is_of_its_kind(other: Listed) -> bool:
        return other.entry != own.entry and (other.morpheme.lead, other.morpheme.trail) == marks

    marks = morpheme.lead, morpheme.trail
    same_gloss = [other for lexicon in lexicons for other in lexicon.by_gloss.get(morpheme.gloss, ())]
    same_form = [other for lexicon in lexicons for other in lexicon.by_form.get(fold(morpheme.marked), ())]
    by_nearness = sorted(filter(is_of_its_kind, same_gloss), key=distance)
    allomorphs = _distinct(Option(Way.ALLOMORPH, other) for other in by_nearness)[:_OFFERED]
    namesakes = list(filter(is_of_its_kind, same_form))
    senses = _distinct(Option(Way.SENSE, other) for other in namesakes)
    unglossed = [other for other in namesakes if not other.morpheme.gloss]
    unglossed.sort(key=lambda other: other.morpheme.other_glosses != morpheme.other_glosses)
    glosses = _distinct(Option(Way.GLOSS, other) for other in unglossed)
    # A form is nearly the same if it differs in one letter or, in a longer one, in a quarter of them.
    near = [option for option in allomorphs if distance(option.listed) <= max(1, len(morpheme.form) / 4)]
    return [*glosses, *near, Option(Way.ENTRY, own), *senses, *allomorphs[len(near) :]]


def _distinct(options: Iterable[Option]) -> list[Option]:
    """The first for each target."""
    found: dict[str, Option] = {}
    for option in options:
        found.setdefault(option.target, option)
    return list(found.values())
