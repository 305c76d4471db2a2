"""Bringing in the words that were respelled, split, joined or added. The transcription stays as it is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from igtassist.converters.document import Fillable
from igtassist.igt.model import MARKS, Sentence, Status, Word
from igtassist.igt.rewording import Rewording, wording_of
from igtassist.igt.spelling import kind_of, peel, with_case_of
from igtassist.workflows.merge.analyses import has_gloss, work_in
from igtassist.workflows.merge.counterparts import Counterpart, bare_spelling
from igtassist.workflows.merge.utterances import label_of


def _new_words(document: Fillable, counterpart: Counterpart) -> list[Word]:
    """Without their analyses, and with the capital and the punctuation that the old ones have."""
    forms = [word.form for word in counterpart.new]
    if old := [word.form for word in counterpart.old]:
        label = label_of(old[0])
        before, first, _ = peel(old[0].removeprefix(label), MARKS)
        after = peel(old[-1], MARKS)[2]
        if forms[0].islower() and first[1:].islower():
            forms[0] = with_case_of(first, "", forms[0])
        forms[0] = forms[0] if peel(forms[0])[0] else label + before + forms[0]
        forms[-1] = forms[-1] if peel(forms[-1])[2] else forms[-1] + after
    return [Word(document.spelled(form, "".join(old)), kind=kind_of(form)) for form in forms]


def _is_brought(counterpart: Counterpart, sentence: Sentence, *, replaces: bool) -> bool:
    """Whether an existing word tier gets the glossed words. It changes only for the sake of an analysis."""
    if not counterpart.differs or not any(word.statuses for word in counterpart.new):
        return False
    if not counterpart.old:
        return True
    if _is_as_transcribed(counterpart.new, sentence):
        return False  # so it is the word tier that someone has changed
    return (counterpart.is_alike or replaces) and not _bears_work(counterpart, replaces=replaces)


def _is_as_transcribed(words: Sequence[Word], sentence: Sentence) -> bool:
    def spaced(tokens: Iterable[str]) -> str:
        return " ".join(["", *filter(None, map(bare_spelling, tokens)), ""])

    return spaced(word.form for word in words) in spaced(sentence.text.split())


def is_reworded(counterparts: Sequence[Counterpart]) -> bool:
    """Whether a person has analysed words that the original sentence does not have."""
    return any(own.differs and any(Status.HUMAN in word.statuses for word in own.new) for own in counterparts)


def first_words(document: Fillable, number: int, counterparts: Sequence[Counterpart]) -> list[Word]:
    """The words for a sentence that has only its transcription."""
    words = list(document.sentences[number].words)
    for counterpart in reversed(counterparts):
        if counterpart.new and counterpart.differs:
            words[counterpart.start : counterpart.stop] = _new_words(document, counterpart)
    return words


def _bears_work(counterpart: Counterpart, *, replaces: bool) -> bool:
    """Whether the old words must stay for the sake of their analyses. Mere morphs can stay under a new spelling."""
    if not any(word.statuses for word in counterpart.old):
        return False
    if not any(Status.HUMAN in word.statuses for word in counterpart.new):
        return True
    if replaces:
        return False
    work = list(map(work_in, counterpart.old))
    if len(counterpart.old) == len(counterpart.new):
        return any(map(has_gloss, work))
    return any(word.statuses for word in work)


def rewordings(
    document: Fillable, number: int, counterparts: Sequence[Counterpart], *, replaces: bool
) -> Iterator[Rewording]:
    """For a sentence that has a word tier. With `replaces`, also of analysed or quite different words."""
    sentence = document.sentences[number]
    wanted = [own for own in counterparts if _is_brought(own, sentence, replaces=replaces)]
    # Each rewording of a sentence costs a reading of the file, so all its respellings are made as one.
    respelled = list(sentence.words)
    for counterpart in (own for own in wanted if len(own.old) == len(own.new)):
        respelled[counterpart.start : counterpart.stop] = _new_words(document, counterpart)
    changed = [index for index, word in enumerate(sentence.words) if word is not respelled[index]]
    runs = [(changed[0], changed[-1] + 1, respelled[changed[0] : changed[-1] + 1])] if changed else []
    regrouped = (own for own in reversed(wanted) if len(own.old) != len(own.new))
    runs += [(own.start, own.stop, _new_words(document, own)) for own in regrouped]
    for start, stop, new in runs:
        if start == stop and start:  # a new word is split off its neighbour
            start, new = start - 1, [sentence.words[start - 1], *new]
        elif start == stop:
            stop, new = 1, [*new, sentence.words[0]]
        old = tuple(sentence.words[start:stop])
        rewording = Rewording(number, wording_of(sentence.words), start, old, tuple(new), keeps_text=True)
        # The document can judge only words that are bare. The draft judges the others once it has cleared them.
        if any(word.statuses for word in old if rewording.regroups) or not document.rewording_refusal(rewording):
            yield rewording
            sentence = rewording.applied_to(sentence)


def with_morphs(words: Sequence[Word], counterparts: Sequence[Counterpart]) -> list[Word]:
    """The words with the morphs that a person has given them, for a tier that holds those in the words themselves."""
    found = list(words)
    for counterpart in (own for own in counterparts if len(own.old) == len(own.new) == 1):
        analysed = counterpart.new[0].keeping(Status.HUMAN)
        found[counterpart.start] = replace(found[counterpart.start], morphemes=analysed.morphemes)
    return found
