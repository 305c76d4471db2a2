"""Drafting a file in which words are respelled, split or joined, or translations are corrected.

Our record of suggestions knows a word by its place and its neighbours. So a sentence's suggestions are taken out, the
sentence is reworded, and they are put back. Each of the three steps is proved.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from igtassist.collector import paused_collector
from igtassist.converters.document import CHANGED_SINCE, Fillable
from igtassist.errors import FormatError
from igtassist.igt.edits import Edit, by_sentence, same
from igtassist.igt.model import Place, Sentence, Word
from igtassist.igt.rewording import Rewording, wording_of
from igtassist.project import transaction
from igtassist.project.transaction import Draft, HarmError, Refusal

_TRIES = 6  # at rewording the other sentences, after some have been refused
_NOT_READ_BACK = "the file would not give the sentence back like this."


class _RefusedError(Exception):
    def __init__(self, reasons: dict[int, str]) -> None:
        self.reasons = reasons  # by sentence


@paused_collector()
def draft(document: Fillable, rewordings: Sequence[Rewording]) -> Draft:
    """The document with these rewordings, in their order. One that the file cannot hold stops no other."""
    result = Draft(document, document, [])
    for wanted in _rounds(rewordings):
        for _ in range(_TRIES):
            try:
                result.new = _reworded(result.new, wanted) if wanted else result.new
                break
            except _RefusedError as error:
                refused = (rewording for rewording in wanted if rewording.sentence in error.reasons)
                result.refused += [Refusal(own.as_edit, error.reasons[own.sentence]) for own in refused]
                wanted = [rewording for rewording in wanted if rewording.sentence not in error.reasons]
        else:
            raise HarmError
        result.rewordings += wanted
    return result


def draft_respelling(document: Fillable, edits: Sequence[Edit]) -> Draft:
    """For edits that may also give their word another spelling. Each is made whole, or not at all."""
    if all(edit.old.form == edit.new.form for edit in edits):
        return transaction.draft(document, edits)
    reasons = document.refusals(Edit(edit.place, edit.old, replace(edit.new, form=edit.old.form)) for edit in edits)
    respelling = [edit for edit in edits if edit.old.form != edit.new.form and edit.place not in reasons]
    reworded = draft(document, list(_respellings(document, respelling)))
    by_number = {refusal.edit.place.sentence: refusal.reason for refusal in reworded.refused}
    reasons |= {edit.place: by_number[edit.place.sentence] for edit in respelling if edit.place.sentence in by_number}
    rest = (Edit(edit.place, reworded.new.word(edit.place), edit.new) for edit in edits if edit.place not in reasons)
    result = transaction.draft(reworded.new, [edit for edit in rest if not same(edit.old, edit.new)])
    result.old, result.rewordings = document, reworded.rewordings
    result.refused += [Refusal(edit, reasons[edit.place]) for edit in edits if edit.place in reasons]
    return result


def _respellings(document: Fillable, edits: Iterable[Edit]) -> Iterator[Rewording]:
    for number, own in by_sentence(edits).items():
        sentence, run = document.sentences[number], range(min(own), max(own) + 1)
        forms = [own[index].new.form if index in own else sentence.words[index].form for index in run]
        yield Rewording.of_words(number, sentence, run.start, len(run), forms)


def _rounds(rewordings: Iterable[Rewording]) -> list[list[Rewording]]:
    """Each sentence's first, then each one's second, and so on."""
    rounds: list[list[Rewording]] = []
    earlier: dict[int, int] = {}
    for rewording in rewordings:
        turn = earlier[rewording.sentence] = earlier.get(rewording.sentence, -1) + 1
        if turn == len(rounds):
            rounds.append([])
        rounds[turn].append(rewording)
    return rounds


def _reworded(document: Fillable, rewordings: Sequence[Rewording]) -> Fillable:
    _refuse({r.sentence: _obstacle(document.sentences[r.sentence], r) for r in rewordings})
    bare = _edited(document, [edit for rewording in rewordings for edit in _clearing(document, rewording)])
    _refuse({r.sentence: _obstacle(bare.sentences[r.sentence], r) or bare.rewording_refusal(r) for r in rewordings})
    try:
        new = type(bare)(bare.reword(rewordings), bare.as_read)
    except FormatError as error:
        raise HarmError from error
    _prove(bare, new, rewordings)
    back = []
    for rewording in rewordings:
        for index, word in enumerate(rewording.applied_to(document.sentences[rewording.sentence]).words):
            place = Place(rewording.sentence, index)
            if not same(new.word(place), word):
                back.append(Edit(place, new.word(place), word))
    return _edited(new, back)


def _refuse(reasons: dict[int, str]) -> None:
    if any(reasons.values()):
        raise _RefusedError({number: reason for number, reason in reasons.items() if reason})


def _obstacle(sentence: Sentence, rewording: Rewording) -> str:
    if sentence.problem and not rewording.translation:
        return f"its sentence is left as it is: {sentence.problem}."
    return "" if rewording.expects(sentence) else CHANGED_SINCE


def _clearing(document: Fillable, rewording: Rewording) -> Iterator[Edit]:
    """The edits that take a sentence off our record, and empty the words that are split or joined."""
    for index, word in enumerate(document.sentences[rewording.sentence].words if rewording.old else ()):
        place = Place(rewording.sentence, index)
        is_on_record = place in document.entries or bool(word.aside)
        if rewording.moved(index) is None and (is_on_record or word.statuses):
            yield Edit(place, word, Word(word.form, kind=word.kind))
        elif is_on_record:
            yield Edit(place, word, replace(document.without_suggestion(place), declined=False, aside=""))


def _edited(document: Fillable, edits: Sequence[Edit]) -> Fillable:
    if not edits:
        return document
    result = transaction.draft(document, edits)
    _refuse({refusal.edit.place.sentence: refusal.reason for refusal in result.refused})
    return result.new


def _prove(old: Fillable, new: Fillable, rewordings: Sequence[Rewording]) -> None:
    """Each sentence must be as it was, or as its rewording says, and so must all else in the file."""
    if len(old.sentences) != len(new.sentences):
        _refuse({rewording.sentence: _NOT_READ_BACK for rewording in rewordings})
    wanted = list(old.sentences)
    for rewording in rewordings:
        # Words that are split or joined get their analyses only afterwards.
        unanalysed = replace(rewording, new=tuple(Word(word.form) for word in rewording.new))
        wanted[rewording.sentence] = unanalysed.applied_to(wanted[rewording.sentence])
    wrong = {number for number, pair in enumerate(zip(wanted, new.sentences, strict=True)) if not _agree(*pair)}
    reworded = {rewording.sentence for rewording in rewordings}
    if wrong:
        suspects = wrong & reworded or reworded  # if only other sentences are harmed, any may be the cause
        _refuse(dict.fromkeys(suspects, _NOT_READ_BACK))
    if old.besides(rewordings) != new.besides([rewording.inverse for rewording in rewordings]):
        raise HarmError


def _agree(one: Sentence, other: Sentence) -> bool:
    def frame(sentence: Sentence) -> tuple[object, ...]:
        # A transcription that is only its words put together has other spaces once they are split.
        said = ("".join(sentence.text.split()), wording_of(sentence.words), sorted(sentence.translations.values()))
        return (*said, sorted(sentence.notes), sentence.speaker, sentence.start, sentence.end, sentence.problem)

    return one == other or (frame(one) == frame(other) and all(map(same, one.words, other.words)))
