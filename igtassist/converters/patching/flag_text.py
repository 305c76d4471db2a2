"""Flags as people read and change them: `suggested: 1 2; unsure: 4` for a sentence, or `unsure` for a word."""

import re
from collections.abc import Mapping

from rapidfuzz.distance import Indel

from igtassist.converters.patching import record
from igtassist.converters.patching.record import CONFIRMED, GUESS, REJECTED, SUGGESTED, UNSURE, Entry
from igtassist.igt import slots
from igtassist.igt.model import Sentence
from igtassist.igt.spelling import plain

NOTE_PREFIX = "[igtassist]"
REVIEW_ITEM = "review"  # the type of item that ELAN's FLEx export makes of our flags
_REMARK = "note:"  # before what someone typed into a flag that has been taken off
FLAGS = (SUGGESTED, UNSURE, REJECTED, GUESS)
_SPELLS = 0.7
_NUMBERS = re.compile(r"([^\W\d]*)[:?\s]*((?:\d{1,6}[\s,]*)+)")
_OUR_LISTS = re.compile(rf"\b({SUGGESTED}|{UNSURE}|{REJECTED}|{CONFIRMED}):[\d\s,]*;?", re.IGNORECASE)
_OUR_FLAG = re.compile(rf"^(\s*({'|'.join(FLAGS)})\b)+[\s\-–—:;,.]*", re.IGNORECASE)
_ANY_FLAG = re.compile(rf"({'|'.join(FLAGS)})(:[\d\s,]*;?|$)|{re.escape(NOTE_PREFIX)}", re.IGNORECASE)


def lists(entries: Mapping[int, Entry]) -> str:
    numbers = {flag: [str(i + 1) for i in sorted(entries) if entries[i].flag == flag] for flag in FLAGS}
    return "; ".join(f"{flag}: {' '.join(own)}" for flag, own in numbers.items() if own)


def flagged_numbers(text: str, *, beside_record: bool) -> set[int]:
    """Without our record the line may be the linguist's own, so only our words for a flag count."""
    return {
        int(number)
        for label, numbers in _NUMBERS.findall(text.partition("{")[0].lower())
        if (label != CONFIRMED if beside_record else label in (SUGGESTED, UNSURE, GUESS))
        for number in re.findall(r"\d+", numbers)
    }


def remark_in_lists(text: str) -> str:
    return " ".join(_OUR_LISTS.sub("", text).split())


def is_flag(value: str) -> bool:
    return value.lower().rstrip(".!") not in ("", CONFIRMED) and not value.startswith(_REMARK)


def _remark(value: str) -> str:
    return _OUR_FLAG.sub("", value).strip() if is_flag(value) else value.partition(_REMARK)[2].strip()


def raised(flag: str, old: str) -> str:
    """A flag, with whatever someone has typed into the one that it replaces."""
    return f"{flag} - {_remark(old)}" if _remark(old) else flag


def lowered(value: str) -> str:
    """What stays of a flag that is taken off: only what someone has typed into it."""
    return f"{_REMARK} {_remark(value)}" if _remark(value) else ""


def looks_like_ours(value: str) -> bool:
    return bool(_ANY_FLAG.match(value)) or record.START in value


def doubt_carried_flags(sentence: Sentence, text: str) -> None:
    """Flags that another program carried over from a file in another format. Their words stay unreviewed."""
    stored = record.find(text)
    numbers = flagged_numbers(text, beside_record=bool(stored)) if not text.startswith(NOTE_PREFIX) else set()
    names = set()
    if stored and (own := stored.read(record.SentenceRecord)):
        unchanged = own.describes(sentence.words)
        listed = [entry for entry in own.words if not entry.is_rejection and (not numbers or entry.number in numbers)]
        numbers -= {entry.number for entry in own.words if entry.is_rejection}
        numbers |= {entry.number for entry in listed if unchanged}
        names = {entry.surroundings.word for entry in listed if not unchanged}
    shown = re.findall(r"(?:\]|\|) (\S+): ", text)  # a note names each word that it is about
    whole = not (numbers or names or shown or ":" in text or text.lower() == REJECTED)
    around = record.surroundings(sentence.words)
    for index, word in enumerate(sentence.words):
        # An import by columns may have put one word's morphemes under another.
        spelled = Indel.normalized_similarity(plain(word.form), plain("".join(m.form for m in word.morphemes)))
        is_shifted = bool(stored and word.morphemes) and not shown and spelled < _SPELLS
        if (
            whole
            or is_shifted
            or index + 1 in numbers
            or around[index].word in names
            or (word.form in shown and not numbers)
        ):
            slots.mark_as_guess(word, doubtful=not text.lower().startswith(GUESS))
