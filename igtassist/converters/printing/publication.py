"""All that a printed document holds: its examples, the key to unreviewed glosses, and its abbreviations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from igtassist.converters.printing.examples import PrintedExample, Section
from igtassist.converters.printing.lines import is_gloss_line
from igtassist.igt import leipzig
from igtassist.igt.abbreviations import Abbreviation, Explanations, abbreviations_of

KEY = "Underlined glosses with a question mark were suggested by a program, and have not been reviewed."
ABBREVIATIONS = "Abbreviations"


@dataclass
class Publication:
    sections: Sequence[Section]
    explanations: Explanations  # the project's own
    has_headings: bool = True  # whole texts have them, and single examples only their sources

    @property
    def title(self) -> str:
        return next((section.title for section in self.sections if section.title), "Interlinear text")

    @property
    def examples(self) -> Iterator[PrintedExample]:
        return (example for section in self.sections for example in section.examples)

    def heading_of(self, section: Section) -> str:
        return section.title if self.has_headings else ""

    @cached_property
    def key(self) -> str:
        """What the mark on unreviewed glosses means, if there are any."""
        return KEY if any(example.has_unreviewed for example in self.examples) else ""

    @cached_property
    def abbreviations(self) -> list[Abbreviation]:
        glosses = {
            (column.cells[number].text, section.labels)
            for section in self.sections
            for example in section.examples
            for number, line in enumerate(example.lines)
            if is_gloss_line(line)
            for column in example.columns
        }
        return abbreviations_of(glosses, self.explanations)

    @property
    def shown(self) -> str:
        """What a reader can see of the texts on the usual lines, for finding what was left out."""
        parts = [section.title for section in self.sections]
        for example in self.examples:
            # A line that repeats another is set once, but stands for both.
            sentence = example.sentence
            parts += [sentence.text, example.source, *sentence.translations.values()]
            for word in sentence.words:
                parts += [word.form, leipzig.segmentation(word.morphemes), leipzig.gloss_of(word)]
        return " ".join(parts)
