"""Texts with all that their file holds, and keeping their links right wherever they are written."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import unescape
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import replace as changed

from igtassist.converters.document import Document
from igtassist.converters.xml_text import escape
from igtassist.igt.model import Extra, Text

_ABSOLUTE = re.compile(r"[/\\]|(?!file:\.)[A-Za-z][\w+.-]*:")
# Where EAF, FLExText and Toolbox have their links.
_LINKS = re.compile(
    r"""(\s(?:(?:RELATIVE_)?(?:MEDIA|LINK)_URL|location)\s*=\s*(["']))(.*?)(?=\2)|(\\ELANMediaURL[ \t]+)([^\r\n]*)"""
)
_TAGS_WITH_LINKS = re.compile(r"<(?:MEDIA_DESCRIPTOR|LINKED_FILE_DESCRIPTOR|media)\s[^<>]*>|\\ELANMediaURL.*")


def whole_texts(document: Document, folder: Path, adjust: Callable[[Text], None] = lambda _: None) -> list[Text]:
    """`adjust` adds to each text what the file does not say."""
    document.attach_extras()
    originals, file = iter(document.originals()), digest_of(document.data)
    for text in document.texts:
        original = next(originals, None) or (text.original if is_as_read(text) else None)
        adjust(text)
        text.folder = str(folder.absolute())
        text.original = original and changed(original, file=original.file or file, seal=_seal(text))
    return document.texts


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _seal(text: Text) -> str:
    bare = replace(text, original=None, folder="")
    return hashlib.sha256(msgspec.json.encode(bare)).hexdigest()[:16]


def is_as_read(text: Text) -> bool:
    return text.original is not None and text.original.seal == _seal(text)


def joined_originals(texts: Sequence[Text], name: str) -> bytes | None:
    """The texts of `moved` as their file had them, if that was one file in this format."""
    originals = [text.original for text in texts if text.original and text.original.format == name]
    is_joinable = len(texts) == 1 or name != "eaf"  # which has one text
    if len(originals) != len(texts) or len({each.file for each in originals}) != 1 or not is_joinable:
        return None
    return (originals[0].head + "".join(each.body for each in originals) + originals[0].tail).encode()


def relinker(old: str | Path, new: Path) -> Callable[[str], str]:
    """What makes a link that is relative to one folder lead to the same place from another."""
    old, new = os.path.realpath(old), Path(os.path.realpath(new))

    def relinked(link: str) -> str:
        if old == str(new) or not link.strip() or _ABSOLUTE.match(link):
            return link
        target = os.path.normpath(Path(old, unquote(link.removeprefix("file:")).replace("\\", "/")))
        try:
            way = Path(os.path.relpath(target, new)).as_posix()
        except ValueError:  # it is on another drive
            return Path(target).as_uri()
        way = quote(way) if unquote(link) != link else way
        return way if way.startswith("..") else "./" + way

    return relinked


def with_links(source: str, relinked: Callable[[str], str]) -> str:
    def link(match: re.Match[str]) -> str:
        if match[4]:
            return match[4] + relinked(match[5])
        new = relinked(old := unescape(match[3]))
        return match[0] if new == old else match[1] + escape(new).replace('"', "&quot;").replace("'", "&apos;")

    return _TAGS_WITH_LINKS.sub(lambda tag: _LINKS.sub(link, tag[0]), source)


def moved(text: Text, folder: Path) -> Text:
    """The text as it is to be written into a folder. Once it has been changed, it is without its original."""
    relinked = relinker(text.folder or folder, folder)
    new = replace(
        text,
        sentences=[replace(s, media=relinked(s.media)) if s.media else s for s in text.sentences],
        media=list(map(relinked, text.media)),
        nearby_media={relinked(url): relinked(link) for url, link in text.nearby_media.items()},
        media_offsets={relinked(url): offset for url, offset in text.media_offsets.items()},
        original=None,
        folder=str(folder),
    )
    if text.original and is_as_read(text):
        seal = _seal(new) if text.media else text.original.seal
        new.original = changed(text.original, body=with_links(text.original.body, relinked), seal=seal)
    return new


def with_plain_links(text: Text) -> Text:
    """For formats with one link to a recording and no offset: a link that works, and the recording's own times."""

    def working(url: str) -> str:
        nearby = text.nearby_media.get(url, "")
        # The folder may not exist yet, so `..` is taken out first.
        return nearby if nearby and os.path.isfile(os.path.normpath(Path(text.folder, unquote(nearby)))) else url  # noqa: PTH113

    offset = text.media_offsets.get(next(iter(text.media), ""), 0)

    def later(time: int | None) -> int | None:
        return None if time is None else max(time + offset, 0)

    def extras(own: tuple[Extra, ...]) -> tuple[Extra, ...]:
        return tuple(changed(extra, start=later(extra.start), end=later(extra.end)) for extra in own)

    plain = replace(text, media=list(map(working, text.media)))
    # The other link of each pair stays in the text, so that it is reported as lost.
    plain.nearby_media = {working(url): link if working(url) == url else url for url, link in text.nearby_media.items()}
    if offset:
        plain.extras = extras(text.extras)
        plain.media_offsets = {url: its - offset for url, its in text.media_offsets.items() if its != offset}
        plain.sentences = [
            replace(s, start=later(s.start), end=later(s.end), extras=extras(s.extras), words=list(s.words))
            for s in text.sentences
        ]
        for sentence in plain.sentences:
            for index, word in enumerate(sentence.words):
                morphemes = [replace(morpheme, extras=extras(morpheme.extras)) for morpheme in word.morphemes]
                sentence.words[index] = replace(word, morphemes=morphemes, extras=extras(word.extras))
    return plain
