"""Which lines of a plain text really align: a line of words, and a line of their glosses under it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from anyascii import anyascii

from igtassist import limits
from igtassist.converters.lines.columns import spelled_alike
from igtassist.converters.tables.typed import lines as typed
from igtassist.converters.tables.typed.lines import Quotation, TypedLine
from igtassist.converters.tables.typed.two_languages import are_two_languages
from igtassist.igt import language_tags, leipzig
from igtassist.igt.spelling import plain

# What only glosses have: `go.out`, `3sg`, small capitals, or one of Leipzig's usual labels after a boundary.
_USUAL_LABELS = (
    "abl|abs|acc|aor|appl|aux|caus|clf|cop|cvb|dat|decl|def|erg|foc|fut|gen|imp|indf|inf|ipfv|irr|loc|neg|nmlz|nom|"
    "obj|obl|pass|past|pfv|pl|poss|pres|prf|prog|prs|pst|ptcp|refl|sbj|sbjv|sg"
)
_GLOSS_NOTATION = re.compile(
    rf"[^\W\d_]{{2}}[._]\w|\d\.?(?:sg|pl|du)|[ᴀ-ᴢʙɢʜʟɴʀꜰꜱ]{{2}}|[-=.:](?:{_USUAL_LABELS})\b", re.IGNORECASE
)
_BOUNDARY = re.compile(r"(?<=[^-=~–])[-=~–](?=[^-=~–.,;!])")
_UNKNOWN_AT_END = re.compile(r"(?:^|[-=.\s])\?+$")
_COLUMN_GAP = re.compile(r"\s*\t\s*|\s{2,}")
_SPACE_AT_HYPHEN = re.compile(r"(?<=\S)\s+(?=-\w)|(?<=\w-)\s+(?=\S)")
SAME_SPELLING = 0.7
_STEM_LETTERS = 4  # that a gloss shares with its word in the translation

# Evidence is counted in points. Each word with a label gives one, and so does each that is cut as its gloss is.
_CONVINCING = 2
_BEYOND_CHANCE = 5
# Lines of a story also fit by chance, so it takes one pair in so many lines to show that a file is glossed.
_LINES_FOR_A_CONVINCING_PAIR = 20
_LINES_FOR_A_FRAMED_PAIR = 7
_LINES_FOR_A_BARE_PAIR = 3.5


@dataclass(frozen=True)
class LinePair:
    """A line, and the one under it that analyses it."""

    index: int  # of the upper line
    above: str
    below: str
    marks: int = 0  # how many more words are cut alike than are not
    labels: float = 0.0  # how many more words look like glosses below than above
    in_columns: bool = False
    is_echoed: bool = False  # the translation has the words of the lower line
    is_translated: bool = False  # a quotation follows
    in_step: bool = True  # the two have the same number of words
    is_repeated: bool = False  # the two are spelled alike, as names and their glosses are
    is_glossed: bool = True  # else the lower line only cuts the upper into morphemes
    remark: str = ""  # at the end of either line
    translation: Quotation | None = None  # at the end of the lower line

    @property
    def evidence(self) -> float:
        return self.marks + self.labels + self.in_columns + self.is_echoed

    @property
    def is_punctuated(self) -> bool:
        """Whether the lower line ends as a sentence does. Among glosses, `?` stands for one that is not known."""
        return typed.ends_sentence(self.below) and not _UNKNOWN_AT_END.search(self.below)

    @property
    def is_convincing(self) -> bool:
        """Cuts and columns alone are not enough: so are the lines of a text that is segmented, or set in a table."""
        if self.is_translated and not self.is_punctuated:
            return self.evidence >= 1
        return self.in_step and self.labels > 0 and self.evidence >= _CONVINCING


def words_in(line: str) -> list[str]:
    """A line's tokens, less those that are only punctuation. A gloss that is still missing counts."""
    signs = (leipzig.ZERO, leipzig.EMPTY, "??", "?-", "-?")
    return [token for token in line.split() if any(map(str.isalnum, token)) or any(sign in token for sign in signs)]


def likeness(text: str, morphs: str) -> float:
    """From 0 to 1: how nearly two lines spell the same, be it in two scripts."""
    return max(spelled_alike([(text, morphs)]), spelled_alike([(anyascii(text), anyascii(morphs))]))


def spells(text: str, morphs: str) -> bool:
    return likeness(text, morphs) > SAME_SPELLING


