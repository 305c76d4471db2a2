"""The recognizer that ELAN starts: parameters on stdin, tiers in files, and a report on stdout."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from igtassist import files
from igtassist.converters.xml_text import Node
from igtassist.errors import FileError, IgtError
from igtassist.igt import language_tags, leipzig
from igtassist.igt.model import SURE, Analysis, Sentence, Word
from igtassist.igt.orthography import Orthography
from igtassist.models.extras import MissingExtraError
from igtassist.models.settings import Progress
from igtassist.project import corpus, dictionaries, recent
from igtassist.project.languages import ENOUGH_WORDS, Spelling, best_match
from igtassist.project.outcome import Outcome, logged
from igtassist.project.project import Project
from igtassist.workflows.suggest import Request, suggest_files
from igtassist.workflows.train import gather

if TYPE_CHECKING:
    from igtassist.models.glosser import Glosser

# Where each stage begins and ends on ELAN's one progress bar. ELAN takes a progress of 1 for the end of the run.
_STAGES = {"Reading": (0.02, 0.2), "Adapting": (0.3, 0.7), "Training": (0.3, 0.7), "Glossing": (0.7, 0.98)}
_TEACHERS = "recognizer"


class Span(NamedTuple):
    start: int
    end: int
    text: str


def _unescape(text: str) -> str:
    """ELAN escapes nothing that it writes here. Only what is clearly an XML escape is taken for one."""
    return re.sub(
        r"&(amp|lt|gt|quot|apos);", lambda m: {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}[m[1]], text
    ).strip()


def read_spans(path: Path) -> list[Span]:
    with files.explained(path, "read"):
        text = path.read_text("utf-8", "replace")
    spans = []
    for tag, content in re.findall(r"<span\b([^>]*?)(?:/>|>(.*?)</span>)", text, re.DOTALL):
        times = dict(re.findall(r"""(start|end)=["']([\d.]+)["']""", tag))
        # With a decimal point a time is in seconds, and without one in milliseconds.
        start, end = (
            round(float(time) * (1000 if "." in time else 1))
            for time in (times.get("start", "0"), times.get("end", "0"))
        )
        value = re.search(r"<v\b[^>]*>(.*?)</v>", content, re.DOTALL)
        if value and (words := _unescape(value[1])):
            spans.append(Span(start, end, words))
    return sorted(spans)


def _sentence(span: Span, translations: list[Span], language: str) -> Sentence:
    def goes_with(other: Span) -> bool:
        return 2 * (min(span.end, other.end) - max(span.start, other.start)) >= min(
            span.end - span.start, other.end - other.start
        )

    first, last = (bisect_right(translations, (time,)) for time in (span.start, span.end))
    translation = " ".join(other.text for other in translations[max(first - 1, 0) : last] if goes_with(other))
    return Sentence(
        span.text,
        Orthography().tokenise(span.text),
        {language: translation} if translation else {},
        start=span.start,
        end=span.end,
    )


def _span_node(sentence: Sentence, ranked: list[list[Analysis]]) -> Node:
    forms, glosses = [], []
    for word, analyses in zip(sentence.words, ranked, strict=True):
        best = analyses[0] if analyses else Analysis()
        flat = leipzig.on_a_line(Word(word.form, best.morphemes, best.gloss))
        forms.append(leipzig.segmentation(flat.morphemes) or flat.form)
        glosses.append(leipzig.gloss_of(flat) or (leipzig.EMPTY if word.is_word else flat.form))
    unsure = [
        word.form
        for word, analyses in zip(sentence.words, ranked, strict=True)
        if analyses and analyses[0].confidence < SURE
    ]
    values = (" ".join(forms), " ".join(glosses), f"unsure: {' '.join(unsure)}" if unsure else "suggested")
    times = {"start": f"{(sentence.start or 0) / 1000:.3f}", "end": f"{(sentence.end or 0) / 1000:.3f}"}
    return Node("span", times, [Node("v", {}, value) for value in values])


def _teachers(parameters: dict[str, str]) -> list[Path]:
    """What to try learning from: what was chosen, or else what has served before, and the saved file's folder."""
    if not parameters.get("model"):
        known = [path for paths in recent.recalled(_TEACHERS) for path in paths]
        return known + [Path(saved).parent for saved in [parameters.get("eaf")] if saved]
    source = Path(parameters["model"])
    is_folder = parameters.get("scope") == "folder" or source.name in ("model.json", "weights.safetensors")
    return [source.parent if is_folder else source]


def _glosser(source: Path, sentences: list[Sentence], progress: Progress) -> "Glosser":
    """Learn from a file, a folder or a saved model, with the settings and dictionaries that lie beside it."""
    is_model = (source / "model.json").is_file()
    project = Project.open(source, {"model": source, "train": ()} if is_model else {})
    outcome = Outcome()
    inputs = [] if is_model else corpus.find(source, outcome) + dictionaries.beside(source)
    subcorpora = gather(inputs, project, outcome, progress)[1]
    able = {subcorpus.language: subcorpus for subcorpus in reversed(subcorpora) if subcorpus.can_learn}
    if not able and outcome.failed:
        raise FileError.of(outcome.failed[0])
    if not able:
        raise FileError(source, "no word in it has been glossed by a person.", "Choose a glossed file, or a model.")
    forms = [word.form for sentence in sentences for word in sentence.words if word.is_word]
    match = best_match(list(able), "", Spelling(forms))
    if match is None and len(forms) < ENOUGH_WORDS:
        raise IgtError(f"The chosen tier has too few words to show that it is in the language of {source.name}.")
    if match is None:
        raise IgtError(
            f"The chosen tier does not seem to be in the language of {source.name}. Check that it is the transcription."
        )
    return able[match].glosser(project, sentences, progress)


def _first_able(sources: list[Path], sentences: list[Sentence], progress: Progress) -> tuple[Path, "Glosser"]:
    failure = IgtError("Choose a glossed file or a model to learn from.")
    for source in sources:
        try:
            return source, _glosser(source, sentences, progress)
        except IgtError as error:
            # Most were just for another language. One that needs an extra may be the right one, so that is told.
            if not isinstance(failure, MissingExtraError):
                failure = error
    raise failure


def recognise(parameters: dict[str, str], say: Callable[[str], None], progress: Progress) -> None:
    for name, missing in (("text", "the tier to gloss"), ("result", "a file for the result")):
        if not parameters.get(name):
            raise IgtError(f"Choose {missing}.")
    translations = read_spans(Path(parameters["translation"])) if parameters.get("translation") else []
    language = language_tags.recognise(span.text for span in translations)
    sentences = [_sentence(span, translations, language) for span in read_spans(Path(parameters["text"]))]
    if not sentences:
        raise IgtError("The chosen tier has no text.")
    source, glosser = _first_able(_teachers(parameters), sentences, progress)
    recent.remember(_TEACHERS, [source])
    say(f"Learned from {source}")
    for sentence in sentences:
        sentence.words = glosser.orthography.tokenise(sentence.text)
    spans = list(map(_span_node, sentences, glosser.suggest(sentences, progress, most=1, attention=False)))
    result = Node("TIER", {"columns": "suggested-morphemes suggested-glosses suggested-review"}, spans)
    files.write_together({Path(parameters["result"]): result.document()})
    say(f"Glossed {len(spans)} annotation(s). Answer Yes to make the tiers.")
    if saved := parameters.get("eaf"):
        copy = files.free_name(Path(saved).with_suffix(""), ".glossed.eaf")
        report = suggest_files(Project.open(saved, {"model": glosser, "train": (), "lexicon": ()}), Request(copy))
        if report.failed:
            raise FileError.of(report.failed[0])
        say(f"A copy with word, morph and gloss tiers is in {copy}")


def main() -> int:
    def say(line: str) -> None:
        print(" ".join(line.split()), flush=True)

    shown = 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal shown
        first, last = _STAGES.get(stage, (shown, shown))
        if (share := first + (last - first) * done / max(total, 1)) >= shown + 0.02:
            shown = share
            say(f"PROGRESS: {share:.2f} {stage}")

    given = sys.stdin.buffer.read().decode("utf-8", "replace")
    parameters = {
        name: _unescape(value) for name, value in re.findall(r'<param name="([^"]*)">(.*?)</param>', given, re.DOTALL)
    }
    say("PROGRESS: 0.01 Starting")
    try:
        recognise(parameters, say, progress)
    except Exception as error:  # ELAN waits for a RESULT line, whatever went wrong
        say(
            f"ERROR: {error}"
            if isinstance(error, IgtError)
            else f"ERROR: a fault in igtassist: {error!r}. {logged(error)}"
        )
        say("RESULT: FAILED.")
        return 1
    say("RESULT: DONE.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
