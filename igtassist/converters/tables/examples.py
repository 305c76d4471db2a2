"""A sentence from its lines as people type them, in a spreadsheet's row or in a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from igtassist.converters import slips
from igtassist.converters.lines.bundle import GLOSS, MORPH, Bundle, unsegmented
from igtassist.converters.lines.columns import Style
from igtassist.igt import leipzig, pairing
from igtassist.igt.model import MARKS, Extra, Kind, Sentence, Word
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import join_words, kind_of, peel


def _size(token: str) -> int:
    """The number of morphemes that a token shows."""
    return len(leipzig.cut(peel(token)[1])) + len(leipzig.INFIX.findall(leipzig.with_angle_brackets(token)))


def is_cut(text: str, glosses: str) -> bool:
    """Whether the first line of an example is itself cut into morphemes, as its glosses are."""
    sizes = [[_size(token) for token in line.split() if peel(token)[1]] for line in (text, glosses)]
    alike = sum(one == other > 1 for one, other in zip(*sizes, strict=False))
    return 2 * alike > sum(size > 1 for size in sizes[1]) or max(sizes[1], default=1) == 1


def _spelled(token: str) -> tuple[str, str, str]:
    """The word that an analysed token spells, between the punctuation before it and after it."""
    in_brackets = leipzig.with_angle_brackets(token)
    if peel(leipzig.INFIX.sub("", in_brackets))[1]:
        token = leipzig.INFIX.sub(r"\1", in_brackets)
    before, letters, after = peel(token, MARKS)
    return before, letters and unsegmented(letters), after


def _without_marks(line: str, *, is_question: bool) -> str:
    """A line that pairs by counting may have its punctuation apart, or not at all."""
    tokens = [token for token in line.split() if not _is_mark(token)]
    repeats_question_mark = is_question and tokens[-1:] == ["?"]
    return " ".join(tokens[:-1] if repeats_question_mark else tokens)


def _is_mark(token: str) -> bool:
    """`?` and `∅` may also stand for a word or for its gloss."""
    return kind_of(token) is Kind.PUNCTUATION and bool(token.strip("?*" + leipzig.ZERO))


def _tab_separated(line: str) -> str:
    return "\t".join(cell.strip() or leipzig.EMPTY for cell in line.split("\t"))


def sentence_of(text: str, lines: Mapping[str, str], orthography: Orthography, tokens: Sequence[str] = ()) -> Sentence:
    """`lines` are those of its analysis. With tabs between their words, they are taken as they stand.

    `tokens` are its words, where those are given apart from its text.
    """
    lines = {line: value for line, value in lines.items() if value.strip()}
    if not lines:
        return Sentence(text, orthography.tokenise(text))
    is_tabbed = "\t" in lines.get(MORPH, "") and "\t" in lines.get(GLOSS, "\t")
    # An analysis of one word has no tab, whatever spaces its gloss has.
    has_one_token = len(lines.get(MORPH, "").split()) == 1 and len(text.split()) <= 1
    is_one_word = has_one_token and "\t" not in lines.get(GLOSS, "")
    if is_tabbed or is_one_word:
        style = Style(separator="\t", only_tabs=True)
        lines = {line: _tab_separated(value) for line, value in lines.items()}
        readings = [lines]
    else:
        style = Style()
        is_question = text.endswith("?") or lines.get(MORPH, "").endswith("?")
        readings = [lines, {line: _without_marks(value, is_question=is_question) for line, value in lines.items()}]
    if tokens and not (bundle := Bundle(style.separator.join(tokens), lines, style)).problem:
        return Sentence(text or join_words(bundle.words), bundle.words)

    written, problem = orthography.tokenise(text), ""
    for own in readings:
        for forms in _ways_to_cut(text, written, own.get(MORPH, ""), style):
            bundle = Bundle(style.separator.join(forms), own, style)
            if bundle.problem or (not is_tabbed and slips.glossed_mark(bundle.words)):
                problem = bundle.problem or problem or slips.glossed_mark(bundle.words)
            elif MORPH in own:
                words = _as_in_text(bundle.words, written, keeps_all=not is_tabbed)
                return Sentence(text or join_words(words), words)
            elif forms:
                return Sentence(text, bundle.words)
    unread = tuple(Extra(line, " ".join(value.split())) for line, value in lines.items())
    return Sentence(text, written, problem=problem or "it has no words", extras=unread)


def _ways_to_cut(text: str, written: Sequence[Word], morphs: str, style: Style) -> list[list[str]]:
    """The words are those that the morphemes spell or else those of the text, with their punctuation apart or not."""
    if morphs:
        tokens = morphs.split("\t" if style.only_tabs else None)
        return [[_spelled(token)[1] if kind_of(token) is Kind.WORD else token for token in tokens]]
    return [[word.form for word in written], text.split()]


def _as_in_text(analysed: list[Word], written: list[Word], *, keeps_all: bool) -> list[Word]:
    """Analysed words with the text's spelling and punctuation. Where the text is cut otherwise, they stay as they are.

    `keeps_all` keeps a word of the text that no analysis spells.
    """
    places = [place for place, word in enumerate(written) if word.kind is not Kind.PUNCTUATION]
    spoken = [word for word in analysed if word.kind is not Kind.PUNCTUATION or word.statuses]
    pairs = pairing.paired([written[place].form for place in places], [word.form for word in spoken])
    if pairs is None and len(places) == len(spoken):
        pairs = pairing.in_order(len(places))
    if pairs is None:
        return analysed
    words, done = [], 0
    for pair in pairs:
        own = [spoken[index] for index in pair.analysed]
        if pair.words:
            start, end = places[pair.words[0]], places[pair.words[-1]] + 1
            words += written[done:start]
            done = end
            if pair.is_one_to_one:
                own = [replace(own[0], form=written[start].form, kind=written[start].kind)]
            elif keeps_all and len(pair.words) == 1 and _are_bound(own):
                own = [Word(written[start].form, [morpheme for word in own for morpheme in word.morphemes])]
            elif keeps_all and not own:
                own = written[start:end]
        words += own
    return words + written[done:]


def _are_bound(words: Sequence[Word]) -> bool:
    """Whether analysed tokens are the morphemes of one word, written apart with their marks: `ev -ler`."""
    if not words or not all(word.morphemes and not word.gloss for word in words):
        return False
    return all(left.morphemes[-1].trail or right.morphemes[0].lead for left, right in pairwise(words))


def with_cut_text(text: str, glosses: str, orthography: Orthography) -> Sentence:
    """From an example whose first line is both its words and their morphemes."""
    words = " ".join("".join(_spelled(token)) for token in text.split())
    return sentence_of(words, {MORPH: " ".join(text.split()), GLOSS: " ".join(glosses.split())}, orthography)
