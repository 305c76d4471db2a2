"""Which original sentence each glossed word belongs to.

The surest links are made first, and each one proposes its neighbours. A link may take only a part of either sentence,
and the rest stays free for other links. That is how sentences that were split, joined or recut find their way home.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import count, product
from typing import NamedTuple

from igtassist.igt.pairing import are_alike
from igtassist.workflows.merge.overlaps import Overlap, Run, best_overlap, whole_overlap
from igtassist.workflows.merge.setting import Setting
from igtassist.workflows.merge.utterances import Utterance, phrases, sharing_alone, transcription


class Ground(Enum):
    """Why two sentences are compared."""

    SAME_TIMES = auto()
    TRANSCRIPTION = auto()  # they alone have this one
    SAME_MOMENT = auto()  # their times overlap
    NEXT = auto()  # they stand beside a link
    PHRASE = auto()  # they share words that no other sentence has
    NEAR = auto()  # they stand a few sentences from a link
    WORDING = auto()  # they share such words, though their times or speakers differ


class _Demands(NamedTuple):
    """When a ground has its turn, and how similar the words must be."""

    turn: int
    of_whole: float  # if they are all that is free of both sentences
    of_part: float | None  # if they are all that is free of one. None: such a part must be long


_DEMANDS = {
    Ground.SAME_TIMES: _Demands(0, 0.5, 0.65),
    Ground.TRANSCRIPTION: _Demands(1, 0.5, 0.65),
    Ground.SAME_MOMENT: _Demands(2, 0.6, 0.7),
    Ground.NEXT: _Demands(2, 0.65, 0.75),
    Ground.PHRASE: _Demands(2, 0.8, None),
    Ground.NEAR: _Demands(4, 0.75, None),
    Ground.WORDING: _Demands(4, 1.0, None),
}
_TURN_OF_PARTS = 3  # a sentence that fits as a whole comes before any that shares only some words
_BY_TIME = (Ground.SAME_TIMES, Ground.SAME_MOMENT)
_LONG = 4  # words that two sentences do not share by chance,
_OF_LONG = 0.8  # if they are so similar
_BALANCED = 0.7  # the least ratio of two lengths, for a loose likeness to count
_REACH = 5  # sentences on either side of a link, among which a new or a deleted one may stand
_ADDED = 3  # words that may have been added at the edge of a sentence, or one for so many of its own
_FORWARDS, _BACKWARDS = 1, -1


class Link(NamedTuple):
    """Some words of a glossed sentence, which belong to an original one."""

    glossed: Utterance
    original: Utterance
    overlap: Overlap
    ground: Ground


class _Proposal(NamedTuple):
    glossed: Utterance
    original: Utterance
    ground: Ground
    passed: tuple[Utterance, ...] = ()  # the sentences between these and the link that they stand near
    step: int = _FORWARDS  # from that link
    heeds_setting: bool = True


class _Order:
    """The sentences of a text, or of one speaker, one after another."""

    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self._utterances = utterances
        self._indexes = {utterance: index for index, utterance in enumerate(utterances)}

    def beside(self, utterance: Utterance, step: int, most: int) -> Sequence[Utterance]:
        """The nearest first."""
        index = self._indexes[utterance]
        if step == _FORWARDS:
            return self._utterances[index + 1 : index + 1 + most]
        return self._utterances[max(index - most, 0) : index][::-1]


def links_between(glossed: Sequence[Utterance], originals: Sequence[Utterance], offsets: Iterable[int]) -> list[Link]:
    """`offsets` are those of the original's recordings."""
    if not glossed or not originals:
        return []
    return _Linker(glossed, originals, Setting(glossed, originals, offsets)).links()


