"""What a run of `convert` is to do, what it has done, and the checks before it writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from igtassist import files
from igtassist.converters.losses import Loss
from igtassist.converters.printing.publication import Publication
from igtassist.converters.registry import FORMATS, JOINABLE, writable
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.messages import remedies
from igtassist.messages.numbers import count
from igtassist.messages.problems import Problem
from igtassist.project.outcome import Outcome
from igtassist.workflows import copies
from igtassist.workflows.publishing.choice import Choice

_LISTED = 12  # losses or labels


@dataclass(frozen=True)
class Conversion:
    """What one run is to do besides what the project's settings say."""

    to: str
    overwrite: bool = False
    split: bool = False
    strict: bool = False
    update: bool = False
    join: bool = False  # all files become one document, website or dataset
    choice: Choice = field(default_factory=Choice)
    title: str = ""  # of a website
    sound: bool = True  # a website gets copies of the recordings

    def __post_init__(self) -> None:
        writable(self.to)
        if self.join and self.to not in JOINABLE:
            raise IgtError(f"Files can only be joined as one of: {', '.join(JOINABLE)}.")
        if self.split and (self.join or not self.choice.is_all):
            raise IgtError("Texts cannot be split while they are joined, or while parts of them are chosen.")
        if self.strict and self.is_website:
            raise IgtError("A website shows only some lines, so it cannot be checked for losses.")
        if (self.title or not self.sound) and not self.is_website:
            raise IgtError("Only a website has a title and sound.", remedies.MAKE_A_WEBSITE)

    @property
    def is_website(self) -> bool:
        return self.join and self.to == "html"

    @property
    def suffix(self) -> str:
        """Of what it writes. A folder has none."""
        return "" if self.is_website else FORMATS[self.to].suffix


@dataclass
class Converted:
    path: Path
    output: Path  # which files share if they were joined
    losses: list[Loss]  # what the target format could not hold; of joined files, the first has them all

    @property
    def lost(self) -> list[str]:
        return list(map(str, self.losses))


@dataclass
class ConvertReport(Outcome):
    converted: list[Converted] = field(default_factory=list)
    unchanged: list[Converted] = field(default_factory=list)  # since they were last converted
    unexplained: set[str] = field(default_factory=set)  # labels in the lists of abbreviations
    examples: int = 0  # sentences that were printed
    misaligned: int = 0  # those of them whose lines do not align
    with_gaps: int = 0  # and those in which some words have glosses, and others none

    @property
    def outputs(self) -> list[Path]:
        return list(dict.fromkeys(file.output for file in self.converted))

    def note_printed(self, publication: Publication) -> None:
        self.unexplained |= {label for label, explanation in publication.abbreviations if not explanation}
        for example in publication.examples:
            self.examples += 1
            if example.sentence.problem:
                self.misaligned += 1
            elif example.has_gap:
                self.with_gaps += 1

    def add(self, other: "ConvertReport") -> None:
        self.converted += other.converted
        self.unchanged += other.unchanged
        self.skipped += other.skipped
        self.notes += other.notes
        self.failed += other.failed
        self.unexplained |= other.unexplained
        self.examples += other.examples
        self.misaligned += other.misaligned
        self.with_gaps += other.with_gaps

    def sum_up(self, output: Path) -> None:
        """What an author should mend before publishing is said once for all files."""
        if self.converted and self.unexplained:
            labels = _listed(sorted(self.unexplained), ", ")
            detail = f"the list of abbreviations has no explanation for {count(len(self.unexplained), 'label')}"
            self.notes.append(Problem(output, f"{detail}: {labels}.", remedies.EXPLAIN_LABELS))
        if self.converted and self.misaligned:
            detail = f"glosses may be missing in {count(self.misaligned, 'sentence')} whose lines do not align."
            self.notes.append(Problem(output, detail, remedies.FIND_MISALIGNED))
        if self.converted and self.with_gaps:
            self.notes.append(Problem(output, f"some word has no gloss in {count(self.with_gaps, 'sentence')}."))


def _listed(items: Sequence[str], between: str) -> str:
    return between.join([*items[:_LISTED], "…"] if len(items) > _LISTED else items)


def check_losses(losses: Sequence[Loss], conversion: Conversion) -> None:
    if conversion.strict and losses:
        lost = _listed(list(map(str, losses)), "; ")
        raise FormatError(f"as {conversion.to} it would lose {lost}.", remedies.ALLOW_LOSSES)


def check_free(path: Path, data: files.Content, source: Path, conversion: Conversion, inputs: set[Path]) -> None:
    if path.resolve() in inputs or (path.is_file() and path.samefile(source)):
        raise FileError(source, f"its output would replace the input {path}.", remedies.CHOOSE_OUTPUT)
    if conversion.overwrite or not path.exists():
        return
    if not conversion.update:
        raise FileError(path, "it exists already.", remedies.CHOOSE_NAME_OR_UPDATE)
    if not copies.receipt(source, path).exists() and path.read_bytes() != data:
        raise copies.occupied(path)
