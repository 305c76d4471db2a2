"""What `check` says of dictionaries."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from igtassist.converters.lexicons.entries import ReadLexicon
from igtassist.converters.opening import format_of, lexicon_format
from igtassist.errors import FileError, FormatError
from igtassist.igt.model import Morpheme
from igtassist.messages.problems import Message
from igtassist.project import dictionaries
from igtassist.project.corpus import Input, ReadingOf, Source
from igtassist.project.languages import Language
from igtassist.project.outcome import Outcome

_HEADWORDS = 5  # that are listed
_BY_POSITION = "its headings do not say that it is a dictionary. See whether the entry shown is a form with its gloss."


@dataclass
class DictionaryCheck:
    """What a dictionary gave in one language."""

    path: Path
    format: str
    entries: int  # that gave a gloss
    unused: list[str]  # the headwords of the others
    language: str
    gloss_language: str
    roles: dict[str, list[str]]
    sample: dict[str, str]  # one entry's form, gloss and category
    problems: list[Message]

    @property
    def amount(self) -> str:
        """How many entries it gave, in words."""
        given = "1 entry" if self.entries == 1 else f"{self.entries:,} entries"
        if not self.unused:
            return given
        listed = [form or "(no headword)" for form in self.unused[:_HEADWORDS]]
        if len(self.unused) > _HEADWORDS:
            listed.append("…")
        return f"{given}, and {len(self.unused):,} more that gave nothing ({', '.join(listed)})"

    @property
    def example(self) -> str:
        """The sample entry, in words."""
        category = f" ({self.sample['category']})" if self.sample["category"] else ""
        return f"{self.sample['form']}{category} ‘{self.sample['gloss']}’"


def check_dictionaries(
    named: Sequence[Path],
    sources: Sequence[Source],
    languages: Sequence[Language],
    reading_of: ReadingOf,
    report: Outcome,
) -> list[DictionaryCheck]:
    """Those that are `named` as such, and those among the inputs, as they would be used for these languages."""
    checks = []
    if languages:
        for path in named:
            with report.attempt(path):
                checks += [_check(path, own.lexicon) for own in dictionaries.named(path, languages, reading_of(path))]
        checks += [_check(own.path, own.lexicon) for own in dictionaries.found(languages, reading_of, report, named)]
    else:
        given = [Input(path, Path(path.name), True) for path in named]
        for item in (*given, *dictionaries.take_noted(report, named)):
            checks += _check_alone(item, reading_of, report)
    listed = {check.path.resolve() for check in checks}
    for source in sources:
        if source.path.resolve() not in listed and _has_entries_too(source.path):
            checks += _check_alone(source.input._replace(named=False), reading_of, report)
    return checks


def _has_entries_too(path: Path) -> bool:
    """A CLDF dictionary is read as a text for its examples."""
    with suppress(FormatError, OSError):
        return not format_of(path, named=False).read
    return False


def _check_alone(item: Input, reading_of: ReadingOf, report: Outcome) -> list[DictionaryCheck]:
    """With no texts that could bear it out."""
    try:
        lexicons = dictionaries.load_lexicons(item.path, reading_of(item.path))
        if not item.named and not lexicons[0].is_declared:
            raise dictionaries.unproven(item.path)
    except FileError as error:
        (report.failed if item.named else report.skipped).append(error.problem)
        return []
    largest = max(lexicons, key=lambda lexicon: lexicon.used)
    check = _check(item.path, largest)
    if not largest.is_declared:
        check.problems.append(Message(_BY_POSITION))
    if len(lexicons) > 1:
        check.problems.append(Message(f"it holds {len(lexicons)} languages. Only that of your texts will be used."))
    return [check]


def _check(path: Path, lexicon: ReadLexicon) -> DictionaryCheck:
    sample = max(lexicon.entries[:200], key=_is_telling)
    return DictionaryCheck(
        path=path,
        format=lexicon_format(path).name,
        entries=lexicon.used,
        unused=lexicon.unused,
        language=lexicon.language or lexicon.language_name,
        gloss_language=lexicon.gloss_language,
        roles=lexicon.roles,
        sample={"form": sample.marked, "gloss": sample.gloss, "category": sample.category},
        problems=[note.message for note in dictionaries.notes_on(path, lexicon)],
    )


def _is_telling(entry: Morpheme) -> bool:
    return entry.form.isalpha() and len(entry.form) > 2
