"""Real speech: a word that is respelled, split or joined with the next, or a translation that is corrected."""

from collections.abc import Callable
from pathlib import Path

from igtassist.converters.document import Fillable
from igtassist.errors import FileError, IgtError
from igtassist.igt.model import Line
from igtassist.igt.rewording import Rewording
from igtassist.project import rewording
from igtassist.project.journal import Action, Command
from igtassist.project.project import Project
from igtassist.project.transaction import Draft
from igtassist.workflows import saving
from igtassist.workflows.targets import one_fillable


def of_words(document: Fillable, number: int, position: int, count: int, typed: str) -> Rewording:
    """What was typed in the place of `count` words. A space parts two words, unless a phrase is one word there."""
    sentence = document.sentences[number]
    old = sentence.words[position : position + count]
    if position < 0 or not 0 < count == len(old):
        raise IgtError("That sentence has no such word.")
    forms = document.spelled(typed, " ".join(word.form for word in old)).split()
    if not forms:
        raise IgtError("Type the word as it should be spelled.")
    if count == 1 and len(forms) == len(old[0].form.split()):
        forms = [" ".join(forms)]
    return Rewording.of_words(number, sentence, position, count, forms)


def of_translation(document: Fillable, number: int, typed: str, language: str | None = None) -> Rewording:
    """Without a language, it is the sentence's first translation."""
    sentence = document.sentences[number]
    if language is None:
        language = next(iter(sentence.translations), document.translation_language(number))
    return Rewording.of_translation(
        number, sentence, language, document.spelled(" ".join(typed.split()), "", Line.GLOSS)
    )


def drafted(document: Fillable, change: Rewording) -> Draft:
    """Raises an error if the file cannot hold it."""
    draft = rewording.draft(document, [change])
    if draft.refused:
        refusal = draft.refused[0]
        raise IgtError(f"“{refusal.edit.old.form or refusal.edit.new.form}” was not changed: {refusal.reason}")
    return draft


def reword_file(path: Path, project: Project, number: int, change_of: Callable[[Fillable, int], Rewording]) -> None:
    """`change_of` is one of the functions above, with what was typed."""
    source, document = one_fillable(path, project)
    if not 0 <= number < len(document.sentences):
        raise FileError(path, f"it has {len(document.sentences):,} sentences, which are counted from 0.")
    saving.save(source, drafted(document, change_of(document, number)), Command.start(Action.CORRECT))
