"""`convert`: files or whole folder trees, into any format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from igtassist import files
from igtassist.converters.document import ReadOptions
from igtassist.converters.losses import losses
from igtassist.converters.opening import format_of, read_document
from igtassist.converters.registry import FORMATS, WRITABLE
from igtassist.errors import FileError, IgtError, NoFilesError, NoTranscriptionError, Problem
from igtassist.igt.model import Text, words_of
from igtassist.igt.spelling import fold
from igtassist.models.conventions import Conventions
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, gloss_languages
from igtassist.project.corpus import Input, Paths
from igtassist.project.dictionaries import load_lexicon
from igtassist.project.outcome import Outcome
from igtassist.workflows import commit

_WORTH_WORKERS = 4 * 2**20  # bytes of input; below this, starting processes takes longer than the work


@dataclass
class Converted:
    path: Path
    output: Path
    lost: list[str]  # what the target format could not hold


@dataclass
class ConvertReport(Outcome):
    converted: list[Converted] = field(default_factory=list)


@dataclass(frozen=True)
class Conversion:
    to: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    overwrite: bool = False
    language: str = ""  # for texts that declare none
    lexicon: Paths = ()  # whose entries the morphemes should name


def write_texts(
    texts: Sequence[Text], path: Path, to: str, *, overwrite: bool = False, made_from: Path | None = None
) -> None:
    if to not in WRITABLE:
        raise IgtError(f"There is no format called {to!r}. Choose one of: {', '.join(WRITABLE)}.")
    rendered = commit.new_file(texts, FORMATS[to])
    contents = (
        {path / name: data for name, data in rendered.items()} if isinstance(rendered, dict) else {path: rendered}
    )
    if not overwrite and (taken := next((target for target in contents if target.exists()), None)):
        raise FileError(taken, "it exists already.", "Choose another name, or pass --overwrite.")
    files.write_together(contents, made_from=made_from)


def _convert(item: Input, output: Path, conversion: Conversion, entries: Conventions | None) -> ConvertReport:
    report, to = ConvertReport(), conversion.to
    with report.attempt(item.path, named=item.named):
        document = read_document(item.path, conversion.reading)
        if document.doubt:
            raise FileError(item.path, document.doubt)
        if not document.sentences:
            raise NoTranscriptionError
        for text in document.texts:
            text.language = text.language or conversion.language
            text.gloss_language = text.gloss_language or conversion.reading.gloss_language
        if entries:
            for word in words_of(document.texts):
                word.morphemes = list(map(entries.linked, word.morphemes))
        write_texts(document.texts, output, to, overwrite=conversion.overwrite, made_from=item.path)
        unread = [] if to == "flex-notes" else document.unread
        report.converted.append(Converted(item.path, output, losses(document.texts, to) + unread))
    return report


def _outputs(inputs: Sequence[Input], output: Path, suffix: str, *, several: bool) -> list[Path]:
    """A different place for each input, even on a disk that ignores letter case."""
    if (
        not several
        and inputs
        and inputs[0].named
        and not (output.is_dir() and suffix)
        and (output.suffix or output.exists() or not suffix)
    ):
        return [output]
    if inputs and output.is_file():
        raise FileError(output, "with several inputs, -o must name a folder.")

    def key(path: Path) -> str:
        return fold(str(path))

    usual = [item.relative.with_name(item.relative.stem + suffix) for item in inputs]
    shared = Counter(map(key, usual))
    found: dict[str, Path] = {}
    for item, path in zip(inputs, usual, strict=True):
        if shared[key(path)] > 1:
            path = item.relative.with_name(item.relative.name + suffix)
        names = (
            path.with_name(f"{path.name.removesuffix(suffix)}{f'-{n}' if n > 1 else ''}{suffix}") for n in count(1)
        )
        free = next(name for name in names if key(name) not in found)
        found[key(free)] = output / free
    return list(found.values())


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
            format_of(item.path)  # so that a recording beside a text does not compete for its name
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
    tasks = []
    for item, target in zip(
        inputs, _outputs(inputs, output, FORMATS[conversion.to].suffix, several=len(found) > 1), strict=True
    ):
        if target.resolve() in protected or (target.is_file() and target.samefile(item.path)):
            report.failed.append(
                Problem(item.path, f"its output would replace the input {target}.", "Choose another -o.")
            )
        else:
            tasks.append((item, target, conversion, entries))
    results: Iterable[ConvertReport] = (_convert(*task) for task in tasks)
    if len(tasks) > 1 and jobs != 1 and (jobs or sum(task[0].path.stat().st_size for task in tasks) > _WORTH_WORKERS):
        from joblib import Parallel, delayed

        results = Parallel(jobs or -1, return_as="generator")(delayed(_convert)(*task) for task in tasks)
    progress("Converting", 0, len(tasks))
    for done, result in enumerate(results, 1):
        progress("Converting", done, len(tasks))
        report.converted += result.converted
        report.skipped += result.skipped
        report.failed += result.failed
    return report
