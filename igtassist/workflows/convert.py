"""`convert`: files or whole folder trees, into any format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from pathlib import Path

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters import whole
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.eaf.extras import source_of
from igtassist.converters.encoding import file_bytes
from igtassist.converters.losses import Loss
from igtassist.converters.opening import format_of, read_document
from igtassist.converters.registry import FORMATS
from igtassist.converters.tables.cldf_dataset import dataset_files
from igtassist.errors import DictionaryError, FileError, NoFilesError, NoTranscriptionError
from igtassist.igt.model import Text, words_of
from igtassist.models.conventions import Conventions
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus, explanations, gloss_languages
from igtassist.project.corpus import Input, Source
from igtassist.project.dictionaries import load_lexicon
from igtassist.project.journal import Journal
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows import copies, output_names, updating
from igtassist.workflows.conversion import Conversion, Converted, ConvertReport, check_free, check_losses
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.output_names import Destination
from igtassist.workflows.publishing.passages import passages_of
from igtassist.workflows.publishing.publish import Publisher

_WORTH_WORKERS = 4 * 2**20  # bytes that have to be understood; below this, starting processes takes longer


@dataclass(frozen=True)
class _Task:
    """All that is needed to convert one file, perhaps in another process."""

    item: Input
    destination: Destination
    conversion: Conversion
    reading: ReadOptions
    language: str  # for texts that declare none
    lexicon: Sequence[Path]
    entries: Conventions | None  # of those dictionaries, which the morphemes should name
    inputs: set[Path]  # that no output may replace


def _texts(document: Document, task: _Task) -> list[Text]:
    """A file that is not understood can still be kept whole."""
    item, entries, target = task.item, task.entries, FORMATS[task.conversion.to]
    is_kept_whole = (target.holds_all or target.name == document.format) and bool(document.texts)
    if document.doubt and not is_kept_whole:
        raise FileError.of(document.doubt.at(item.path))
    if not document.sentences and not is_kept_whole:
        raise NoTranscriptionError
    is_linked = False

    def adjust(text: Text) -> None:
        nonlocal is_linked
        text.language = text.language or task.language
        text.gloss_language = text.gloss_language or task.reading.gloss_language
        for word in words_of([text]) if entries else ():
            linked = list(map(entries.linked, word.morphemes)) if entries else []
            is_linked, word.morphemes = is_linked or linked != word.morphemes, linked

    texts = whole.whole_texts(document, item.path.parent, adjust)
    # FLEx needs those links, so FLExText is written anew with them.
    return [replace(text, original=None) for text in texts] if is_linked and target.names_entries else texts


def _is_copy(item: Input, conversion: Conversion) -> bool:
    target = FORMATS[conversion.to]
    return target.copied and target is format_of(item.path)


def _new_files(task: _Task, outcome: Outcome) -> list[tuple[NewFile, list[Loss]]]:
    item, destination, conversion = task.item, task.destination, task.conversion
    to = conversion.to
    output = destination.whole

    def read() -> Source:
        source = Source(item, read_document(item.path, task.reading, named=item.named))
        source.follow_journal(outcome)
        return source

    if _is_copy(item, conversion):
        content = read().document.data if Journal(item.path).open_changes() else file_bytes(item.path)
        data = whole.with_links(source_of(content), whole.relinker(item.path.parent, output.parent))
        return [(NewFile(output, FORMATS[to], [], {output: data.encode()}), [])]
    source = read()
    document = source.document
    texts = _texts(document, task)
    titles = [text.title for text in texts]
    if FORMATS[to].printed:
        texts = [replace(passage.text, title=passage.title) for passage in passages_of({source: texts})]
    if not conversion.split or len(texts) == 1:
        return [(new := NewFile.of(texts, output, to, source=item.path), new.losses(document))]
    paths = output_names.for_texts(titles, destination.folder, FORMATS[to].suffix)
    firsts = accumulate((len(text.sentences) for text in texts), initial=0)
    made = (NewFile.of([text], path, to, source=item.path) for text, path in zip(texts, paths, strict=True))
    return [(new, new.losses(document, first)) for new, first in zip(made, firsts, strict=False)]


def _note(task: _Task) -> Path:
    """Where the outputs of this conversion are remembered, for as long as nothing that decides them changes."""
    item, conversion = task.item, task.conversion
    settings = (conversion.to, conversion.split, task.reading, task.language, task.lexicon)
    lexicons = [part for path in task.lexicon for part in dataset_files(path)]
    stamps = [files.stamp(part) for part in lexicons if part.exists()]
    decided = [(change.number, len(change.edits)) for change in Journal(item.path).open_changes()]
    explained = explanations.of_files([item.path]) if FORMATS[conversion.to].printed else {}
    return updating.note_for(dataset_files(item.path), task.destination, settings, stamps, decided, explained)


@paused_collector()
def _convert(task: _Task) -> ConvertReport:
    item, conversion, report = task.item, task.conversion, ConvertReport()
    with report.attempt(item.path, named=item.named):
        note = _note(task)
        earlier = updating.made_before(note) if conversion.update else []
        made = [] if earlier else _new_files(task, report)
        outputs = earlier or [(str(new.path.absolute()), losses) for new, losses in made]
        check_losses([loss for _, losses in outputs for loss in losses], conversion)
        contents = {path: data for new, _ in made for path, data in new.contents.items()}
        for path, data in contents.items():
            check_free(path, data, item.path, conversion, task.inputs)
        files.write_together(contents, made_from=item.path)
        for path in contents:
            copies.give_receipt(item.path, path)
        for new, _ in made:
            if new.publication:
                report.note_printed(new.publication)
        if made:
            updating.remember(note, outputs, contents)
        report.unchanged += [Converted(item.path, Path(name), losses) for name, losses in earlier]
        report.converted += [Converted(item.path, new.path, losses) for new, losses in made]
    return report


def convert_files(
    project: Project,
    output: Path,
    conversion: Conversion,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> ConvertReport:
    report = ConvertReport()
    inputs = []
    found = corpus.find(project.paths, report, outside=output)
    for item in found:
        with report.attempt(item.path, named=item.named):
            # A recording or a dictionary beside a text must not compete for its name.
            if not format_of(item.path, named=item.named, tiers=project.reading_of(item.path).tiers).read:
                raise DictionaryError
            inputs.append(item)
    if not inputs and not report.failed:
        raise NoFilesError
    if len(inputs) == 1 and (project.reading.tiers or project.reading.gloss_language):
        documents = [source.document for source in corpus.load(inputs, project.reading_of, Outcome())]
        corpus.check_tiers(documents)
        gloss_languages.check_wanted(documents, project.reading.gloss_language)
    protected = {part.resolve() for item in found for part in dataset_files(item.path)}
    entries = Conventions() if project.lexicon else None
    for path in project.lexicon:
        assert entries
        entries.add_entries(load_lexicon(path, project.reading_of(path), report).entries)
        protected.update(part.resolve() for part in dataset_files(path))
    # Examples that are picked from several files go into the one document that is named for them.
    names_a_document = FORMATS[conversion.to].printed and output.suffix.lower() == conversion.suffix
    is_one = conversion.join or (conversion.choice.picks_sentences and names_a_document and not output.is_dir())
    if is_one:
        joined = output_names.for_all(project.paths[0], output, conversion.suffix)
        destinations = [Destination(joined, joined)] * len(inputs)
    else:
        destinations = output_names.for_inputs(inputs, output, conversion.suffix, several=len(found) > 1)
    # Only inputs in the output's folder can be in its way, and the workers get a copy of these for each task.
    root = output.resolve() if output.is_dir() else output.resolve().parent
    protected = {path for path in protected if path.is_relative_to(root)}
    tasks = [
        _Task(
            item,
            destination,
            conversion,
            project.reading_of(item.path),
            project.language,
            project.lexicon,
            entries,
            protected,
        )
        for item, destination in zip(inputs, destinations, strict=True)
    ]
    if conversion.choice.is_all and not conversion.join:
        _convert_each(tasks, report, jobs, progress)
    elif texts := _read_together(tasks, project, report, progress):
        progress("Writing", 0, 1)
        publisher = Publisher(texts, conversion, protected, report)
        if is_one:
            with report.attempt(output):
                publisher.write_one(destinations[0].whole)
        else:
            publisher.write_each({task.item.path: task.destination for task in tasks})
    report.sum_up(output)
    return report


def _read_together(
    tasks: Sequence[_Task], project: Project, report: ConvertReport, progress: Progress
) -> dict[Source, list[Text]]:
    by_input = {task.item: task for task in tasks}
    texts = {}
    for source in corpus.load(list(by_input), project.reading_of, report, progress):
        with report.attempt(source.path, named=source.input.named):
            texts[source] = _texts(source.document, by_input[source.input])
    return texts


def _convert_each(tasks: Sequence[_Task], report: ConvertReport, jobs: int | None, progress: Progress) -> None:
    # Once it is cancelled, the files that the workers have begun are still finished and reported.
    wanted = takewhile(lambda _: not report.cancelled, tasks)
    results: Iterable[ConvertReport] = map(_convert, wanted)
    work = sum(task.item.path.stat().st_size // (20 if _is_copy(task.item, task.conversion) else 1) for task in tasks)
    if len(tasks) > 1 and jobs != 1 and (jobs or work > _WORTH_WORKERS):
        from joblib import Parallel, delayed

        results = Parallel(jobs or -1, return_as="generator")(map(delayed(_convert), wanted))
    progress("Converting", 0, len(tasks))
    for done, result in enumerate(results, 1):
        with report.cancellable():
            progress("Converting", done, len(tasks))
        report.add(result)
