"""What a person has decided for a token of a project, and how to tell whether the project holds that."""

from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.flex.project.guids import guid_of
from igtassist.converters.flex.project.linking import gloss_line
from igtassist.igt.model import Place, Word
from igtassist.igt.spelling import fold, nfc


class Decision(NamedTuple):
    """A token's word as it is to be."""

    place: Place
    word: Word
    serial: tuple[int, int] = (0, 0)  # the later, the higher: its change in the journal, and its place in that

    @property
    def analysis_guid(self) -> str:
        """For a new analysis. Nothing else can have it, so it shows later that this decision has reached a project."""
        return guid_of("confirmed", *map(str, self.serial))

    @property
    def gloss_guid(self) -> str:
        return guid_of(self.analysis_guid, "gloss")


def bundle_guid(analysis: str, index: int, *, has_sense: bool) -> str:
    """For a morph of a new analysis. It shows later whether that was made with a sense."""
    return guid_of(analysis, str(index), "with sense" if has_sense else "without")


def has_lost_a_sense(project: ProjectDocument, place: Place) -> bool:
    """Whether a token's analysis was made with a sense that has been deleted in FLEx since."""
    analysis = project.analysis_at(place)
    return any(
        bundle["guid"] == bundle_guid(analysis["guid"], index, has_sense=True) and not bundle.get("Sense")
        for index, bundle in enumerate(project.objects.links(analysis, "MorphBundles"))
    )


class MainLines(NamedTuple):
    """What a person decides on. The other lines follow from the lexicon, and change with it."""

    morphs: tuple[str, ...]
    glosses: tuple[str, ...]
    word_gloss: str
    category: str


def main_lines(word: Word) -> MainLines:
    morphemes = word.morphemes
    if word.gloss and len(morphemes) == 1 and not morphemes[0].gloss:
        morphemes = []  # in a project this cannot be told from a word that is glossed as a whole
    forms, glosses = tuple(fold(m.form) for m in morphemes), tuple(nfc(m.gloss) for m in morphemes)
    return MainLines(forms, glosses, nfc(word.gloss), nfc(word.category))


def shows(held: Word, wanted: Word) -> bool:
    """Whether a token reads as it should. A morph that had no gloss may have got one by way of another word."""
    found, expected = main_lines(held), main_lines(wanted)
    glosses = tuple(own if gloss else "" for own, gloss in zip(found.glosses, expected.glosses, strict=False))
    return found._replace(glosses=glosses) == expected


def without_senses(word: Word, lacking: set[int]) -> Word:
    """A word as a project holds it while some of its morphemes have no entry. The word gloss then stands in."""
    if not lacking:
        return word
    morphemes = [replace(m, gloss="") if index in lacking else m for index, m in enumerate(word.morphemes)]
    return replace(word, morphemes=morphemes, gloss=word.gloss or gloss_line(word.morphemes))


def lacks_only_entries(held: Word, decided: Word) -> bool:
    """Whether a token has been given this analysis, but for the morphemes that had no entry then."""
    glossed = {index for index, morpheme in enumerate(held.morphemes) if morpheme.gloss}
    lacking = set(range(len(decided.morphemes))) - glossed
    return bool(lacking) and main_lines(held) == main_lines(without_senses(decided, lacking))
