"""Dictionaries: those that the user names, and those that lie among the texts."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.entries import ReadLexicon, entry_morpheme
from igtassist.converters.opening import format_of, read_document, read_lexicon, read_lexicons
from igtassist.errors import DictionaryError, FileError, FormatError
from igtassist.igt import language_tags
from igtassist.igt.model import Lexicon, Morpheme, Sentence, Word
from igtassist.igt.spelling import fold, plain
from igtassist.messages import remedies
from igtassist.messages.problems import Problem, ProblemKind
from igtassist.project.corpus import Input, ReadingOf
from igtassist.project.languages import Language, Spelling, best_match
from igtassist.project.outcome import Outcome

_ENOUGH = 3  # entries that must bear a change out
_FEWEST_AGREEING = 2  # entries that the texts must gloss alike, if a sheet's headings do not say what it is
_LEAST_AGREEMENT = 1 / 3  # their share among its forms that the texts have glossed
_SHOWN = 3  # of the entries that gave nothing
_UNPROVEN = "its headings do not say that it is a dictionary, and the glossed texts do not bear that out."


@dataclass
class Dictionary:
    """A dictionary's entries, with the language of the texts that they serve."""

    path: Path
    lexicon: ReadLexicon
    language: Language


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        with files.explained(path, "read"):
            yield
    except FormatError as error:
        raise FileError.of(error.at(path)) from error


def _no_entries(path: Path, options: ReadOptions) -> FileError:
    language = f" in the language {options.gloss_language!r}" if options.gloss_language else ""
    return FileError(path, f"it has no entries with a gloss{language}.")


def load_lexicons(path: Path, options: ReadOptions) -> list[ReadLexicon]:
    """One for each language in which a dictionary has entries."""
    with reading(path):
        lexicons = [lexicon for lexicon in read_lexicons(path, options) if lexicon.entries]
    if not lexicons:
        raise _no_entries(path, options)
    return lexicons


def load_lexicon(path: Path, options: ReadOptions, outcome: Outcome | None = None) -> ReadLexicon:
    """A dictionary of one language. What looks wrong with it is noted in `outcome`."""
    with reading(path):
        lexicon = read_lexicon(path, options)
    if not lexicon.entries:
        raise _no_entries(path, options)
    if outcome:
        outcome.notes += notes_on(path, lexicon)
    return lexicon


def notes_on(path: Path, lexicon: ReadLexicon) -> list[Problem]:
    """What the user should know of a dictionary that is used."""
    notes = [Problem(path, problem) for problem in lexicon.problems]
    if len(lexicon.unused) > lexicon.used:
        examples = ", ".join([form for form in lexicon.unused if form][:_SHOWN]) or "those with no headword"
        total = lexicon.used + len(lexicon.unused)
        detail = f"{len(lexicon.unused):,} of its {total:,} entries gave nothing, such as {examples}."
        remedy = "Each needs a headword, and a gloss or a definition in the language of the glosses."
        notes.append(Problem(path, detail, remedy))
    return notes


def is_dictionary(path: Path) -> bool:
    with suppress(FormatError, OSError):
        try:
            if format_of(path, named=False).lexicon:
                read_document(path, ReadOptions())  # a spreadsheet may be either
        except DictionaryError:
            return True
    return False


def beside(path: Path) -> list[Input]:
    """Those in the same folder as a file."""
    others = sorted(path.parent.glob("[!.]*")) if path.is_file() else []
    return [Input(other, Path(other.name), False) for other in others if other.is_file() and is_dictionary(other)]


def named(path: Path, languages: Sequence[Language], options: ReadOptions) -> list[Dictionary]:
    """A dictionary for the texts that it fits best. One of several languages serves each with its own entries."""
    lexicons = load_lexicons(path, options)
    if len(lexicons) == 1:
        return [_matched(path, lexicons[0], languages)]
    chosen = [Dictionary(path, own, language) for language in languages if (own := _one_for(language, lexicons))]
    if not chosen:
        detail = f"it holds {len(lexicons)} languages, and nothing shows that one of them is that of the texts."
        raise FileError(path, detail, "Use a dictionary of only their language.")
    return chosen


def _matched(path: Path, lexicon: ReadLexicon, languages: Sequence[Language]) -> Dictionary:
    possible = [language for language in languages if language.declared_as(lexicon.language) is not False]
    if not possible:
        raise FileError(path, f"this lexicon is for the language {lexicon.language!r}, and none of the texts is.")
    if _is_reversed(lexicon, possible):
        lexicon = replace(
            lexicon,
            entries=[entry_morpheme(e.typed_gloss or e.gloss, "", e.marked) for e in lexicon.entries],
            roles={},
            problems=["its glosses stand before its forms, so it was read the other way round."],
        )
    spelling = Spelling(entry.form for entry in lexicon.entries)
    # A short word list says little about its spelling, but the user has named it for these files.
    best = best_match(languages, lexicon.language, spelling)
    return Dictionary(path, lexicon, best or max(possible, key=lambda language: language.spelling.likeness(spelling)))


def _one_for(language: Language, lexicons: Sequence[ReadLexicon]) -> ReadLexicon | None:
    """The one that declares a language, or else shares more forms with its texts than any other does."""
    declared = [lexicon for lexicon in lexicons if language.declared_as(lexicon.language)]
    if len(declared) == 1:
        return declared[0]
    known = _starts(language)
    possible = declared or [lexicon for lexicon in lexicons if language.declared_as(lexicon.language) is None]
    hits = [_hits((entry.form for entry in lexicon.entries), known) for lexicon in possible]
    if not any(hits) or hits.count(max(hits)) > 1:
        return None
    best = possible[hits.index(max(hits))]
    remark = f"it holds {len(lexicons)} languages. Only {best.language_name} is used, which is most like the texts."
    return replace(best, problems=[remark])


