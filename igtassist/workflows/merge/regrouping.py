"""Analyses for words that have to stay as they are, though the glossed text has split or joined them."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from igtassist.igt import slots
from igtassist.igt.model import AFFIX, Morpheme, Status, Word
from igtassist.igt.pairing import are_alike
from igtassist.igt.spelling import plain
from igtassist.workflows.merge.counterparts import Counterpart
from igtassist.workflows.merge.utterances import spoken


def analyses_for(counterpart: Counterpart) -> dict[int, Word] | None:
    """An analysis for each of the old words, by position. None if the new ones' cannot be shared out among them."""
    old, new = counterpart.old, counterpart.new
    if not counterpart.is_alike:
        return None
    whole = new[0] if len(new) == 1 else _joined([new[index] for index in spoken(new)])
    if whole is None:
        return None
    if len(old) == 1:
        return {counterpart.start: whole}
    positions = spoken(old)
    shares = _shared_out(whole.morphemes, [old[index].form for index in positions])
    if shares is None:
        return None
    return {
        counterpart.start + index: Word(old[index].form, share, segmentation_status=whole.segmentation_status)
        for index, share in zip(positions, shares, strict=True)
    }


def _joined(words: Sequence[Word]) -> Word | None:
    """One analysis with the morphemes of all. One that has none stands in it as it is spelled."""
    statuses = {word.segmentation_status for word in words if word.morphemes}
    glosses = [word.gloss for word in words if word.gloss]
    gloss_statuses = {word.gloss_status for word in words if word.gloss}
    joined = Word("".join(word.form for word in words))
    if len(glosses) == len(words) and len(gloss_statuses) == 1:
        joined.gloss, joined.gloss_status = " ".join(glosses), gloss_statuses.pop()
    if len(statuses) == 1:
        joined.segmentation_status = statuses.pop()
        for word in map(slots.copy, words):
            own = word.morphemes or [Morpheme(word.form, word.gloss, status=word.gloss_status)]
            if joined.morphemes and not joined.morphemes[-1].trail:
                own[0].lead = own[0].lead or AFFIX
            joined.morphemes += own
    if Status.SUGGESTED in joined.statuses:
        joined.confidence = min(word.confidence or 0.0 for word in words)
    return joined if joined.statuses and len(statuses) < 2 else None


def _shared_out(morphemes: Sequence[Morpheme], forms: Sequence[str]) -> list[list[Morpheme]] | None:
    """Each word with the morphemes that spell it, if the words part between two morphemes."""
    if len(forms) == 1:
        letters = "".join(morpheme.form for morpheme in morphemes)
        return [list(morphemes)] if morphemes and are_alike(forms[0], letters) else None
    spelled = [plain(morpheme.form) for morpheme in morphemes]
    first, rest = plain(forms[0]), plain("".join(forms[1:]))

    def distance(cut: int) -> int:
        return Indel.distance("".join(spelled[:cut]), first) + Indel.distance("".join(spelled[cut:]), rest)

    cut = min(range(1, len(morphemes)), key=distance, default=0)
    if not cut or distance(cut) > Indel.distance("".join(spelled), first + rest):
        return None
    head, tail = _shared_out(morphemes[:cut], forms[:1]), _shared_out(morphemes[cut:], forms[1:])
    if not head or not tail:
        return None
    # A hyphen that only joined the two words is no part of either.
    if tail[0][0].lead == AFFIX and not forms[1].startswith(AFFIX):
        tail[0][0] = replace(tail[0][0], lead="")
    return head + tail
