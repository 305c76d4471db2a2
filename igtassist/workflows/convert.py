"""`convert`: files or whole folder trees, into any format."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, count
from pathlib import Path

from igtassist import files
from igtassist.converters import whole
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.eaf.extras import source_of
from igtassist.converters.losses import Loss
from igtassist.converters.opening import file_bytes, format_of, read_document
from igtassist.converters.registry import FORMATS
from igtassist.errors import DictionaryError, FileError, FormatError, NoFilesError, NoTranscriptionError
from igtassist.igt.model import Text, words_of
from igtassist.igt.spelling import fold
from igtassist.models.conventions import Conventions
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, gloss_languages
from igtassist.project.corpus import Input, Paths, Source
from igtassist.project.dictionaries import load_lexicon
from igtassist.project.journal import Journal
from igtassist.project.outcome import Outcome
from igtassist.workflows import copies, updating
from igtassist.workflows.new_files import NewFile

_WORTH_WORKERS = 4 * 2**20  # bytes that have to be understood; below this, starting processes takes longer
_NO_FILE_NAME = re.compile(r'(?i)[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))')


@dataclass
class Converted:
    path: Path
    output: Path
    losses: list[Loss]  # what the target format could not hold

    @property
    def lost(self) -> list[str]:
        return list(map(str, self.losses))


@dataclass
class ConvertReport(Outcome):
    converted: list[Converted] = field(default_factory=list)
    unchanged: list[Converted] = field(default_factory=list)  # since they were last converted


@dataclass(frozen=True)
class Conversion:
    to: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    overwrite: bool = False
    language: str = ""  # for texts that declare none
    lexicon: Paths = ()  # whose entries the morphemes should name
    split: bool = False
    strict: bool = False
    update: bool = False
    folder: Path | None = None  # set if there is one input, and this is the folder for its output


def _texts(document: Document, item: Input, conversion: Conversion, entries: Conventions | None) -> list[Text]:
    """A file that is not understood can still be kept whole."""
    target = FORMATS[conversion.to]
    is_kept_whole = (target.holds_all or target.name == document.format) and bool(document.texts)
    if document.doubt and not is_kept_whole:
        raise FileError(item.path, document.doubt)
    if not document.sentences and not is_kept_whole:
        raise NoTranscriptionError
    is_linked = False

    def adjust(text: Text) -> None:
        nonlocal is_linked
        text.language = text.language or conversion.language
        text.gloss_language = text.gloss_language or conversion.reading.gloss_language
        for word in words_of([text]) if entries else ():
            linked = list(map(entries.linked, word.morphemes)) if entries else []
            is_linked, word.morphemes = is_linked or linked != word.morphemes, linked

    texts = whole.whole_texts(document, item.path.parent, adjust)
    # FLEx needs those links, so FLExText is written anew with them.
    return [replace(text, original=None) for text in texts] if is_linked and target.names_entries else texts


def _split_names(texts: Sequence[Text], folder: Path, suffix: str) -> list[Path]:
    titles = (_NO_FILE_NAME.sub("_", text.title[:80]) or f"text {n}" for n, text in enumerate(texts, 1))
    return _distinct((folder / (title + suffix) for title in titles), suffix)


def _is_copy(item: Input, conversion: Conversion) -> bool:
    target = FORMATS[conversion.to]
    return target.copied and target is format_of(item.path)


def _new_files(
    item: Input, output: Path, conversion: Conversion, entries: Conventions | None, outcome: Outcome
) -> list[tuple[NewFile, list[Loss]]]:
    to, suffix = conversion.to, FORMATS[conversion.to].suffix

    def read() -> Document:
        source = Source(item, read_document(item.path, conversion.reading, named=item.named))
        source.follow_journal(outcome)
        return source.document

    if _is_copy(item, conversion):
        content = read().data if Journal(item.path).open_changes() else file_bytes(item.path)
        data = whole.with_links(source_of(content), whole.relinker(item.path.parent, output.parent))
        return [(NewFile(output, FORMATS[to], [], {output: data.encode()}), [])]
    document = read()
    texts = _texts(document, item, conversion, entries)
    if not conversion.split or len(texts) == 1:
        return [(new := NewFile.of(texts, output, to), new.losses(document))]
    # The texts of a single file need no folder of their own within the output folder.
    is_alone = item.named and output.parent == conversion.folder
    paths = _split_names(
        texts, output.parent if is_alone else output.with_name(output.name.removesuffix(suffix)), suffix
    )
    firsts = accumulate((len(text.sentences) for text in texts), initial=0)
    made = (NewFile.of([text], path, to) for text, path in zip(texts, paths, strict=True))
    return [(new, new.losses(document, first)) for new, first in zip(made, firsts, strict=False)]


def _check_free(path: Path, data: bytes, source: Path, conversion: Conversion, inputs: set[Path]) -> None:
    if path.resolve() in inputs or (path.is_file() and path.samefile(source)):
        raise FileError(source, f"its output would replace the input {path}.", "Choose another -o.")
    if conversion.overwrite or not path.exists():
        return
    if not conversion.update:
        raise FileError(path, "it exists already.", "Choose another name, or pass --update or --overwrite.")
    if not copies.receipt(source, path).exists() and path.read_bytes() != data:
        raise copies.occupied(path)


def _convert(
    item: Input, output: Path, conversion: Conversion, entries: Conventions | None, inputs: set[Path]
) -> ConvertReport:
    report = ConvertReport()
    with report.attempt(item.path, named=item.named):
        settings = replace(conversion, overwrite=False, strict=False, update=False)
        lexicons = list(map(files.stamp, corpus.as_paths(conversion.lexicon)))
        decided = [(change.number, len(change.edits)) for change in Journal(item.path).open_changes()]
        note = updating.note_for(item.path, output, settings, lexicons, decided)
        earlier = updating.made_before(note) if conversion.update else []
        made = [] if earlier else _new_files(item, output, conversion, entries, report)
        outputs = earlier or [(str(new.path.absolute()), losses) for new, losses in made]
        if conversion.strict and (lost := [str(loss) for _, losses in outputs for loss in losses]):
            remedy = "Leave --strict out, or convert to json, which keeps everything."
            raise FormatError(
                f"as {conversion.to} it would lose {'; '.join(lost[:12])}{'; …' * (len(lost) > 12)}.", remedy
            )
        contents = {path: data for new, _ in made for path, data in new.contents.items()}
        for path, data in contents.items():
            _check_free(path, data, item.path, conversion, inputs)
        files.write_together(contents, made_from=item.path)
        for path in contents:
            copies.give_receipt(item.path, path)
        updating.remember(note, outputs)
        report.unchanged += [Converted(item.path, Path(name), losses) for name, losses in earlier]
        report.converted += [Converted(item.path, new.path, losses) for new, losses in made]
    return report


def _distinct(paths: Iterable[Path], suffix: str) -> list[Path]:
    """Numbered where they would be one file, even on a disk that ignores letter case."""
    found: dict[str, Path] = {}
    numbers: dict[str, count[int]] = {}
    for path in paths:
        own, stem = numbers.setdefault(fold(str(path)), count(1)), path.name.removesuffix(suffix)
        names = (path.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in own)
        free = next(name for name in names if fold(str(name)) not in found)
        found[fold(str(free))] = free
    return list(found.values())


def _outputs(inputs: Sequence[Input], output: Path, suffix: str, *, several: bool) -> list[Path]:
    """A different place for each input."""
    is_one = not several and inputs and inputs[0].named
    if is_one and not (output.is_dir() and suffix) and (output.suffix or output.exists() or not suffix):
        return [output]
    if inputs and output.is_file():
        raise FileError(output, "with several inputs, -o must name a folder.")
    usual = [item.relative.with_name(item.relative.stem + suffix) for item in inputs]
    shared = Counter(fold(str(path)) for path in usual)
    names = (
        item.relative.with_name(item.relative.name + suffix) if shared[fold(str(path))] > 1 else path
        for item, path in zip(inputs, usual, strict=True)
    )
    return _distinct((output / name for name in names), suffix)


def convert_files(
    paths: Paths,
    output: Path,
    conversion: Conversion,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ConvertReport:
    report = ConvertReport()
    inputs = []
    found = corpus.find(paths, report, outside=output)
    for item in found:
        with report.attempt(item.path, named=item.named):
            # A recording or a dictionary beside a text must not compete for its name.
            if not format_of(item.path, named=item.named).read:
                raise DictionaryError
            inputs.append(item)
    if not inputs and not report.failed:
        raise NoFilesError
    if len(inputs) == 1 and (conversion.reading.tiers or conversion.reading.gloss_language):
        documents = [source.document for source in corpus.load(inputs, conversion.reading, Outcome())]
        corpus.check_tiers(documents, conversion.reading)
        gloss_languages.check_wanted(documents, conversion.reading.gloss_language)
    protected = {item.path.resolve() for item in found}
    entries = Conventions() if conversion.lexicon else None
    for path in corpus.as_paths(conversion.lexicon):
        assert entries
        entries.add_entries(load_lexicon(path, conversion.reading).entries)
        protected.add(path.resolve())
    outputs = _outputs(inputs, output, FORMATS[conversion.to].suffix, several=len(found) > 1)
    conversion = replace(conversion, folder=output if len(found) == 1 else None)
    # Only inputs in the output's folder can be in its way, and the workers get a copy of these for each task.
    root = output.resolve() if output.is_dir() else output.resolve().parent
    protected = {path for path in protected if path.is_relative_to(root)}
    tasks = [(item, path, conversion, entries, protected) for item, path in zip(inputs, outputs, strict=True)]
    results: Iterable[ConvertReport] = (_convert(*task) for task in tasks)
    work = sum(item.path.stat().st_size // (20 if _is_copy(item, conversion) else 1) for item in inputs)
    if len(tasks) > 1 and jobs != 1 and (jobs or work > _WORTH_WORKERS):
        from joblib import Parallel, delayed

        results = Parallel(jobs or -1, return_as="generator")(delayed(_convert)(*task) for task in tasks)
    progress("Converting", 0, len(tasks))
    for done, result in enumerate(results, 1):
        progress("Converting", done, len(tasks))
        report.converted += result.converted
        report.unchanged += result.unchanged
        report.skipped += result.skipped
        report.notes += result.notes
        report.failed += result.failed
    return report
