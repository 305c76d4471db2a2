"""Everything that is counted in the glossed examples. A correction changes it at once."""

from collections.abc import Sequence

from igtassist.igt.spelling import plain
from igtassist.models.examples import Example, Parse, Part, Token, forms_of, gloss_line
from igtassist.models.ranking.align import Aligner, Alignment, WordType
from igtassist.models.ranking.glossary import Glossary
from igtassist.models.ranking.morphology import Morphology
from igtassist.models.ranking.passages import Passages
from igtassist.models.table import Table, bump


def contexts(tokens: Sequence[Token], index: int) -> tuple[tuple[str, ...], ...]:
    """A word with its left neighbour, its right one, both, and its own spelling and punctuation."""
    token = tokens[index]
    left = tokens[index - 1].key if index else ""
    right = tokens[index + 1].key if index + 1 < len(tokens) else ""
    return (("<", left, token.key), (">", token.key, right), ("=", left, token.key, right), (token.text, token.after))


def inner_labels(parse: Parse, root: int) -> tuple[str, str]:
    """The affixes on either side of the root."""
    return "<" + (parse[root - 1].gloss if root else ""), ">" + (parse[root + 1].gloss if parse[root + 1 :] else "")


class Knowledge:
    def __init__(self, *, segmented: bool) -> None:
        self.segmented = segmented
        self.aligner = Aligner()
        self.spelled = Morphology(by_form=False)
        self.given = Morphology(by_form=True)
        self.glossary = Glossary()
        self.passages = Passages()
        # These count tokens. An entry of the first three is a word's letters and their analysis.
        self.by_word: Table[str, WordType] = Table()
        self.by_plain: Table[str, WordType] = Table()
        self.by_forms: Table[tuple[str, ...], WordType] = Table()
        self.in_context: Table[tuple[str, ...], str] = Table()
        self.senses: Table[str, str] = Table()  # glosses by span, and by form
        self.by_category: Table[tuple[str, str], str] = Table()  # glosses by category, and by form and category
        self.follows: Table[str, str] = Table()  # a word's first gloss by the last gloss before it
        self.lines: dict[str, int] = {}
        self.glosses: dict[str, int] = {}
        self.words = 0
        self._types: dict[WordType, int] = {}

    def align(self, examples: Sequence[Example]) -> None:
        self.aligner.align((t.letters, t.parse) for example in examples for t in example.tokens if t.parse)

    def add(self, examples: Sequence[Example], step: int = 1) -> None:
        """Count aligned examples or, with a step of -1, take them out again."""
        for example in examples:
            roots, previous = [], ""
            for index, token in enumerate(example.tokens):
                if token.parse:
                    alignment = self.aligner.alignments[token.letters, token.parse]
                    self._add_token(token, token.parse, alignment, step)
                    line = gloss_line(token.parse)
                    bump(self.lines, line, step)
                    for context in contexts(example.tokens, index):
                        self.in_context.add(context, line, step)
                    self.follows.add(previous, token.parse[0].gloss, step)
                    roots.append(token.parse[alignment.root].gloss)
                previous = token.parse[-1].gloss if token.parse else "?"
            if roots:
                self.passages.add(example, step)
                self.follows.add(previous, "", step)
                glosses = (part.gloss for token in example.tokens for part in token.parse or ())
                self.glossary.add_sentence(example.translation, glosses, roots, step)
        self._changed()

    def add_entries(self, entries: Sequence[Part], step: int = 1) -> None:
        for entry in entries:
            self.spelled.add_entry(entry, step)
            self.given.add_entry(entry, step)
        self._changed()

    def _changed(self) -> None:
        for counts in (self.spelled, self.given, self.glossary):
            counts.changed()

    def _add_token(self, token: Token, parse: Parse, alignment: Alignment, step: int) -> None:
        word_type = (token.letters, parse)
        self.words += step
        self.by_word.add(token.key, word_type, step)
        self.by_plain.add(plain(token.key), word_type, step)
        for part, span in zip(parse, alignment.spans, strict=True):
            bump(self.glosses, part.gloss, step)
            self.senses.add(span, part.gloss, step)
        if self.segmented:
            self.by_forms.add(forms_of(parse), word_type, step)
            for part in parse:
                self.senses.add("/" + part.form, part.gloss, step)
            for part, category in zip(parse, token.categories, strict=False):
                self.by_category.add(("", category), part.gloss, step)
                self.by_category.add((part.form, category), part.gloss, step)
        if bump(self._types, word_type, step):
            self.spelled.add(parse, alignment, step)
            if self.segmented:
                self.given.add(parse, alignment, step)
            self.glossary.add_root(parse[alignment.root].gloss, inner_labels(parse, alignment.root), step)
