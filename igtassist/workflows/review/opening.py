"""Beginning a sitting."""

from functools import cache, partial

from igtassist.collector import paused_collector
from igtassist.errors import FileError, NoFilesError, NothingToLearnError
from igtassist.igt.model import Sentence, words_of
from igtassist.models.conventions import usual_lines
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Source
from igtassist.project.journal import Command
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.review.board import Row, row_of
from igtassist.workflows.review.media import recording, recording_of
from igtassist.workflows.review.reviewed_file import ReviewedFile
from igtassist.workflows.review.sitting import Origin, Sitting
from igtassist.workflows.targets import able_subcorpora, fillable, foreign
from igtassist.workflows.train import Subcorpus, gather


def _reviewable(subcorpora: list[Subcorpus], targets: list[Source], project: Project) -> list[Subcorpus]:
    """Once the user has said which lines to keep, a language needs no glosses to begin with."""
    own = [subcorpus for subcorpus in subcorpora if any(voice.source in targets for voice in subcorpus.voices)]
    if any(subcorpus.kept_lines for subcorpus in own):
        return [subcorpus for subcorpus in own if subcorpus.kept_lines or subcorpus.can_learn]
    if not any(subcorpus.has_glosses for subcorpus in subcorpora):
        raise NothingToLearnError  # a dictionary does not say which lines to keep
    return able_subcorpora(subcorpora, targets, project)


@paused_collector()
def open_sitting(project: Project, command: Command, progress: Progress = silent) -> tuple[Sitting, Outcome]:
    outcome = Outcome()
    sources, subcorpora = gather(corpus.find(project.paths, outcome, to_fill=True), project, outcome, progress)
    project.selection.check([source.document for source in sources])
    documents = dict(fillable(sources, outcome))
    if not documents:
        notes = outcome.failed + outcome.skipped
        raise (FileError.of(notes[0]) if notes else NoFilesError())
    glossers: dict[tuple[Source, int], Glosser] = {}
    glossed: dict[int, list[Sentence]] = {}
    for subcorpus in _reviewable(subcorpora, list(documents), project):
        voices = [voice for voice in subcorpus.voices if voice.source in documents]
        own = [sentence for voice in voices for sentence in voice.sentences]
        waiting = [s for s in own if not all(w.glossed or not w.is_word for w in s.words)]
        if subcorpus.has_glosses or not subcorpus.kept_lines:
            glosser = subcorpus.glosser(project.engine, waiting, progress)
        else:
            glosser = subcorpus.blank_glosser(waiting)
        # Each decision takes its sentence out of the model and puts it back, so all of them must be in it.
        glosser.learn(own, only_new=True)
        glossers |= {(voice.source, number): glosser for voice in voices for number in voice.numbers}
        glossed[id(glosser)] = subcorpus.glossed_sentences()
    rows: list[Row] = []
    origins: list[Origin] = []
    for source, document in documents.items():
        file = ReviewedFile(source, document, usual_lines([w for w in words_of(document.texts) if w.glossed]), command)
        selected, before = project.selection.numbers(document), len(rows)
        find, firsts = cache(partial(recording, source.path)), dict[int, int]()
        for number, text, sentence in document.numbered():
            if number in selected and (source, number) in glossers and any(word.is_word for word in sentence.words):
                glosser, first = glossers[source, number], firsts.setdefault(id(text), len(rows))
                on_record = [index for index in range(len(sentence.words)) if (number, index) in document.entries]
                rows.append(row_of(sentence, glosser, guesses_too=document.replaces_guesses, on_record=on_record))
                file.usual_lines = (file.usual_lines or glosser.conventions.usual_lines()) | set(
                    document.options.kept_lines
                )
                title = text.title or source.path.name
                origins.append(Origin(file, number, first, title, recording_of(text, sentence, find)))
        if len(rows) == before and selected:
            outcome.skipped.append(foreign(source.path))
    listed = {id(row.source) for row in rows}
    elsewhere = {key: [s for s in sentences if id(s) not in listed] for key, sentences in glossed.items()}
    return Sitting(rows, origins, elsewhere, progress), outcome
