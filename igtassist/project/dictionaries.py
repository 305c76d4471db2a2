"""Dictionaries: those that the user names, and those that lie among the texts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.entries import entry_morpheme
from igtassist.converters.opening import format_of, read_document, read_lexicon
from igtassist.errors import DictionaryError, FileError, FormatError, Problem
from igtassist.igt import language_tags
from igtassist.igt.model import Lexicon, Morpheme, Sentence
from igtassist.igt.spelling import fold, plain
from igtassist.project.corpus import Input
from igtassist.project.languages import Language, Spelling, best_match
from igtassist.project.outcome import Outcome

_ENOUGH = 3  # entries that must bear a change out


@dataclass
class Dictionary:
    path: Path
    lexicon: Lexicon
    language: Language


def load_lexicon(path: Path, options: ReadOptions) -> Lexicon:
    try:
        with files.explained(path, "read"):
            lexicon = read_lexicon(path, options)
    except FormatError as error:
        raise FileError.of(error.at(path)) from error
    if not lexicon.entries:
        language = f" in the language {options.gloss_language!r}" if options.gloss_language else ""
        raise FileError(path, f"it has no entries with a gloss{language}.")
    return lexicon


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


def named(path: Path, languages: Sequence[Language], options: ReadOptions, outcome: Outcome) -> Dictionary:
    lexicon = load_lexicon(path, options)
    possible = [language for language in languages if language.declared_as(lexicon.language) is not False]
    if not possible:
        raise FileError(path, f"this lexicon is for the language {lexicon.language!r}, and none of the texts is.")
    if _is_reversed(lexicon, possible):
        lexicon = replace(
            lexicon, entries=[entry_morpheme(e.typed_gloss or e.gloss, "", e.marked) for e in lexicon.entries]
        )
        outcome.notes.append(Problem(path, "its glosses stand before its forms, so it was read the other way round."))
    spelling = Spelling(entry.form for entry in lexicon.entries)
    # A short word list says little about its spelling, but the user has named it for these files.
    best = best_match(languages, lexicon.language, spelling)
    return Dictionary(path, lexicon, best or max(possible, key=lambda language: language.spelling.likeness(spelling)))


def found(
    languages: Sequence[Language], options: ReadOptions, outcome: Outcome, besides: Iterable[Path]
) -> list[Dictionary]:
    """Those among the inputs that are in one of the texts' languages. They are then no longer skipped."""
    dictionaries, taken = [], {path.resolve() for path in besides}
    for notes in (outcome.skipped, outcome.failed):
        for note in [note for note in notes if note.kind == DictionaryError.kind]:
            notes.remove(note)
            if note.path.resolve() in taken:
                continue
            trial = Outcome()
            try:
                dictionary = named(note.path, languages, options, trial)
            except FileError as error:
                notes.append(error.problem)
                continue
            if _is_in(dictionary.lexicon, dictionary.language) or notes is outcome.failed:
                dictionaries.append(dictionary)
                outcome.notes += trial.notes
            else:
                notes.append(
                    Problem(
                        note.path, "it does not look like a dictionary of the texts' language.", note.remedy, "language"
                    )
                )
    return dictionaries


def _hits(strings: Iterable[str], language: Language) -> int:
    """How many of them are a morph of the language, or begin one of its words. Short ones would by chance."""
    starts = {word[:size] for word in language.spelling.words for size in range(4, 9)} | language.spelling.words.keys()
    words = (word for voice in language.voices for sentence in voice.sentences for word in sentence.words)
    starts |= {plain(form)[:8] for form in {morpheme.form for word in words for morpheme in word.morphemes}}
    return sum(string[:8] in starts for string in set(map(plain, strings)) if len(string) > 2)


def _is_reversed(lexicon: Lexicon, languages: Sequence[Language]) -> bool:
    def hits(strings: list[str]) -> int:
        return max(_hits(strings, language) for language in languages)

    forms, glosses = [entry.form for entry in lexicon.entries], [entry.gloss for entry in lexicon.entries]
    return not lexicon.language and hits(glosses) > 3 * hits(forms)


def _is_in(lexicon: Lexicon, language: Language) -> bool:
    forms = {entry.form for entry in lexicon.entries}
    is_much_alike = _hits(forms, language) >= max(0.1 * min(len(forms), len(language.spelling.words)), 1)
    return bool(language.declared_as(lexicon.language)) or is_much_alike


def entries_for(
    dictionary: Dictionary, gloss_language: str, sentences: Sequence[Sentence], options: ReadOptions
) -> list[Morpheme]:
    """With the glosses that these sentences use. A marker's name says less about that than they do."""
    lexicon = dictionary.lexicon
    used = {(fold(m.form), m.gloss) for sentence in sentences for word in sentence.words for m in word.morphemes}
    tags = {tag for entry in lexicon.entries for tag in entry.other_glosses}
    hits = {tag: sum((fold(e.form), e.other_glosses.get(tag)) in used for e in lexicon.entries) for tag in sorted(tags)}
    own = sum((fold(entry.form), entry.gloss) in used for entry in lexicon.entries)
    best = max(hits, key=hits.__getitem__, default="")
    if hits.get(best, 0) >= max(2 * own, _ENOUGH):
        gloss_language = best
    elif own >= _ENOUGH or language_tags.agree(lexicon.gloss_language, gloss_language):
        return lexicon.entries
    return load_lexicon(dictionary.path, replace(options, gloss_language=gloss_language)).entries
