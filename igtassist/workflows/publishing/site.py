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
from igtassist.converters.printing.website import PAGES, SOUND, WORD_LIST, SiteText, Website
from igtassist.errors import FileError
from igtassist.igt.abbreviations import Explanations
from igtassist.igt.model import Text
from igtassist.messages import remedies
from igtassist.messages.numbers import count
from igtassist.messages.problems import Message
from igtassist.project.corpus import Source
from igtassist.workflows import copies, output_names
from igtassist.workflows.publishing.passages import Passage
from igtassist.workflows.recordings import Recording, clip_of, recording, recording_of

_PREFIX = "text-"  # of the names of texts' pages and recordings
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


def sorted_recordings(chosen: Sequence[Passage], everything: Sequence[Passage]) -> tuple[list[str], list[str]]:
    """The recordings that may be copied, and those in which a sentence that was not chosen could be heard."""
    kept = {passage.title: _uses(passage.text) for passage in chosen}
    barred: set[str] = set()
    for passage in everything:
        uses = _uses(passage.text)
        left_out = uses - kept.get(passage.title, Counter())
        # A sentence with no times may be anywhere in its text's recordings.
        barred.update(uses if "" in left_out else left_out)
    wanted = dict.fromkeys(path for uses in kept.values() for path in uses if path)
    return [path for path in wanted if path not in barred], [path for path in wanted if path in barred]


def _uses(text: Text) -> Counter[str]:
    """How many of its spoken sentences each recording has. Those that have none count under ""."""
    return Counter(sentence.media for sentence in text.sentences if any(word.is_word for word in sentence.words))


def recordings_of(passages: Sequence[Passage]) -> set[Path]:
    return {Path(sentence.media) for passage in passages for sentence in passage.text.sentences if sentence.media}


def _names(titles: Sequence[str]) -> list[str]:
    """Different names of plain letters, which every disk and web server keeps as they are."""
    slugs = (re.sub("[^a-z0-9]+", "-", anyascii(title).lower())[:_LONGEST_NAME].strip("-") for title in titles)
    return [path.name for path in output_names.for_texts([_PREFIX + slug for slug in slugs], Path(), "")]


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
    for (section, language), name in zip(sections, _names([section.title for section, _ in sections]), strict=True):
        for example in section.examples:
            example.sentence = replace(example.sentence, media=sounds.get(example.sentence.media, ""))
        texts.append(SiteText(section, name, language))
    pages = Website(title, texts, explanations).files()
    contents: dict[Path, files.Content] = {folder / name: data for name, data in pages.items()}
    return contents | {folder / SOUND / name: partial(_copy, path) for path, name in sounds.items()}


def left_over(folder: Path, contents: Mapping[Path, files.Content]) -> list[Path]:
    """An earlier site's pages and recordings that this one lacks. They would be published with it."""
    patterns = (f"{PAGES}/{_PREFIX}*", f"{PAGES}/{WORD_LIST}*", f"{SOUND}/{_PREFIX}*")
    found = [path for pattern in patterns for path in sorted(folder.glob(pattern)) if path not in contents]
    for path in found:
        if not copies.receipt(folder, path).exists():
            detail = "it is no part of this site, but would be published with it."
            raise FileError(path, detail, remedies.MOVE_OR_CHOOSE_OUTPUT)
    return found


def sound_notes(copied: int, withheld: int, silent: int) -> list[Message]:
    notes = []
    if copied:
        detail = f"it holds {count(copied, 'whole recording')}, with any speech that was never transcribed."
        notes.append(Message(detail, remedies.LEAVE_SOUND_OUT))
    if withheld:
        detail = f"it leaves out {count(withheld, 'recording')} in which sentences are heard that were not chosen."
        notes.append(Message(detail))
    if silent:
        detail = f"it has no sound for {count(silent, 'text')} whose recording was not found, or cannot be played."
        notes.append(
            Message(detail, "Put a WAV, MP3 or MP4 file beside each text, under the name that the text gives.")
        )
    return notes
