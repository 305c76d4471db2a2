"""Beginning a sitting."""

from functools import cache, partial

from igtassist.collector import paused_collector
from igtassist.errors import FileError, NoFilesError
from igtassist.igt.model import words_of
from igtassist.models.conventions import usual_lines
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Paths, Source
from igtassist.project.index import Index
from igtassist.project.indexing import index_of, titles_of
from igtassist.project.journal import Command
from igtassist.project.outcome import Outcome
from igtassist.workflows.review.board import Row, row_of
from igtassist.workflows.review.media import clip_of, recording, recording_of
from igtassist.workflows.review.offers import Origin
from igtassist.workflows.review.reviewed_file import ReviewedFile
from igtassist.workflows.review.sitting import Sitting
from igtassist.workflows.targets import Selection, able_projects, fillable, foreign
from igtassist.workflows.train import Learning, gather


@paused_collector()
def open_sitting(
    paths: Paths, learning: Learning, selection: Selection, command: Command, progress: Progress = silent
) -> tuple[Sitting, Outcome]:
    outcome = Outcome()
    sources, projects = gather(corpus.find(paths, outcome, to_fill=True), learning, outcome, progress)
    selection.check([source.document for source in sources])
    documents = dict(fillable(sources, outcome))
    if not documents:
        notes = outcome.failed + outcome.skipped
        raise (FileError.of(notes[0]) if notes else NoFilesError())
    glossers: dict[tuple[Source, int], Glosser] = {}
    indexes: dict[int, Index] = {}
    # The files under review come first, in lists and where a text is there twice.
    ranks = {source: rank for rank, source in enumerate(documents)}
    titles = titles_of(list(dict.fromkeys(source for project in projects for source in project.sources)))
    for project in able_projects(projects, list(documents), learning):
        voices = [voice for voice in project.voices if voice.source in documents]
        own = [sentence for voice in voices for sentence in voice.sentences]
        waiting = [s for s in own if not all(w.glossed or not w.is_word for w in s.words)]
        glosser = project.glosser(learning.settings, waiting, progress)
        # Each decision takes its sentence out of the model and puts it back, so all of them must be in it.
        glosser.learn(own, only_new=True)
        glossers |= {(voice.source, number): glosser for voice in voices for number in voice.numbers}
        progress("Indexing", 0, 1)
        in_order = sorted(project.voices, key=lambda voice: ranks.get(voice.source, len(ranks)))
        indexes[id(glosser)] = index_of(in_order, titles, glosser.orthography)
    rows: list[Row] = []
    origins: list[Origin] = []
    for source, document in documents.items():
        file = ReviewedFile(source, document, usual_lines([w for w in words_of(document.texts) if w.glossed]), command)
        selected, before = selection.numbers(document), len(rows)
        find, firsts = cache(partial(recording, source.path)), dict[int, int]()
        for number, text, sentence in document.numbered():
            if number in selected and (source, number) in glossers and any(word.is_word for word in sentence.words):
                glosser, first = glossers[source, number], firsts.setdefault(id(text), len(rows))
                on_record = [index for index in range(len(sentence.words)) if (number, index) in document.entries]
                rows.append(row_of(sentence, glosser, guesses_too=document.replaces_guesses, on_record=on_record))
                file.usual_lines = file.usual_lines or glosser.conventions.usual_lines()
                origins.append(Origin(file, number, first, recording_of(text, clip_of(document, number), find)))
        if len(rows) == before and selected:
            outcome.skipped.append(foreign(source.path))
    return Sitting(rows, origins, indexes, progress), outcome
