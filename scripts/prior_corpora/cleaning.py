"""Sentences as the prior is trained on them: only words, each whole and fully glossed, and a translation."""

from collections.abc import Sequence

from igtassist.igt import leipzig, pairing
from igtassist.igt.model import MARKS, Morpheme, Sentence, Word
from igtassist.igt.spelling import peel

# Multi-CAST's word for an argument that is not spoken. igtassist knows its other signs: 0, # and %.
UNSPOKEN = "ZERO"


def from_cldf(sentence: Sentence) -> Sentence | None:
    """A sentence of Multi-CAST or Dictionaria, where affixes and clitics may be tokens. None if it is of no use."""
    tokens = [word for word in sentence.words if _is_spoken(word)]
    if not all(map(_is_usable, tokens)):
        return None
    analyses = _joined(tokens)
    if any(map(_has_more_glosses_than_morphs, analyses)):
        return None
    written = _written_words(sentence.text)
    spelled = [_spelled(morphemes) for morphemes in analyses]
    forms = written if _are_in_step(written, spelled) else spelled
    return _sentence(forms, analyses, sentence.translation("en"))


def from_doreco(sentence: Sentence) -> Sentence | None:
    """A sentence of DoReCo, without its pauses, false starts and other marked stretches. None if it is of no use."""
    words = [word for word in sentence.words if word.is_word]
    if not all(map(_is_usable, words)):
        return None
    forms = [word.form for word in words]
    analyses = [word.morphemes for word in words]
    return _sentence(forms, analyses, sentence.translation("en"))


def _is_spoken(token: Word) -> bool:
    """Punctuation, and the signs for clause boundaries and unspoken arguments, are read without morphemes."""
    return leipzig.segmentation(token.morphemes) not in ("", UNSPOKEN)


def _is_usable(word: Word) -> bool:
    """Whether each of a word's morphs has a gloss, and has no space or boundary mark within it."""
    if word.misaligned or not word.analysed:
        return False
    return all(leipzig.line_form(morpheme.form) == morpheme.form for morpheme in word.morphemes)


def _joined(tokens: Sequence[Word]) -> list[list[Morpheme]]:
    """The morphemes of each word. A boundary mark binds a token to its neighbour: `ev`, `-ler`, `=de`."""
    analyses: list[list[Morpheme]] = []
    for token in tokens:
        if analyses and (token.morphemes[0].lead or _hosts(analyses[-1])[-1].trail):
            analyses[-1] += token.morphemes
        else:
            analyses.append(list(token.morphemes))
    return analyses


def _hosts(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """The morphemes that are not infixes."""
    return [morpheme for morpheme in morphemes if morpheme.inside is None]


def _has_more_glosses_than_morphs(morphemes: Sequence[Morpheme]) -> bool:
    """A word that is not segmented at all may have a gloss of several parts."""
    return len(morphemes) > 1 and any(len(leipzig.cut(morpheme.gloss)) > 1 for morpheme in morphemes)


def _written_words(text: str) -> list[str]:
    words = (peel(token)[1] for token in text.split())
    return [word for word in words if word]


def _spelled(morphemes: Sequence[Morpheme]) -> str:
    """A word as its morphs spell it, for a sentence whose text is cut into other words than its analysis is."""
    segmentation = leipzig.segmentation(morphemes)
    return "".join(letter for letter in segmentation if letter not in MARKS + "<>")


def _are_in_step(written: Sequence[str], spelled: Sequence[str]) -> bool:
    """Whether the text has a word for each analysis. Their numbers can also agree by chance."""
    if len(written) != len(spelled):
        return False
    pairs = pairing.paired(written, spelled) or []
    return all(pair.is_one_to_one for pair in pairs)


def _sentence(forms: Sequence[str], analyses: Sequence[Sequence[Morpheme]], translation: str) -> Sentence | None:
    if not forms or not translation:
        return None
    words = [Word(form, _plain(morphemes)) for form, morphemes in zip(forms, analyses, strict=True)]
    return Sentence(" ".join(forms), words, {"en": translation})


def _plain(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """A word's morphemes with only their forms and glosses, and with no boundary mark at the word's edges."""
    plain = []
    for morpheme in morphemes:
        gloss = ".".join(morpheme.gloss.split())
        plain.append(Morpheme(morpheme.form, gloss, morpheme.lead, morpheme.trail, inside=morpheme.inside))
    hosts = _hosts(plain)
    hosts[0].lead = ""
    hosts[-1].trail = ""
    return plain
