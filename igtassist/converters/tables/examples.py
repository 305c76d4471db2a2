"""A sentence from its lines as people type them, in a spreadsheet's row or in a paper."""

from collections.abc import Mapping, Sequence

from igtassist.converters.lines.bundle import GLOSS, MORPH, Bundle, unsegmented
from igtassist.converters.lines.columns import Style
from igtassist.igt import leipzig
from igtassist.igt.model import Extra, Sentence
from igtassist.igt.orthography import Orthography
from igtassist.igt.spelling import join_words, peel


def _without_punctuation(line: str) -> str:
    """Examples keep a sentence's punctuation on their morphemes, and mostly not on their glosses."""
    return " ".join(token.rstrip(".,;!?…") or token for token in line.split())


def is_cut(text: str, glosses: str) -> bool:
    """Whether the first line of an example is itself cut into morphemes, as its glosses are."""
    sizes = [[len(leipzig.cut(peel(token)[1])) for token in line.split() if peel(token)[1]] for line in (text, glosses)]
    alike = sum(one == other > 1 for one, other in zip(*sizes, strict=False))
    return 2 * alike > sum(size > 1 for size in sizes[1]) or max(sizes[1], default=1) == 1


def sentence_of(text: str, lines: Mapping[str, str], orthography: Orthography, tokens: Sequence[str] = ()) -> Sentence:
    """`lines` are those of its analysis. With tabs between their words, they are taken as they stand.

    `tokens` are its words, where those are given apart from its text.
    """
    lines = {line: value for line, value in lines.items() if value.strip()}
    if not lines:
        return Sentence(text, orthography.tokenise(text))
    is_tabbed = "\t" in lines.get(MORPH, "") and "\t" in lines.get(GLOSS, "\t")
    if is_tabbed:
        lines = {
            name: "\t".join(cell.strip() or leipzig.EMPTY for cell in its.split("\t")) for name, its in lines.items()
        }
    else:
        lines = {name: _without_punctuation(its) if name in (MORPH, GLOSS) else its for name, its in lines.items()}
    separator = "\t" if is_tabbed else " "
    # The words are those of the text, with their punctuation apart or not, or else those that the morphemes spell.
    spelled = [unsegmented(token) for token in lines.get(MORPH, "").split(separator) if token]
    for words in (tokens, [word.form for word in orthography.tokenise(text)], text.split(), spelled):
        bundle = Bundle(separator.join(words), lines, Style(separator=separator))
        if words and not bundle.problem:
            return Sentence(text or join_words(bundle.words), bundle.words)
    unread = tuple(Extra(line, " ".join(value.split())) for line, value in lines.items())
    return Sentence(text, orthography.tokenise(text), problem=bundle.problem or "it has no words", extras=unread)


def with_cut_text(text: str, glosses: str, orthography: Orthography) -> Sentence:
    """From an example whose first line is both its words and their morphemes."""
    tokens = (peel(token, "-=~<>") for token in text.split())
    words = " ".join(before + (letters and unsegmented(letters)) + after for before, letters, after in tokens)
    morphs = " ".join(word.form for word in orthography.tokenise(text) if word.is_word)
    return sentence_of(
        words, {MORPH: morphs, GLOSS: " ".join(g for g in glosses.split() if peel(g)[1] or "*" in g)}, orthography
    )
