"""Texts as a new file in any format, and what that file has lost of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters import whole
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.flex.project.document import ProjectDocument
from igtassist.converters.losses import SUGGESTIONS, Loss, Values, losses, values_of
from igtassist.converters.registry import FORMATS, WRITABLE, Format
from igtassist.converters.tables.cldf import EXAMPLES
from igtassist.errors import FileError, FormatError, IgtError
from igtassist.igt.model import Text
from igtassist.workflows import commit


@dataclass
class NewFile:
    """Nothing has been written yet."""

    path: Path
    target: Format
    texts: Sequence[Text]  # with their links as they are to be
    contents: dict[Path, bytes]  # one file, or those of a folder
    is_whole: bool = False  # it holds all that there was to write, which needs no check

    @classmethod
    @paused_collector()
    def of(cls, texts: Sequence[Text], path: Path, to: str) -> "NewFile":
        if to not in WRITABLE:
            raise IgtError(f"There is no format called {to!r}. Choose one of: {', '.join(WRITABLE)}.")
        target = FORMATS[to]
        texts = [whole.moved(text, path.absolute().parent) for text in texts]
        if same := whole.joined_originals(texts, to):
            return cls(path, target, texts, {path: same}, is_whole=True)
        texts = texts if target.offsets else list(map(whole.with_plain_links, texts))
        data = commit.new_file(texts, target)
        contents = {path / name: part for name, part in data.items()} if isinstance(data, dict) else {path: data}
        return cls(path, target, texts, contents, is_whole=to == "json")

    @paused_collector()
    def losses(self, source: Document, first: int = 0) -> list[Loss]:
        """`first` is the number of its first sentence in the source."""
        if self.is_whole:
            return []
        read = values_of(self.texts, lambda number, line: source.name_of(first + number, line))
        data = self.contents.get(self.path) or self.contents.get(self.path / EXAMPLES, b"")
        if self.target.name == "flex-notes":  # which is meant to hold nothing else
            read = Values({key: number for key, number in read.items() if key[0] == SUGGESTIONS})
        if self.target.shown:
            return losses(read, Values(), self.target.shown_by(data))
        found = losses(read, self._held(data))
        if self.target.name == "flex-import" and isinstance(source, ProjectDocument):
            kinds = source.unimportable().items()
            found += [Loss(f"links to {kind}, which only `suggest` on a backup keeps", "", n) for kind, n in kinds]
        return found

    def _held(self, data: bytes) -> Values:
        reader = FORMATS["csv"].reader if self.target.streamed else self.target.reader
        try:
            document: Document = reader(data, ReadOptions())
        except FormatError:
            return Values()
        document.attach_extras()
        return values_of(document.texts)

    def save(self, *, overwrite: bool, made_from: Path | None = None) -> None:
        if not overwrite and (taken := next((path for path in self.contents if path.exists()), None)):
            raise FileError(taken, "it exists already.", "Choose another name, or pass --overwrite.")
        files.write_together(self.contents, made_from=made_from)
