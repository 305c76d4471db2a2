"""The lines of a plain text, and what each shows by itself: a number, a speaker, quotation marks, a full stop."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

STOP = r"[.!?…。！？।॥؟።]"
CLOSERS = r"""[’”»›“‘«"'」』)\]]"""
_ENDS_SENTENCE = re.compile(rf"{STOP}{CLOSERS}*$")
_NUMBER = r"[(（]\d+(?:[.\-–:]\d+)*[a-z]?['′]*[)）]|\[\d+[a-z]?\]|\d+(?:\.\d+)?[a-z]?[.)](?=\s|$)|\d+[a-z]?(?=\t)"
_LETTER = r"(?:\((?:[a-z]|[ivx]+)\)|(?:[a-z]|[ivx]+)['′]?[.)])(?=\s|$)"
_LABEL = re.compile(rf"(?P<number>{_NUMBER})?\s*(?P<letter>{_LETTER})?\s*")
_BARE_NUMBER = re.compile(r"(\d{1,6})\s+(?=\S)")
_SPEAKER = re.compile(r"(?P<name>[^\W\d_][^\s:]{0,20}(?: [^\s:]{1,20})?):\s+(?=\S)")
_CLOSING_QUOTES = {
    "‘": "’'",
    "`": "'’´",
    "'": "'’",
    "’": "’",
    "‚": "‘’'",
    "“": '”"',
    '"': '"”',
    "”": "”",
    "„": '“”"',
    "«": "»",
    "»": "«»",
    "‹": "›",
    "›": "‹›",
    "「": "」",
    "『": "』",
}
SINGLE_QUOTES = "‘`'’‚"
_TEX_QUOTES = re.compile(r"^``(.*)''")
_REMARK = re.compile(r"(?:(?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*+\])[.,;]?\s*)++")
_REMARK_AT_END = re.compile(r"(?<=\s)(?:\([^()]*\)|\[[^\[\]]*\])\.?$")
_LINES_FOR_A_NUMBER = 6  # at most, in a file whose examples are all numbered
_WRAPPED_LINES = 12  # that one translation may take
_OPENINGS = 10  # quotation marks in a line that are tried as the start of its translation
_LONGEST_QUOTATION = 3000  # characters


@dataclass(frozen=True, slots=True)
class TypedLine:
    """A line that is not blank."""

    number: int  # in the file
    whole: str
    text: str  # without its label and its speaker
    label: str = ""  # such as `(3)` or `(3) b.`
    speaker: str = ""
    after_blank: bool = False
    after_gap: bool = False  # more blank lines are before it than the file has between all its lines

    @property
    def starts_anew(self) -> bool:
        """Whether it is set off from the line before it."""
        return self.after_gap or bool(self.label or self.speaker)


class Quotation(NamedTuple):
    text: str  # without its quotation marks
    remark: str  # what follows it, such as a source
    size: int = 1  # in lines


def lines_of(text: str) -> list[TypedLine]:
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    filled = [(number, line.strip()) for number, line in numbered if line.strip()]
    steps = [number - before for (before, _), (number, _) in zip([(-1, ""), *filled], filled, strict=False)]
    usual_step = min(steps[1:], default=1)
    lines = []
    example_number = ""
    for (number, whole), step in zip(filled, steps, strict=True):
        found = _LABEL.match(whole)
        assert found
        example_number = found["number"] or example_number
        label = f"{example_number} {found['letter']}".strip() if found["letter"] else found["number"] or ""
        lines.append(TypedLine(number, whole, whole[found.end() :], label, "", step > 1, step > usual_step))
    return _with_speakers(_with_bare_numbers(lines))


def _with_bare_numbers(lines: list[TypedLine]) -> list[TypedLine]:
    """A number with only a space after it is a label where many lines start with numbers that count upwards."""
    starts = [(index, match) for index, line in enumerate(lines) if (match := _BARE_NUMBER.match(line.whole))]
    steps = [(one, other) for one, other in pairwise(starts) if int(one[1][1]) + 1 == int(other[1][1])]
    if 2 * len(steps) < len(starts) or len(starts) * _LINES_FOR_A_NUMBER < len(lines):
        return lines
    for index, match in chain.from_iterable(steps):
        if not lines[index].label:
            lines[index] = replace(lines[index], text=lines[index].whole[match.end() :], label=match[1])
    return lines


def _with_speakers(lines: list[TypedLine]) -> list[TypedLine]:
    """A colon also follows `he said`, and marks long vowels. Names have capitals, recur, and start many lines."""
    matches = [_SPEAKER.match(line.text) for line in lines]
    turns = Counter(match["name"] for match in matches if match and _is_name(match["name"]))
    is_dialogue = len(turns) > 1 and turns.total() > len(turns) and 5 * turns.total() >= len(lines)
    if not is_dialogue:
        turns = Counter(name for name in turns if name.isupper())
    for index, match in enumerate(matches):
        if match and match["name"] in turns:
            lines[index] = replace(lines[index], text=lines[index].text[match.end() :], speaker=match["name"])
    return lines


def _is_name(text: str) -> bool:
    return all(word[0].isupper() or word.isdigit() for word in text.split())


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-10:]))


def is_remark(text: str) -> bool:
    """Whether all of a line is in brackets."""
    return bool(_REMARK.fullmatch(text))


def without_remark(text: str) -> tuple[str, str]:
    """A line up to the brackets at its end, and those."""
    found = _REMARK_AT_END.search(text)
    return (text[: found.start()].rstrip(), found[0]) if found else (text, "")


def quotation(text: str) -> Quotation | None:
    """What a line quotes, if all of it is a quotation but for a source or a remark after that."""
    if text[:1] not in _CLOSING_QUOTES or len(text) > _LONGEST_QUOTATION:
        return None
    text = _TEX_QUOTES.sub(r"“\1”", text)
    ends = [end for end in range(2, len(text)) if text[end] in _CLOSING_QUOTES[text[0]]]
    for end in ends:
        rest = text[end + 1 :]
        stop = rest[:1] if ends_sentence(rest[:1]) else ""
        remark = rest.lstrip(".!?,;").strip()
        # An apostrophe looks like a closing quotation mark, so what follows has to show that it is one.
        is_source = end == ends[-1] and rest[:1] in " \t" and any(map(str.isdigit, remark))
        if not remark or is_remark(remark) or is_source:
            return Quotation(" ".join(text[1:end].split()) + stop, remark)
    return None


def quotation_at(lines: Sequence[TypedLine], start: int) -> Quotation | None:
    """The quotation that starts on this line, and may be wrapped onto the next ones."""
    if start >= len(lines) or lines[start].text[:1] not in _CLOSING_QUOTES:
        return None
    text = ""
    for size, line in enumerate(lines[start : start + _WRAPPED_LINES], 1):
        if line.label or line.speaker or (size > 1 and (line.after_gap or quotation(line.text))):
            break
        text = f"{text} {line.text}".lstrip()
        if found := quotation(text):
            return found._replace(size=size)
    return None


def before_quotation(text: str) -> tuple[str, Quotation | None]:
    """A line up to the quotation that it ends in, and that. `ev-ler ‘houses’` has its translation on its own line."""
    if len(text) > _LONGEST_QUOTATION:
        return text, None
    # After a mere space, what looks like a quotation mark may be a word's apostrophe.
    spaces = [space for space in re.finditer(r"\s+", text) if text[space.end() :][:1] in _CLOSING_QUOTES]
    for space in sorted(spaces, key=lambda space: space[0] == " ")[:_OPENINGS]:
        if found := quotation(text[space.end() :]):
            return text[: space.start()], found
    return text, None
