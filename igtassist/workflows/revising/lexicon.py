"""`lexicon`: the texts' morphemes as a new dictionary, or added to the user's own."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import ReadOptions
from igtassist.converters.encoding import file_bytes
from igtassist.converters.lexicons.entries import Headword, ReadLexicon
from igtassist.converters.lexicons.writing import APPENDERS, WRITERS, NewEntries
from igtassist.converters.opening import lexicon_format
from igtassist.converters.registry import Format
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import Morpheme, Respelled
from igtassist.igt.spelling import fold, plain
from igtassist.messages import remedies
from igtassist.project import dictionaries, outputs, renamed_labels, transaction
from igtassist.project.journal import Action, Command, Journal
from igtassist.project.outcome import Outcome
from igtassist.workflows.revising.entries import Attested, attested_in, headwords_of
from igtassist.workflows.revising.texts import Indexed, Texts
from igtassist.workflows.train import main_subcorpus

Key = tuple[str, str]


@dataclass
class LexiconReport(Outcome):
    path: Path = Path()
    entries: list[Headword] = field(default_factory=list)  # that were written or added
    homonyms: int = 0  # added entries with a headword that the dictionary has with other glosses
    left_out: list[Morpheme] = field(default_factory=list)  # that the dictionary would not give back as they are
    backup: Path | None = None


def _main_language(texts: Texts, report: LexiconReport) -> tuple[Indexed, list[Attested]]:
    read = texts.outcome
    report.skipped, report.failed, report.notes = list(read.skipped), list(read.failed), list(read.notes)
    subcorpus = main_subcorpus([language.subcorpus for language in texts.languages], report)
    language = next(own for own in texts.languages if own.subcorpus is subcorpus)
    if attested := attested_in(texts, language):
        return language, attested
    raise IgtError("A dictionary is made from morphemes that a person has glossed, and these texts have none.")


@paused_collector()
def write_lexicon(texts: Texts, path: Path, *, overwrite: bool = False, dry_run: bool = False) -> LexiconReport:
    if path.suffix.lower() not in WRITERS:
        raise FileError(
            path, "its name does not say which format to write.", f"End it in one of: {', '.join(WRITERS)}."
        )
    if path.resolve() in {source.path.resolve() for source in texts.sources}:
        raise FileError(path, "it is one of the texts.", remedies.CHOOSE_OUTPUT)
    if path.exists() and not overwrite:
        raise FileError(path, "it exists already, and may be your dictionary.", remedies.CHOOSE_NAME_OR_ADD)
    report = LexiconReport(path=path)
    language, attested = _main_language(texts, report)
    gloss_language, first = language.subcorpus.gloss_language, language.subcorpus.sources[0].path
    report.entries = headwords_of(attested, gloss_language)
    if dry_run:
        return report
    data = WRITERS[path.suffix.lower()](NewEntries(report.entries, language.tag, gloss_language))
    if path.exists():
        with files.explained(path, "written"):
            change = Journal(path).begin(Command.start(Action.ADD_ENTRIES))
            report.backup = transaction.commit(path, path.read_bytes(), data, change)
    else:
        files.write_together({path: data}, made_from=first)
    outputs.remember(first, path)  # so that, untouched, it does not bring back what the texts no longer have
    return report


@paused_collector()
def add_to_lexicon(texts: Texts, path: Path, *, dry_run: bool = False) -> LexiconReport:
    """A morpheme is missing if no entry has both its form and its gloss."""
    report = LexiconReport(path=path)
    language, attested = _main_language(texts, report)
    with dictionaries.reading(path):
        kind, data, options = lexicon_format(path), file_bytes(path), texts.project.reading_of(path)
        if kind.name not in APPENDERS:
            raise FormatError("entries can only be added to a LIFT, Toolbox, ELAN or ELAN-CorpA dictionary.")
        lexicon, options = _in_gloss_language(kind, data, options, language, attested)
        if language.subcorpus.language.declared_as(lexicon.language) is False:
            raise FormatError(f"this lexicon is for the language {lexicon.language!r}, and the texts are not.")
        renamings = renamed_labels.of_files(source.path for source in texts.sources)
        had = _keys(lexicon.entries)
        known = had | _keys(renamed_labels.in_entries(lexicon.entries, renamings))
        missing = [own for own in attested if not _has(known, own.morpheme)]
        forms = {form for form, _ in had}

        def has_headword(entry: Headword) -> bool:
            return fold(leipzig.unmark(entry.form)[1]) in forms

        tags = language.tag, options.gloss_language
        while missing:
            report.entries = headwords_of(missing, options.gloss_language)
            for entry in filter(has_headword, report.entries):
                entry.homograph = ""  # the dictionary may have given that number to another
            new = APPENDERS[kind.name](data, options, lexicon, NewEntries(report.entries, *tags))
            held = _keys(_read(kind, new, options).entries)
            if not had <= held:
                raise transaction.HarmError
            if not (lost := [own.morpheme for own in missing if not _has(held, own.morpheme)]):
                break
            report.left_out += lost
            missing, report.entries = [own for own in missing if _has(held, own.morpheme)], []
    report.homonyms = sum(map(has_headword, report.entries))
    if report.entries and not dry_run:
        report.backup = transaction.commit(path, data, new, Journal(path).begin(Command.start(Action.ADD_ENTRIES)))
    return report


def _key(morpheme: Morpheme) -> Key:
    """`go out` is `go.out`, and `PL` is `pl`."""
    return fold(morpheme.form), plain(morpheme.gloss)


def _has(keys: Container[Key], morpheme: Morpheme) -> bool:
    """Under its own form or its entry's. Toolbox has `do; make` as two glosses."""
    forms = {fold(morpheme.form), fold(leipzig.bare(morpheme.citation.lstrip("*")))}
    parts = [plain(part) for part in morpheme.gloss.split(";") if part.strip()]
    return any((form, plain(morpheme.gloss)) in keys or all((form, part) in keys for part in parts) for form in forms)


def _keys(entries: Iterable[Morpheme]) -> set[Key]:
    found = set()
    for entry in entries:
        found.add(_key(entry))
        if isinstance(entry, Respelled):
            found.add(_key(Morpheme(entry.spelled, entry.gloss)))
    return found


def _read(kind: Format, data: bytes, options: ReadOptions) -> ReadLexicon:
    lexicons: list[ReadLexicon] = kind.lexicon_reader(data, options)
    return lexicons[0]


def _in_gloss_language(
    kind: Format, data: bytes, options: ReadOptions, language: Indexed, attested: Iterable[Attested]
) -> tuple[ReadLexicon, ReadOptions]:
    """The dictionary in that of its languages which the texts are glossed in, under its own name for that."""
    lexicon, wanted = _read(kind, data, replace(options, gloss_language="")), language.subcorpus.gloss_language
    used = {(fold(own.morpheme.form), own.morpheme.gloss) for own in attested}
    tag = dictionaries.gloss_language_for(lexicon, wanted, used) or lexicon.gloss_language
    own_tags = dict.fromkeys(
        [lexicon.gloss_language, *(its for entry in lexicon.entries for its in entry.other_glosses)]
    )
    options = replace(options, gloss_language=next((its for its in own_tags if language_tags.same(its, tag)), tag))
    if not lexicon.entries:
        options = replace(options, gloss_language=wanted)
    return _read(kind, data, options), options
