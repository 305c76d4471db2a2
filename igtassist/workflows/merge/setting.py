"""When and by whom the glossed sentences were said, in the original's own terms."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from igtassist.igt.spelling import fold
from igtassist.workflows.merge.utterances import Utterance, sharing_alone, wording

Span = tuple[int, int]
_ROUNDING = 50  # milliseconds by which two versions of one time may differ
_SAME_SPEAKER = 0.9  # the share of a name's sentences that must be one speaker's, for it to be a name of theirs


def _shifted(span: Span, offset: int) -> Span:
    return span[0] - offset, span[1] - offset


def _coincide(one: Span, other: Span) -> bool:
    return abs(one[0] - other[0]) <= _ROUNDING and abs(one[1] - other[1]) <= _ROUNDING


def _overlap(one: Span, other: Span) -> bool:
    """Whether they share at least half of the shorter one."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return 2 * shared >= min(one[1] - one[0], other[1] - other[0])


class Setting:
    """The times and speakers of two versions of a text. Sentences that each has just once show how those relate."""

    def __init__(self, glossed: Sequence[Utterance], originals: Sequence[Utterance], offsets: Iterable[int]) -> None:
        """`offsets` are those of the original's recordings."""
        twins = list(sharing_alone(glossed, originals, wording))
        self._offset = _offset_of(glossed, originals, twins, [*offsets, 0])
        self._speakers = _speakers_of(originals, twins)
        self._by_voice: dict[str, list[tuple[Span, Utterance]]] = {}
        for original in originals:
            if original.span:
                self._by_voice.setdefault(original.voice, []).append((original.span, original))

    def _span_of(self, glossed: Utterance) -> Span | None:
        return _shifted(glossed.span, self._offset) if glossed.span and self._offset is not None else None

    def during(self, glossed: Utterance) -> Iterator[Utterance]:
        """The originals that are said at the same time."""
        if not (span := self._span_of(glossed)):
            return
        for timed in self._by_voice.values():
            first = max(bisect_right(timed, span[0], key=lambda row: row[0][0]) - 1, 0)
            last = bisect_right(timed, span[1], key=lambda row: row[0][0])
            yield from (original for its, original in timed[first:last] if _overlap(span, its))

    def has_same_times(self, glossed: Utterance, original: Utterance) -> bool:
        span = self._span_of(glossed)
        return bool(span and original.span and _coincide(span, original.span))

    def is_at_another_time(self, glossed: Utterance, original: Utterance) -> bool:
        span = self._span_of(glossed)
        return bool(span and original.span and not _overlap(span, original.span))

    def has_another_speaker(self, glossed: Utterance, original: Utterance) -> bool:
        speaker = fold(original.sentence.speaker)
        return bool(speaker) and self._speakers.get(fold(glossed.sentence.speaker), speaker) != speaker


def _offset_of(
    glossed: Sequence[Utterance],
    originals: Sequence[Utterance],
    twins: Sequence[tuple[Utterance, Utterance]],
    offsets: list[int],
) -> int | None:
    """By how much the glossed times are later. None if they have nothing to do with the original's."""
    pairs = [(theirs.span, ours.span) for theirs, ours in twins if theirs.span and ours.span]
    # A recording's offset may have been changed in ELAN since.
    shifts = Counter(theirs[1] - ours[1] for theirs, ours in pairs)
    offsets += [shift for shift, _ in shifts.most_common(1)]
    spans = {original.span for original in originals}

    def agreement(offset: int) -> tuple[int, int]:
        agreeing = sum(_overlap(_shifted(theirs, offset), ours) for theirs, ours in pairs)
        return agreeing, sum(_shifted(its.span, offset) in spans for its in glossed if its.span)

    best = max(offsets, key=agreement)
    return best if 2 * agreement(best)[0] >= len(pairs) else None


def _speakers_of(originals: Sequence[Utterance], twins: Sequence[tuple[Utterance, Utterance]]) -> dict[str, str]:
    """The original's name for each speaker. Either program may have been given another since."""
    votes: dict[str, Counter[str]] = {}
    for theirs, ours in twins:
        votes.setdefault(fold(theirs.sentence.speaker), Counter())[fold(ours.sentence.speaker)] += 1
    speakers = {}
    for name, own in votes.items():
        [(speaker, count)] = own.most_common(1)
        if count >= _SAME_SPEAKER * own.total():
            speakers[name] = speaker
    speakers |= {fold(its.sentence.speaker): fold(its.sentence.speaker) for its in originals}
    return {name: speaker for name, speaker in speakers.items() if name and speaker}