def _cuts(word: str) -> int:
    return len(_BOUNDARY.findall(word))


def _gloss_look(word: str) -> float:
    """1 for a word that could only be a gloss, and a half for one in capitals, which may be a name or a shout."""
    if _GLOSS_NOTATION.search(word):
        return 1.0
    labels = [run for run, is_label in leipzig.label_runs(word) if is_label and len(run) > 1 and not run.isdigit()]
    if not labels:
        return 0.0
    return 1.0 if _cuts(word) else 0.5


def gloss_look(line: str) -> float:
    """About how many of a line's words look like glosses."""
    return sum(map(_gloss_look, line.split()))


def looks_like_glosses(line: str) -> bool:
    """Whether a third of a line's words could only be glosses."""
    words = words_in(line)
    return 3 * sum(_gloss_look(word) == 1 for word in words) >= len(words) > 1


def _columns(line: str) -> list[int]:
    return [gap.end() for gap in _COLUMN_GAP.finditer(line)]


def _in_step(above: str, below: str) -> tuple[str, str] | None:
    """The two lines with a token for each word, if they have as many words."""
    if _SPACE_AT_HYPHEN.search(above) or _SPACE_AT_HYPHEN.search(below):
        joined = _SPACE_AT_HYPHEN.sub("", above), _SPACE_AT_HYPHEN.sub("", below)
        if len(words_in(joined[0])) == len(words_in(joined[1])):
            return joined
    # Punctuation may have a gloss, and a word may have a dash for one.
    if len(words_in(above)) == len(words_in(below)) or len(above.split()) == len(below.split()):
        return above, below
    cells = _COLUMN_GAP.split(below)
    if len(cells) == len(words_in(above)) > 1:
        return above, "\t".join(map(leipzig.one_token, cells))
    return None


def _is_echoed(above: Sequence[str], below: Sequence[str], translation: str) -> bool:
    """Whether enough of the lower line's words, which the upper line lacks, come again in the translation."""

    def stems(text: str) -> set[str]:
        return {plain(word)[:_STEM_LETTERS] for word in re.findall(r"[^\W\d_]{2,}", text)}

    # People in a story repeat each other too, but not in another language, nor with a capital only when quoted.
    is_set_as_glosses = below[0][0].islower() and translation[:1].isupper()
    if not is_set_as_glosses and language_tags.recognise([translation]) in ("", language_tags.recognise(above)):
        return False
    glosses = stems(" ".join(below)) - stems(" ".join(above))
    return len(glosses & stems(translation)) >= max(len(below) / 3, min(len(below), 2))


