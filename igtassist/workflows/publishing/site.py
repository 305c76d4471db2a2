"""A corpus as a website: the names of its pages, its recordings, and what an earlier site has left in its folder."""

import re
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import IO

from anyascii import anyascii

from igtassist import files
from igtassist.converters.printing.examples import Section
from igtassist.converters.printing.website import PAGES, SOUND, SiteText, Website
from igtassist.errors import FileError
from igtassist.igt.abbreviations import Explanations
from igtassist.igt.model import Text
from igtassist.messages import remedies
from igtassist.messages.numbers import count
from igtassist.messages.problems import Message
from igtassist.project.corpus import Source
from igtassist.workflows import copies, output_names
from igtassist.workflows.recordings import Recording, clip_of, recording, recording_of

_LONGEST_NAME = 60


def link_recordings(source: Source, texts: Sequence[Text]) -> int:
    """Give each of a file's sentences the path of its recording and its times in that, or else no link at all.

    Returns the number of texts that name a recording, of which none can be played.
    """
    find = cache(partial(recording, source.path))
    number = silent = 0
    for text in texts:
        sentences, is_linked = [], bool(text.media)
        for sentence in text.sentences:
            clip = clip_of(source.document, number)
            sound = recording_of(text, clip, find)
            if isinstance(sound, Recording):
                sentences.append(replace(sentence, media=str(sound.path), start=sound.start, end=sound.end))
            else:
                sentences.append(replace(sentence, media=""))
            is_linked = is_linked or bool(clip.link)
            number += 1
        text.sentences = sentences
        silent += is_linked and not any(sentence.media for sentence in sentences)
    return silent


def whole_recordings(chosen: Sequence[Text], everything: Sequence[Text]) -> tuple[list[str], list[str]]:
    """The recordings of which every sentence was chosen, and those that would let others be heard too."""

    def uses(texts: Sequence[Text]) -> Counter[str]:
        sentences = (sentence for text in texts for sentence in text.sentences)
        return Counter(own.media for own in sentences if own.media and any(word.is_word for word in own.words))

    wanted, there = uses(chosen), uses(everything)
    whole = [path for path in wanted if wanted[path] == there[path]]
    return whole, [path for path in wanted if wanted[path] != there[path]]


def _names(titles: Sequence[str]) -> list[str]:
    """Different names of plain letters, which every disk and web server keeps as they are."""
    slugs = (re.sub("[^a-z0-9]+", "-", anyascii(title).lower())[:_LONGEST_NAME].strip("-") for title in titles)
    return [path.name for path in output_names.for_texts([f"text-{slug}" for slug in slugs], Path(), "")]


def _copy(path: str, target: IO[bytes]) -> None:
    with files.explained(Path(path), "read"):
        source = Path(path).open("rb")  # noqa: SIM115 (a full disk is no fault of this file)
    with source:
        shutil.copyfileobj(source, target)


def site_files(
    folder: Path,
    title: str,
    sections: Sequence[tuple[Section, str]],
    recordings: Sequence[str],
    explanations: Explanations,
) -> dict[Path, files.Content]:
    """Each section comes with the name of its language. Recordings are named after their texts, and copied."""
    sections = [pair for pair in sections if pair[0].examples]
    wanted, titles = set(recordings), dict[str, str]()
    for section, _ in sections:
        for example in section.examples:
            if example.sentence.media in wanted:
                titles.setdefault(example.sentence.media, section.title)
    stems = zip(titles, _names(list(titles.values())), strict=True)
    sounds = {path: stem + Path(path).suffix.lower() for path, stem in stems}
    texts = []
    for (section, language), name in zip(sections, _names([own.title for own, _ in sections]), strict=True):
        for example in section.examples:
            example.sentence = replace(example.sentence, media=sounds.get(example.sentence.media, ""))
        texts.append(SiteText(section, name, language))
    pages = Website(title, texts, explanations).files()
    contents: dict[Path, files.Content] = {folder / name: data for name, data in pages.items()}
    return contents | {folder / SOUND / name: partial(_copy, path) for path, name in sounds.items()}


def left_over(folder: Path, contents: Mapping[Path, files.Content]) -> list[Path]:
    """An earlier site's pages and recordings that this one lacks. They would be published with it."""
    there = (path for name in (PAGES, SOUND) for path in sorted((folder / name).glob("[!.]*")) if path.is_file())
    found = [path for path in there if path not in contents]
    for path in found:
        if not copies.receipt(folder, path).exists():
            detail = "it is no part of this site, but would be published with it."
            raise FileError(path, detail, remedies.MOVE_OR_CHOOSE_OUTPUT)
    return found


def sound_notes(copied: int, partial: int, silent: int) -> list[Message]:
    notes = []
    if copied:
        detail = f"it holds {count(copied, 'whole recording')}, with any speech that was never transcribed."
        notes.append(Message(detail, remedies.LEAVE_SOUND_OUT))
    if partial:
        detail = f"it leaves out {count(partial, 'recording')} in which sentences are heard that were not chosen."
        notes.append(Message(detail))
    if silent:
        detail = f"it has no sound for {count(silent, 'text')} whose recording was not found, or cannot be played."
        notes.append(
            Message(detail, "Put a WAV, MP3 or MP4 file beside each text, under the name that the text gives.")
        )
    return notes
