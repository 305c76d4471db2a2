"""Beginning a sitting, and carrying decisions into a new one after another program has changed a file."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from igtassist.app.review.board import Row, Spot, row_of, signature
from igtassist.app.review.media import recording, recording_of
from igtassist.app.review.saving import ReviewedFile
from igtassist.app.review.sitting import Origin, Sitting
from igtassist.collector import paused_collector
from igtassist.errors import FileError, NoFilesError
from igtassist.igt import slots
from igtassist.igt.model import Place, Sentence, Status, Word, words_of
from igtassist.models.conventions import usual_lines
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Progress, silent
from igtassist.project import corpus
from igtassist.project.corpus import Paths, Source
from igtassist.project.outcome import Outcome
from igtassist.workflows import deciding
from igtassist.workflows.deciding import Decision
from igtassist.workflows.summaries import count
from igtassist.workflows.targets import Selection, able_projects, fillable, foreign
from igtassist.workflows.train import Learning, gather


@paused_collector()
def open_sitting(
    paths: Paths, learning: Learning, selection: Selection, progress: Progress = silent
) -> tuple[Sitting, Outcome]:
    outcome = Outcome()
    sources, projects = gather(corpus.find(paths, outcome), learning, outcome, progress)
    selection.check([source.document for source in sources])
    documents = dict(fillable(sources, outcome))
    if not documents:
        notes = outcome.failed + outcome.skipped
        raise (FileError.of(notes[0]) if notes else NoFilesError())
    glossers: dict[tuple[Source, int], Glosser] = {}
    glossed: dict[int, list[Sentence]] = {}
    for project in able_projects(projects, list(documents), learning):
        voices = [voice for voice in project.voices if voice.source in documents]
        own = [sentence for voice in voices for sentence in voice.sentences]
        waiting = [s for s in own if not all(w.glossed or not w.is_word for w in s.words)]
        glosser = project.glosser(learning.settings, waiting, progress)
        # Each decision takes its sentence out of the model and puts it back, so all of them must be in it.
        glosser.learn(own, only_new=True)
        glossers |= {(voice.source, number): glosser for voice in voices for number in voice.numbers}
        glossed[id(glosser)] = project.glossed_sentences()
    rows: list[Row] = []
    origins: list[Origin] = []
    for source, document in documents.items():
        file = ReviewedFile(source.path, document, usual_lines([w for w in words_of(document.texts) if w.glossed]))
        selected, before = selection.numbers(document), len(rows)
        find, firsts = cache(partial(recording, source.path)), dict[int, int]()
        for number, text, sentence in document.numbered():
            if number in selected and (source, number) in glossers and any(word.is_word for word in sentence.words):
                glosser, first = glossers[source, number], firsts.setdefault(id(text), len(rows))
                on_record = [index for index in range(len(sentence.words)) if (number, index) in document.entries]
                rows.append(row_of(sentence, glosser, guesses_too=document.replaces_guesses, on_record=on_record))
                file.usual_lines = file.usual_lines or glosser.conventions.usual_lines()
                title = text.title or source.path.name
                origins.append(Origin(file, number, first, title, recording_of(text, sentence, find)))
        if len(rows) == before and selected:
            outcome.skipped.append(foreign(source.path))
    listed = {id(row.source) for row in rows}
    elsewhere = {key: [s for s in sentences if id(s) not in listed] for key, sentences in glossed.items()}
    return Sitting(rows, origins, elsewhere, progress), outcome


def _addresses(sitting: Sitting) -> Iterator[tuple[object, ...]]:
    """What finds each row again: its file, its words, and how many sentences like it come before."""
    seen: Counter[tuple[object, ...]] = Counter()
    for row, origin in zip(sitting.board.rows, sitting.origins, strict=True):
        content = (origin.file.path, *(word.form for word in row.source.words))
        yield (*content, seen[content])
        seen[content] += 1


def _shows(word: Word, decision: Decision, before: Word) -> bool:
    if not decision.accepted:
        return word.declined
    return word.glossed and signature(word) == signature(decision.applied_to(before))


def carry_over(old: Sitting, new: Sitting) -> None:
    """Apply the decisions that are not in the files, wherever nobody else has worked on their words."""
    numbers = {address: number for number, address in enumerate(_addresses(new))}
    moved = [numbers.get(address) for address in _addresses(old)]
    if old.place and (number := moved[old.place[0]]) is not None:
        new.place = number, old.place[1]
    rows = {(origin.file, origin.number): number for number, origin in enumerate(old.origins)}
    for file in old.files:
        spots = {p: (n, p.word) for p in file.decisions if (n := moved[rows[file, p.sentence]]) is not None}
        again, lost = _still_to_apply(file, spots, new)
        if again:
            new.decide(again, new.tab(""))
        if file.changed_on_disk:
            notice = f"Another program changed {file.path.name}, so it was read again."
            if again:
                notice += f" {count(len(again), 'decision')} of yours went into the new version."
            if lost:
                notice += f" {count(lost, 'decision')} did not, as the words have changed. See {file.rescue}."
            new.notices.append(notice)
        new.save(at_once=True)
        if not lost and not any(own.path == file.path and own.trouble and not own.rescue for own in new.files):
            file.drop_rescue()


def _still_to_apply(file: ReviewedFile, spots: dict[Place, Spot], new: Sitting) -> tuple[dict[Spot, Decision], int]:
    """The decisions that can go into the new sitting, and the number of those that cannot."""
    before, now = file.original.word, {place: new.board.word(spot) for place, spot in spots.items()}
    # A program that had the file open saves it as it was. One that kept our decisions was used to undo some on purpose.
    is_built_on_ours = any(p in now and _shows(now[p], saved, before(p)) for p, saved in file.saved.items())
    again, lost = {}, 0
    for place, decision in file.decisions.items():
        word, saved = now.get(place), file.saved.get(place)
        if (word and _shows(word, decision, before(place))) or (is_built_on_ours and saved is decision):
            continue
        is_untouched = word and slots.with_status(word, Status.HUMAN) == slots.with_status(before(place), Status.HUMAN)
        if word and saved and decision.accepted and _shows(word, saved, before(place)):
            decision, is_untouched = (
                Decision(decision.analysis.with_lines_of(decision.applied_to(before(place))), True, True),
                True,
            )
        if is_untouched:
            target, new_place = new.place_of(spots[place])
            is_untouched = bool(deciding.as_held(target.original, new_place, decision, target.usual_lines))
        if is_untouched:
            again[spots[place]] = decision
        else:
            lost += 1
    return again, lost