def take_noted(outcome: Outcome, besides: Iterable[Path]) -> list[Input]:
    """The inputs that were skipped, or failed, for being dictionaries. Those notes are taken back."""
    taken = {path.resolve() for path in besides}
    noted = []
    for notes, is_named in ((outcome.skipped, False), (outcome.failed, True)):
        paths = [note.path for note in notes if note.kind == DictionaryError.kind]
        noted += [Input(path, Path(path.name), is_named) for path in paths if path.resolve() not in taken]
        notes[:] = [note for note in notes if note.kind != DictionaryError.kind]
    return noted


def found(
    languages: Sequence[Language], reading_of: ReadingOf, outcome: Outcome, besides: Iterable[Path]
) -> list[Dictionary]:
    """Those among the inputs that the user named, or that prove to be of the texts' languages."""
    dictionaries = []
    for item in take_noted(outcome, besides):
        try:
            own = named(item.path, languages, reading_of(item.path))
            dictionaries += own if item.named else _proven(item.path, own)
        except FileError as error:
            (outcome.failed if item.named else outcome.skipped).append(error.problem)
    return dictionaries


def _proven(path: Path, dictionaries: list[Dictionary]) -> list[Dictionary]:
    real = [each for each in dictionaries if each.lexicon.is_declared or _agrees(each.lexicon, each.language)]
    if not real:
        raise unproven(path)
    fitting = [each for each in real if _is_in(each.lexicon, each.language)]
    if not fitting:
        detail = "it does not look like a dictionary of the texts' language."
        raise FileError(path, detail, remedies.USE_AS_DICTIONARY, ProblemKind.LANGUAGE)
    return fitting


def unproven(path: Path) -> FileError:
    return FileError(path, _UNPROVEN, "If it is one, head its columns “form” and “gloss”.")


def _words(language: Language) -> Iterator[Word]:
    return (word for voice in language.voices for sentence in voice.sentences for word in sentence.words)


def _agrees(lexicon: Lexicon, language: Language) -> bool:
    """Whether the texts give its forms the glosses that it gives them."""
    glosses: dict[str, set[str]] = {}
    for word in _words(language):
        pairs = [(word.form, word.gloss), *((morpheme.form, morpheme.gloss) for morpheme in word.morphemes)]
        for form, gloss in pairs:
            if gloss and word.glossed:
                glosses.setdefault(fold(form), set()).add(plain(gloss))
    shared = [entry for entry in lexicon.entries if fold(entry.form) in glosses]
    # A name is its own gloss, and would agree with any list that repeats it.
    telling = [entry for entry in shared if plain(entry.gloss) != plain(entry.form)]
    agreeing = {entry.form for entry in telling if plain(entry.gloss) in glosses[fold(entry.form)]}
    return len(agreeing) >= max(_FEWEST_AGREEING, _LEAST_AGREEMENT * len({entry.form for entry in telling}))


def _starts(language: Language) -> set[str]:
    """The morphs of a language, and the beginnings of its words."""
    starts = {word[:size] for word in language.spelling.words for size in range(4, 9)} | language.spelling.words.keys()
    forms = {morpheme.form for word in _words(language) for morpheme in word.morphemes}
    return starts | {plain(form)[:8] for form in forms}


def _hits(strings: Iterable[str], starts: set[str]) -> int:
    """How many of them are among a language's `starts`. Short ones would be by chance."""
    return sum(string[:8] in starts for string in set(map(plain, strings)) if len(string) > 2)


def _is_reversed(lexicon: Lexicon, languages: Sequence[Language]) -> bool:
    if lexicon.language:
        return False
    known = list(map(_starts, languages))
    forms = max(_hits((entry.form for entry in lexicon.entries), starts) for starts in known)
    glosses = max(_hits((entry.gloss for entry in lexicon.entries), starts) for starts in known)
    return glosses > 3 * forms


def _is_in(lexicon: Lexicon, language: Language) -> bool:
    forms = {entry.form for entry in lexicon.entries}
    is_much_alike = _hits(forms, _starts(language)) >= max(0.1 * min(len(forms), len(language.spelling.words)), 1)
    return bool(language.declared_as(lexicon.language)) or is_much_alike


def gloss_language_for(lexicon: ReadLexicon, wanted: str, used: Container[tuple[str, str]]) -> str:
    """The language to read a dictionary in, or "" if it is right as it has been read.

    A marker's name says less about that than the folded forms and glosses that are `used` in the texts.
    """
    tags = {tag for entry in lexicon.entries for tag in entry.other_glosses}
    hits = {tag: sum((fold(e.form), e.other_glosses.get(tag)) in used for e in lexicon.entries) for tag in sorted(tags)}
    own = sum((fold(entry.form), entry.gloss) in used for entry in lexicon.entries)
    best = max(hits, key=hits.__getitem__, default="")
    if hits.get(best, 0) >= max(2 * own, _ENOUGH):
        return best
    return "" if own >= _ENOUGH or language_tags.agree(lexicon.gloss_language, wanted) else wanted


def entries_for(
    dictionary: Dictionary, gloss_language: str, sentences: Sequence[Sentence], options: ReadOptions
) -> list[Morpheme]:
    """With the glosses that these sentences use."""
    lexicon = dictionary.lexicon
    used = {(fold(m.form), m.gloss) for sentence in sentences for word in sentence.words for m in word.morphemes}
    if not (gloss_language := gloss_language_for(lexicon, gloss_language, used)):
        return lexicon.entries
    options = replace(options, gloss_language=gloss_language)
    for other in load_lexicons(dictionary.path, options):
        if other.language_name == lexicon.language_name:
            return other.entries
    raise _no_entries(dictionary.path, options)