class _Linker:
    def __init__(self, glossed: Sequence[Utterance], originals: Sequence[Utterance], setting: Setting) -> None:
        self._glossed, self._originals, self._setting = glossed, originals, setting
        self._free = {utterance: [range(len(utterance.keys))] for utterance in (*glossed, *originals)}
        self._links: list[Link] = []
        self._links_of: dict[Utterance, list[Link]] = {}
        self._orders: dict[Utterance, Sequence[_Order]] = dict.fromkeys(glossed, (_Order(glossed),))
        by_voice: dict[str, list[Utterance]] = {}
        for original in originals:
            by_voice.setdefault(original.voice, []).append(original)
        whole = _Order(originals)
        for own in by_voice.values():
            self._orders |= dict.fromkeys(own, (whole, _Order(own)) if len(by_voice) > 1 else (whole,))
        self._queue: list[tuple[tuple[float, ...], _Proposal, Link | None]] = []
        self._tickets = count()

    def links(self) -> list[Link]:
        glossed, originals = self._glossed, self._originals
        sharing = list(sharing_alone(glossed, originals, phrases))
        proposals = [_Proposal(*pair, Ground.PHRASE) for pair in sharing]
        for pair in sharing_alone(glossed, originals, transcription):
            proposals.append(_Proposal(*pair, Ground.TRANSCRIPTION))
        for utterance in glossed:
            for original in self._setting.during(utterance):
                is_exact = self._setting.has_same_times(utterance, original)
                proposals.append(_Proposal(utterance, original, Ground.SAME_TIMES if is_exact else Ground.SAME_MOMENT))
        self._settle(proposals)
        # A sentence may have been given other times, or another speaker, in ELAN since.
        self._settle(_Proposal(*pair, Ground.WORDING, heeds_setting=False) for pair in sharing if len(pair[0].keys) > 1)
        self._settle(_Proposal(glossed[edge], originals[edge], Ground.NEAR) for edge in (0, -1))
        ambiguous = self._ambiguous()
        return [self._widened(link) for link in self._links if link not in ambiguous]

    def _settle(self, proposals: Iterable[_Proposal]) -> None:
        """Make the links that these lead to."""
        proposals = list(proposals)
        while proposals:
            for proposal in proposals:
                self._enqueue(proposal)
            made = list(self._drain())
            proposals = [proposal for link in made for proposal in self._around(link, _REACH)]

    def _enqueue(self, proposal: _Proposal, link: Link | None = None) -> None:
        """A proposal is judged only when its turn has come, since surer links leave most with nothing to link."""
        merit = self._merit(proposal, link) if link else (float("inf"),)
        turn = _DEMANDS[proposal.ground].turn
        if link and not _fits_as_a_whole(link):
            turn = max(turn, _TURN_OF_PARTS)
        rank = (turn, *(-part for part in merit), next(self._tickets))
        heapq.heappush(self._queue, (rank, proposal, link))

    def _merit(self, proposal: _Proposal, link: Link) -> tuple[float, ...]:
        """Besides the letters, all that can tell apart sentences which say the same."""
        theirs, ours = link.glossed, link.original
        return (
            link.overlap.gain,
            not self._setting.has_another_speaker(theirs, ours),
            theirs.sentence.speaker == ours.sentence.speaker,
            proposal.ground in _BY_TIME,
            bool(set(theirs.translations) & set(ours.translations)),
            _is_whole(link),
            -len(proposal.passed),
        )

    def _drain(self) -> Iterator[Link]:
        while self._queue:
            _, proposal, expected = heapq.heappop(self._queue)
            link = self._judged(proposal)
            if link and link != expected:
                self._enqueue(proposal, link)
            elif link:
                self._take(link)
                yield link
                for following in self._around(link, 1):
                    self._enqueue(following._replace(heeds_setting=proposal.heeds_setting))

    def _take(self, link: Link) -> None:
        self._links.append(link)
        for utterance, taken in ((link.glossed, link.overlap.glossed), (link.original, link.overlap.original)):
            self._links_of.setdefault(utterance, []).append(link)
            before = [range(run.start, min(run.stop, taken.start)) for run in self._free[utterance]]
            after = [range(max(run.start, taken.stop), run.stop) for run in self._free[utterance]]
            self._free[utterance] = list(filter(None, before + after))

    def _around(self, link: Link, most: int) -> Iterator[_Proposal]:
        for step in (_FORWARDS, _BACKWARDS):
            theirs = self._beyond(link.glossed, link.overlap.glossed, step, most)
            ours = self._beyond(link.original, link.overlap.original, step, most)
            for (glossed, passed), (original, also_passed) in product(theirs.items(), ours.items()):
                between = passed + also_passed
                yield _Proposal(glossed, original, Ground.NEAR if between else Ground.NEXT, between, step)
            # Sentences may have been joined across a pause, or across another speaker's.
            if most > 1 and link.glossed in theirs:
                beside = self._orders[link.original][0].beside(link.original, step, most)
                yield from (_Proposal(link.glossed, original, Ground.NEAR, step=step) for original in beside)

    def _beyond(
        self, utterance: Utterance, words: range, step: int, most: int
    ) -> dict[Utterance, tuple[Utterance, ...]]:
        """The sentences with free words on one side of some words, up to the next link. Each has those before it."""
        found: dict[Utterance, tuple[Utterance, ...]] = {}
        if self._free_beside(utterance, words, step):
            found[utterance] = ()
        for order in self._orders[utterance]:
            passed: tuple[Utterance, ...] = ()
            for other in order.beside(utterance, step, most):
                if self._free[other]:
                    found[other] = passed
                if other in self._links_of:
                    break
                passed += (other,)
        return found

    def _free_beside(self, utterance: Utterance, words: range, step: int) -> range:
        edge = words.stop if step == _FORWARDS else words.start - 1
        return next((run for run in self._free[utterance] if edge in run), range(0))

    def _judged(self, proposal: _Proposal) -> Link | None:
        """The link that a proposal leads to, with the words that are free now."""
        theirs, ours = proposal.glossed, proposal.original
        if not self._free[theirs] or not self._free[ours] or self._is_ruled_out(proposal):
            return None
        pairs = product(self._in_order(theirs, ours), self._in_order(ours, theirs))
        overlaps = (_convincing(proposal, Run(theirs.keys, one), Run(ours.keys, other)) for one, other in pairs)
        best = max(filter(None, overlaps), key=lambda overlap: overlap.gain, default=None)
        link = Link(theirs, ours, best, proposal.ground) if best else None
        return None if link and (_only_resembles(link) or self._is_by_chance(link)) else link

    def _is_by_chance(self, link: Link) -> bool:
        """Whether a new sentence merely has a word or two like those that are left over of an original."""
        is_left_over = link.original in self._links_of and link.glossed not in self._links_of
        return is_left_over and 2 * len(link.overlap.glossed) < len(link.glossed.keys)

    def _in_order(self, utterance: Utterance, other: Utterance) -> list[range]:
        """The free words of a sentence that can be linked with another, and not cross the links that it has."""
        runs = self._free[utterance]
        for link in self._links_of.get(utterance, ()):
            is_glossed = utterance is link.glossed
            taken = link.overlap.glossed if is_glossed else link.overlap.original
            partner = link.original if is_glossed else link.glossed
            if partner is not other:
                runs = [run for run in runs if (run.start < taken.start) == (other.number < partner.number)]
        return runs

    def _is_ruled_out(self, proposal: _Proposal) -> bool:
        theirs, ours = proposal.glossed, proposal.original
        if any(utterance in self._links_of for utterance in proposal.passed):
            return True
        # Sentences that are joined keep the speaker and the times of just one.
        if theirs in self._links_of:
            return self._keep_their_boundary(theirs, ours)
        if not proposal.heeds_setting:
            return False
        return self._setting.has_another_speaker(theirs, ours) or not self._is_in_time(theirs, ours)

    def _is_in_time(self, theirs: Utterance, ours: Utterance) -> bool:
        """Whether the times allow for a link, if the glossed sentence may have been split or joined."""
        if not self._setting.is_at_another_time(theirs, ours):
            return True
        if ours in self._links_of and not any(self._setting.during(theirs)):
            return True
        before = (other for order in self._orders[ours] for other in order.beside(ours, _BACKWARDS, 1))
        return len(theirs.keys) > len(ours.keys) and any(self._setting.has_same_times(theirs, its) for its in before)

    def _keep_their_boundary(self, theirs: Utterance, ours: Utterance) -> bool:
        """Whether each has another counterpart, and a transcription shows that no words have gone over."""
        first_links = {self._links_of[own][0] for own in (theirs, ours) if own in self._links_of}
        return len(first_links) == 2 and any(map(_is_untouched, first_links))

    def _ambiguous(self) -> set[Link]:
        """Where one version says the same thing more often in a row than the other, only times tell which is which."""
        found: set[Link] = set()
        seen: set[Utterance] = set()
        for spare in (utterance for utterance in self._free if utterance not in self._links_of):
            for step in (_FORWARDS, _BACKWARDS):
                last = spare
                while (twin := self._linked_twin(last, step)) and twin not in seen:
                    seen.add(twin)
                    found.update(link for link in self._links_of[twin] if self._could_be(spare, twin, link))
                    last = twin
        return found

    def _linked_twin(self, utterance: Utterance, step: int) -> Utterance | None:
        """The nearest linked sentence on one side, if it says the same."""
        others = self._orders[utterance][0].beside(utterance, step, _REACH)
        nearest = next((other for other in others if other in self._links_of), None)
        return nearest if nearest and nearest.letters == utterance.letters else None

    def _could_be(self, spare: Utterance, twin: Utterance, link: Link) -> bool:
        """Whether a link would do as well with a sentence that has none, in the place of its twin."""
        theirs, ours = (spare, link.original) if twin is link.glossed else (link.glossed, spare)
        if link.ground in _BY_TIME or self._setting.has_another_speaker(theirs, ours):
            return False
        shared = set(link.glossed.translations) & set(link.original.translations)
        return shared <= set(spare.translations) and not self._setting.is_at_another_time(theirs, ours)

    def _widened(self, link: Link) -> Link:
        """With the words that were added at its edges, where no other sentence could claim them."""
        words = link.overlap.glossed
        before, after = (self._added(link, step) for step in (_BACKWARDS, _FORWARDS))
        return link._replace(overlap=link.overlap._replace(glossed=range(words.start - before, words.stop + after)))

    def _added(self, link: Link, step: int) -> int:
        theirs, ours = link.glossed, link.original
        run = self._free_beside(theirs, link.overlap.glossed, step)
        if not run or not _reaches_edge(theirs, run, step):
            return 0
        nearby = self._orders[ours][0].beside(ours, step, _REACH)
        unlinked = {other for other in nearby if other not in self._links_of}
        for other in unlinked | self._beyond(ours, link.overlap.original, step, 1).keys() - {ours}:
            lacks_words = any(_reaches_edge(other, free, -step) for free in self._free[other])
            if lacks_words and not self._keep_their_boundary(theirs, other):
                return 0
        # Joined sentences keep the times of the first, so these vouch only for words at the beginning.
        if _is_untouched(link) or (link.ground is Ground.SAME_TIMES and step == _BACKWARDS):
            return len(run)
        has_swallowed = self._wordless_beside(theirs, step) < self._wordless_beside(ours, step)
        return 0 if has_swallowed or len(run) > max(_ADDED, len(link.overlap.glossed) / _ADDED) else len(run)

    def _wordless_beside(self, utterance: Utterance, step: int) -> int:
        """The number of sentences next to it that are pauses, or have not been transcribed."""
        others = self._orders[utterance][0].beside(utterance, step, 1)
        return abs(others[0].number - utterance.number) - 1 if others else 0


