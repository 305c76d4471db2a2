"""Texts as a new file in any format, and what that file has lost of them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters import whole
from igtassist.converters.document import Document, Fillable, ReadOptions
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.losses import SUGGESTIONS, Loss, Values, for_readers, losses, values_of
from igtassist.converters.printing.examples import section_of
from igtassist.converters.printing.publication import Publication
from igtassist.converters.registry import FORMATS, Format, writable
from igtassist.converters.tables.cldf import read_unsaved
from igtassist.errors import FileError, FormatError
from igtassist.igt import edits, slots
from igtassist.igt.labels import labels_of
from igtassist.igt.model import Analysis, Place, Sentence, Status, Text, Word, sentences_of
from igtassist.messages import remedies
from igtassist.project import explanations, transaction


def _written(texts: Sequence[Text], target: Format) -> bytes | dict[str, bytes]:
    """Texts in a format. Where that can be filled, suggestions go in as they always do: flagged, and on record."""
    sentences = list(sentences_of(texts))
    pending = {Place(n, i): w for n, s in enumerate(sentences) for i, w in enumerate(s.words) if w.suggested}
    # A suggestion that cannot go on record is left in the texts, and so is flagged as a guess.
    for _ in range(2 if pending and target.patch else 0):
        with suppress(FormatError):
            data = target.written(_without(texts, pending.values()))
            document: Fillable = target.reader(data, ReadOptions(gloss_language=texts[0].gloss_language))
            if [len(s.words) for s in document.sentences] != [len(s.words) for s in sentences]:
                break
            fitted = {p: document.fit(p, document.word(p), _suggestion(word), None) for p, word in pending.items()}
            made = [edits.suggestion(p, document.word(p), analysis) for p, analysis in fitted.items() if analysis]
            draft = transaction.draft(document, [edit for edit in made if edit.new.suggested])
            if len(draft.edits) == len(pending):
                return draft.new.data
            pending = {edit.place: pending[edit.place] for edit in draft.edits}
    return target.written(texts)


def _without(texts: Sequence[Text], suggested: Iterable[Word]) -> list[Text]:
    chosen = set(map(id, suggested))

    def cleared(sentence: Sentence) -> Sentence:
        words = [w.keeping(Status.HUMAN, Status.GUESS) if id(w) in chosen else w for w in sentence.words]
        return replace(sentence, words=words)

    return [replace(text, sentences=list(map(cleared, text.sentences))) for text in texts]


def _suggestion(word: Word) -> Analysis:
    by_morpheme = any(slot.is_of_morphemes for slot in slots.with_status(word, Status.SUGGESTED))
    analysis = Analysis(confidence=word.confidence or 0.0).with_lines_of(word)
    return replace(analysis, morphemes=word.morphemes if by_morpheme else [])


@dataclass
class NewFile:
    """Nothing has been written yet."""

    path: Path
    target: Format
    texts: Sequence[Text]  # with their links as they are to be
    contents: dict[Path, bytes]  # one file, or those of a folder
    is_whole: bool = False  # it holds all that there was to write, which needs no check
    publication: Publication | None = None  # what it shows, if it is for readers

    @classmethod
    @paused_collector()
    def of(cls, texts: Sequence[Text], path: Path, to: str, *, source: Path | None = None) -> "NewFile":
        """A printed file takes the explanations of labels from the settings of its `source`, or the texts' folders."""
        target = writable(to)
        if target.printed:
            texts, labels = list(map(whole.with_plain_links, texts)), labels_of(list(sentences_of(texts)))
            owners = [source] if source else list(dict.fromkeys(Path(text.folder) for text in texts if text.folder))
            explained = explanations.of_files(owners)
            publication = Publication([section_of(text, labels, explained) for text in texts], explained)
            return cls.printed(texts, publication, path, to)
        if not target.holds_all:  # an original is then of use only in its own format, and moving it takes long
            texts = [
                text if text.original and text.original.format == to else replace(text, original=None) for text in texts
            ]
        texts = [whole.moved(text, path.absolute().parent) for text in texts]
        if same := whole.joined_originals(texts, to):
            return cls(path, target, texts, {path: same}, is_whole=True)
        texts = texts if target.offsets else list(map(whole.with_plain_links, texts))
        data = _written(texts, target)
        contents = {path / name: part for name, part in data.items()} if isinstance(data, dict) else {path: data}
        return cls(path, target, texts, contents, is_whole=target.holds_all)

    @classmethod
    def printed(cls, texts: Sequence[Text], publication: Publication, path: Path, to: str) -> "NewFile":
        data = FORMATS[to].written(publication)
        assert isinstance(data, bytes)
        return cls(path, FORMATS[to], texts, {path: data}, publication=publication)

    @paused_collector()
    def losses(self, source: Document | None = None, first: int = 0) -> list[Loss]:
        """The `source` names the tiers. `first` is the number of this file's first sentence in it."""
        if self.is_whole:
            return []
        read = values_of(self.texts, lambda number, line: source.name_of(first + number, line) if source else "")
        if self.publication:
            return losses(for_readers(read, self.texts), Values(), self.publication.shown)
        data = self.contents.get(self.path, b"")
        if self.target.holds_only_suggestions:
            read = Values({key: number for key, number in read.items() if key[0] == SUGGESTIONS})
        if self.target.shown:
            return losses(read, Values(), self.target.shown_by(data))
        found = losses(read, self._held(data))
        if self.target.imported and isinstance(source, ProjectDocument):
            kinds = source.unimportable().items()
            found += [Loss(f"links to {kind}, which only a backup with guesses keeps", "", n) for kind, n in kinds]
        return found

    def _held(self, data: bytes) -> Values:
        try:
            if self.target.streamed:
                document = read_unsaved({path.name: content for path, content in self.contents.items()})
            else:
                document = self.target.reader(data, ReadOptions())
        except FormatError:
            return Values()
        document.attach_extras()
        return values_of(document.texts)

    def save(self, *, overwrite: bool, made_from: Path | None = None) -> None:
        if not overwrite and (taken := next((path for path in self.contents if path.exists()), None)):
            raise FileError(taken, "it exists already.", remedies.CHOOSE_NAME_OR_OVERWRITE)
        files.write_together(self.contents, made_from=made_from)