def _weighed(pair: LinePair, translation: Quotation | None) -> LinePair | None:
    """A pair with its evidence, or None if the lower line cannot be an analysis of the upper."""
    above, below = words_in(pair.above), words_in(pair.below)
    if not above or not below or len(above) > limits.SENTENCE_WORDS:
        return None
    labels = gloss_look(pair.below) - gloss_look(pair.above)
    pair = replace(pair, labels=labels, is_translated=translation is not None)
    if labels < 1 and spells(pair.above, pair.below):
        if sum(map(_cuts, below)) > sum(map(_cuts, above)):
            return replace(pair, is_glossed=False, labels=0, marks=1)
        return replace(pair, labels=0, is_repeated=True) if pair.in_step else None
    if not pair.in_step:
        is_near = abs(len(above) - len(below)) <= max(2, len(above) // 3)
        return pair if is_near and labels >= max(1, len(below) / 5) else None
    cuts = [(_cuts(word), _cuts(gloss)) for word, gloss in zip(above, below, strict=False) if _cuts(word)]
    marks = sum(1 if in_word == in_gloss else -1 for in_word, in_gloss in cuts)
    has_tabs = pair.above.count("\t") > 0 and pair.below.count("\t") > 0
    return replace(
        pair,
        marks=max(marks, 0) if labels >= 1 else marks,
        in_columns=has_tabs or _columns(pair.above) == _columns(pair.below) != [],
        is_echoed=translation is not None and _is_echoed(above, below, translation.text),
    )


def _pair_at(lines: Sequence[TypedLine], index: int) -> LinePair | None:
    """This line and the next, if that could be its analysis."""
    upper, lower = lines[index : index + 2]
    # A gloss line may start with a person and a tab, as a numbered line does.
    if lower.after_gap or lower.speaker or (lower.label and not lower.label.isdigit()):
        return None
    if typed.quotation(lower.whole) and not typed.quotation(upper.text):
        return None
    if typed.is_remark(lower.whole) and not typed.is_remark(upper.text):
        return None
    below, beside = typed.before_quotation(lower.whole)
    if typed.before_quotation(upper.text)[1]:
        # Both end in direct speech, or each is a sentence with its translation.
        below, beside = lower.whole, None
        if gloss_look(below) < 1:
            return None
    translation = beside or typed.quotation_at(lines, index + 2)
    bare_above, remark_above = typed.without_remark(upper.text)
    bare_below, remark_below = typed.without_remark(below)
    readings = ((upper.text, below, ""), (bare_above, below, remark_above), (upper.text, bare_below, remark_below))
    for above, under, remark in dict.fromkeys(readings):
        if matched := _in_step(above, under):
            return _weighed(LinePair(index, *matched, remark=remark, translation=beside), translation)
    return _weighed(LinePair(index, upper.text, below, in_step=False, translation=beside), translation)


def possible_pairs(lines: Sequence[TypedLine]) -> list[LinePair]:
    """Every line that the next could be an analysis of. A story has some by chance."""
    pairs = []
    for index in range(len(lines) - 1):
        pair = _pair_at(lines, index)
        if pair and not _ends_in_a_text(pair, lines):
            pairs.append(pair)
    return pairs


def _ends_in_a_text(pair: LinePair, lines: Sequence[TypedLine]) -> bool:
    """Whether the lower line is no gloss line, but is spelled again by morphemes that have a line under them."""
    if pair.labels >= 1 or pair.is_translated or not pair.is_glossed:
        return False
    following = lines[pair.index + 2 : pair.index + 4]
    if len(following) < 2 or any(line.starts_anew for line in following):
        return False
    return not typed.ends_sentence(following[0].text) and spells(pair.below, following[0].text)


def _worth(pair: LinePair) -> float:
    """What decides between two pairs that share a line. Glosses come before a mere segmentation."""
    if not pair.is_glossed:
        return 0.4
    if pair.is_repeated:
        return 0.1 + pair.is_translated / 2
    if not pair.in_step:
        return 0.5 + pair.is_translated
    return 0.3 + pair.evidence + pair.is_translated / 2


def likeliest(pairs: Sequence[LinePair]) -> list[LinePair]:
    """Those that share no line and are together worth most."""
    by_index = {pair.index: pair for pair in pairs}
    end = max(by_index, default=0) + 1
    best = [0.0] * (end + 2)  # from each line on
    for index in reversed(range(end)):
        with_pair = _worth(by_index[index]) + best[index + 2] if index in by_index else 0.0
        best[index] = max(best[index + 1], with_pair)
    chosen: list[LinePair] = []
    for pair in pairs:
        is_free = not chosen or chosen[-1].index + 1 < pair.index
        if is_free and best[pair.index] > best[pair.index + 1]:
            chosen.append(pair)
    return chosen


def proven(pairs: Sequence[LinePair], line_count: int) -> list[LinePair]:
    """The pairs that show a file of so many lines to be interlinear. There are none in prose."""
    convincing = [pair for pair in pairs if pair.is_convincing]
    if any(pair.in_step and pair.labels >= _CONVINCING and pair.evidence >= _BEYOND_CHANCE for pair in convincing):
        return convincing
    labelled = [pair for pair in convincing if pair.labels >= 1 or not pair.is_glossed]
    if len(labelled) * _LINES_FOR_A_CONVINCING_PAIR >= line_count:
        return convincing

    # Without labels, it takes a whole file of one shape, with its lower lines in another language.
    unpunctuated = [pair for pair in pairs if pair.in_step and pair.is_glossed and not pair.is_punctuated]
    framed = [pair for pair in unpunctuated if pair.is_translated or pair.evidence >= 1]
    if len(unpunctuated) > 1 and len(unpunctuated) * _LINES_FOR_A_BARE_PAIR >= line_count:
        candidates = unpunctuated
    elif len(framed) * _LINES_FOR_A_FRAMED_PAIR >= line_count:
        candidates = framed
    else:
        return []
    above, below = [pair.above for pair in candidates], [pair.below for pair in candidates]
    if language_tags.recognise_glosses(below) not in ("", language_tags.recognise_glosses(above)):
        return candidates
    verdict = are_two_languages(above, below)
    if verdict is None:
        verdict = 2 * len(convincing) >= len(candidates)
    return candidates if verdict else []