def _is_untouched(pair: Link | _Proposal) -> bool:
    """Whether the glossed sentence still has the original's transcription, however its words are spelled."""
    is_sure = pair.ground in (Ground.SAME_TIMES, Ground.TRANSCRIPTION)
    return is_sure and transcription(pair.glossed) == transcription(pair.original)


def _reaches_edge(utterance: Utterance, words: range, step: int) -> bool:
    return words.stop == len(utterance.keys) if step == _FORWARDS else words.start == 0


def _is_whole(link: Link) -> bool:
    overlap = link.overlap
    return len(overlap.glossed) == len(link.glossed.keys) and len(overlap.original) == len(link.original.keys)


def _fits_as_a_whole(link: Link) -> bool:
    return _is_whole(link) and (link.overlap.similarity >= _OF_LONG or _is_untouched(link))


def _convincing(proposal: _Proposal, glossed: Run, original: Run) -> Overlap | None:
    """The overlap of two runs, if it is enough on the proposal's ground."""
    demands = _DEMANDS[proposal.ground]
    best = best_overlap(glossed, original, from_the_end=proposal.step == _BACKWARDS)
    covered = [best.glossed == glossed.words, best.original == original.words]
    if len(best.original) >= _LONG and best.similarity >= _OF_LONG:
        return best
    if any(covered) and not all(covered) and demands.of_part and best.similarity >= demands.of_part:
        return best
    whole = whole_overlap(glossed, original)
    shorter, longer = sorted((len(glossed.letters), len(original.letters)))
    # A part that fits well may belong here, and the rest elsewhere.
    is_loose = best.similarity < _OF_LONG and shorter >= _BALANCED * longer
    if whole.similarity >= demands.of_whole and (all(covered) or is_loose):
        return whole
    # A project may spell its words quite unlike its transcription.
    return whole if _is_untouched(proposal) else None


def _only_resembles(link: Link) -> bool:
    """Without times, a sentence with other words and another translation is another sentence."""
    if link.ground in _BY_TIME or not link.overlap.distance or not _is_whole(link):
        return False
    theirs, ours = link.glossed.translations, link.original.translations
    return bool(theirs and ours) and not any(are_alike(*pair) for pair in product(theirs, ours))
