"""Sentences whose lines have as many tokens as each other, and are out of step all the same."""

from collections import Counter
from collections.abc import Container, Sequence

from igtassist.igt import leipzig, pairing, punctuation
from igtassist.igt.model import Kind, Sentence, Status, Word
from igtassist.igt.spelling import plain

_CONVENTION = 2  # marks with one gloss that no word has, such as `PUNCT`: from so many, it is meant for them
_NEAR = 4  # words by which an analysis may have slipped
_SHORTEST = 3  # letters in a word that is known again in another word's place


def mark_problems(sentences: Sequence[Sentence]) -> None:
    """Give each such sentence its problem."""
    mark_glosses = _mark_glosses(sentences)
    for sentence in sentences:
        sentence.problem = sentence.problem or glossed_mark(sentence.words, mark_glosses) or _shifted(sentence.words)


def _is_glossed_mark(word: Word) -> bool:
    if word.kind is not Kind.PUNCTUATION or not punctuation.is_sentence_mark(word.form):
        return False
    return bool(plain(leipzig.segmentation(word.morphemes) + leipzig.gloss_of(word)))


def _mark_glosses(sentences: Sequence[Sentence]) -> set[str]:
    """The glosses that a corpus keeps for its punctuation."""
    words = [word for sentence in sentences for word in sentence.words]
    marks = (word for word in words if _is_glossed_mark(word) and not plain(leipzig.segmentation(word.morphemes)))
    usual = {gloss for gloss, count in Counter(map(leipzig.gloss_of, marks)).items() if count >= _CONVENTION}
    if not usual:
        return usual
    return usual - {leipzig.gloss_of(word) for word in words if word.is_word}


def glossed_mark(words: Sequence[Word], mark_glosses: Container[str] = ()) -> str:
    """What is wrong if a word's analysis stands under punctuation, or ""."""
    for word in filter(_is_glossed_mark, words):
        gloss = leipzig.gloss_of(word)
        if gloss not in mark_glosses and Status.HUMAN in word.statuses:
            analysis = gloss if plain(gloss) else leipzig.segmentation(word.morphemes)
            return f"“{analysis}” stands under the punctuation mark “{word.form}”"
    return ""


def _shifted(words: Sequence[Word]) -> str:
    """What is wrong if morphemes do not spell their own word, but another of the sentence, or ""."""
    spoken = [word for word in words if word.is_word]
    if not any(word.morphemes for word in spoken):
        return ""
    forms = [word.form for word in spoken]
    spelled = [_spelled(word) for word in spoken]
    odd = [index for index in range(len(forms)) if not pairing.are_alike(forms[index], spelled[index])]
    # Pairing is slow, and most odd words are just irregular.
    if not any(_is_near(spelled[index], forms, index) for index in odd):
        return ""
    for pair in pairing.paired(forms, spelled) or ():
        for index in (index for index in pair.analysed if index not in pair.words):
            owner = plain("".join(forms[place] for place in pair.words))
            is_there = len(plain(spelled[index])) >= _SHORTEST or not pair.is_one_to_one
            is_theirs = pairing.are_alike(owner, "".join(spelled[place] for place in pair.analysed))
            if is_there and is_theirs and not pairing.are_alike(forms[index], spelled[index]):
                morphs = leipzig.segmentation(spoken[index].morphemes)
                return f"“{morphs}” stands under “{forms[index]}”, but spells another word of the sentence"
    return ""


def _is_near(spelled: str, forms: Sequence[str], index: int) -> bool:
    """Whether some morphemes could spell a neighbour of their word, or a part of one."""
    near = [*forms[max(index - _NEAR, 0) : index], *forms[index + 1 : index + 1 + _NEAR]]
    return any(pairing.are_alike(form, spelled) or plain(spelled) in plain(form) for form in near)


def _spelled(word: Word) -> str:
    """Only a person's morphemes are evidence, so that filling a sentence never changes how it is read."""
    is_theirs = word.segmentation_status is Status.HUMAN
    letters = "".join(morpheme.form for morpheme in word.morphemes)
    return letters if is_theirs and plain(letters) else word.form
