"""Each workflow's report as a `Summary`, which both the commands and the app show."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from igtassist.converters.advice import HOW_TO_IMPORT, HOW_TO_MERGE_NOTES
from igtassist.converters.registry import FORMATS
from igtassist.messages import remedies
from igtassist.messages.numbers import count
from igtassist.messages.problems import Message
from igtassist.messages.summary import FileResult, Summary, Table
from igtassist.workflows import plan

if TYPE_CHECKING:
    from igtassist.workflows.conversion import Conversion, ConvertReport
    from igtassist.workflows.evaluate import Trial
    from igtassist.workflows.settle import FileSettled, SettleReport
    from igtassist.workflows.suggest import FileReport, Learned, SuggestReport
    from igtassist.workflows.undo import UndoReport

NOT_CARRIED_OVER = "Not carried over, or changed on the way (with the number of values):"
FOR_FLEX = "To import into FLEx"
_LISTED = 10  # languages, or refused words of one file
_FEW_WORDS = 200  # below which a trial is only a rough guide
_SKIPPING_REMEDIES = {
    plan.MISALIGNED: remedies.SEE_WHERE,
    plan.TOO_LONG: remedies.SEE_WHERE,
    plan.TOO_UNSURE: remedies.LOWER_MIN_CONFIDENCE,
}
UNDONE = {
    "suggest": "the filling",
    "accept": "the accepting",
    "reject": "the removal of suggestions",
    "review": "the review",
    "correct": "the corrections",
    "replace": "the replacement",
    "fix": "the fixes",
    "merge": "the merging",
    "add-entries": "the new entries",
    "restore": "the decisions that had been applied again",
}


def _made(paths: Mapping[str, Path | None]) -> dict[str, Path]:
    return {label: path for label, path in paths.items() if path}


def of_suggesting(report: "SuggestReport", *, dry_run: bool = False) -> Summary:
    summary = Summary(files=[_filled(file, dry_run=dry_run) for file in report.files])
    if report.files:
        summary.opening = list(map(Message, _learning(report.learned)))
    if dry_run:
        summary.closing = [Message("This was a dry run: nothing was written.")]
        return summary
    filled = [file for file in report.files if file.filled or (file.written and file.notes)]
    ways = (HOW_TO_MERGE_NOTES if file.notes else FORMATS[file.format].advice.how_to_see for file in filled)
    summary.closing = [way for way in dict.fromkeys(ways) if way]
    if any(FORMATS[file.format].patch for file in filled):
        summary.closing.append(Message("", remedies.REVIEW_OR_SETTLE))
    return summary


def _learning(languages: Sequence["Learned"]) -> Iterator[str]:
    if len(languages) > _LISTED:
        words = count(sum(learned.words for learned in languages), "glossed word")
        yield f"Learned from {words} in {len(languages):,} languages, each by itself."
        return
    for learned in languages:
        parts = [f"Learned from {count(learned.words, 'glossed word')}"]
        if learned.gloss_language:
            parts.append(f"with glosses in {learned.gloss_language!r}")
        if len(languages) > 1:
            parts.append(f"for the language of {learned.files[0]}")
        yield ", ".join(parts) + "."
        for path in learned.dictionaries:
            yield f"Used the dictionary in {path}."


def _filled(file: "FileReport", *, dry_run: bool) -> FileResult:
    words = count(file.filled, FORMATS[file.format].advice.unit)
    done = f"{'would fill' if dry_run else 'filled'} {words} ({file.unsure:,} unsure), skipped {file.left.total():,}."
    copy = file.written if file.written != file.path else None
    made = _made({"Written to": copy, "Backup": file.backup, FOR_FLEX: file.notes})
    return FileResult(file.path, done, list(_remarks_on_filling(file)), made)


def _remarks_on_filling(file: "FileReport") -> Iterator[Message]:
    advice = FORMATS[file.format].advice
    if file.filled and file.format == "fwdata":
        yield Message(f"FLEx will show these guesses under {count(file.tokens, 'word')} of your texts.")
    for reason, number in file.left.most_common():
        yield Message(f"Skipped {count(number, advice.unit)} {reason}.", _SKIPPING_REMEDIES.get(reason, ""))
    if file.unlinked:
        detail = f"{file.unlinked:,} have a morpheme that the lexicon lacks: see their glosses on the Word Gloss line."
        yield Message(detail)
    if file.guesses:
        yield Message(f"Kept another program's guess for {count(file.guesses, 'word')}.", advice.how_to_replace_guesses)
    if file.doubtful:
        yield Message(f"{count(file.doubtful, 'flagged word')} no longer match their record, and stay unreviewed.")
    if file.waiting:
        yield Message(f"{count(file.waiting, 'earlier suggestion')} still to review.", remedies.RENEW)
    if file.losses:
        yield Message(f"Not carried over to {file.format}: {'; '.join(map(str, file.losses))}.")


def of_settling(report: "SettleReport", verb: str, *, dry_run: bool = False) -> Summary:
    """`verb` is "accept" or "remove"."""
    done = f"would {verb}" if dry_run else verb.removesuffix("e") + "ed"
    summary = Summary(files=[_settled(file, done) for file in report.files])
    after_changes = (FORMATS[file.format].advice.after_change for file in report.files if file.backup)
    summary.closing = [Message(advice) for advice in dict.fromkeys(after_changes) if advice]
    if report.missing:
        listed = ", ".join(f"{morpheme.marked} ‘{morpheme.gloss}’" for morpheme in report.missing)
        detail = (
            f"No lexicon entry is known for {count(len(report.missing), 'morpheme')}, "
            f"and FLEx drops the gloss of a morpheme that has none: {listed}"
        )
        summary.closing.append(Message(detail))
    if report.lift:
        summary.closing.append(Message(f"Import {report.lift} into FLEx first (File > Import > LIFT Lexicon)."))
    if any(file.for_flex for file in report.files):
        summary.closing.append(HOW_TO_IMPORT)
    return summary


def _settled(file: "FileSettled", done: str) -> FileResult:
    kept = f", kept {count(file.edited, 'word')} that you edited" if file.edited else ""
    waiting = f"; {file.waiting:,} still to review" if file.waiting else ""
    remarks = []
    if file.doubtful:
        remarks.append(f"Left {count(file.doubtful, 'flagged word')} unreviewed: they no longer match their record.")
    if file.guesses:
        flagged = count(file.guesses, "flagged word")
        remarks.append(f"Left {flagged} alone: another program's guesses, or broken suggestions.")
    return FileResult(
        file.path,
        f"{done} {count(file.settled, 'suggestion')}{kept}{waiting}.",
        [*map(Message, remarks), *_refusals(file.refused)],
        _made({"Backup": file.backup, FOR_FLEX: file.for_flex}),
    )


def _refusals(refused: Sequence[object]) -> list[Message]:
    remarks = [Message(f"Left {refusal}") for refusal in refused[:_LISTED]]
    if len(refused) > _LISTED:
        remarks.append(Message(f"Left {count(len(refused) - _LISTED, 'more word')} as they are."))
    return remarks


def of_undoing(report: "UndoReport") -> Summary:
    summary = Summary()
    if not report.action and not report.failed:
        summary.opening = [Message("There is nothing to undo.")]
    for file in report.files:
        what = UNDONE[report.action]
        words = f" in {count(file.undone, 'word')}" if file.undone or not file.backup else ""
        is_refused = file.refused and not file.undone
        done = f"nothing of {what} could be taken back." if is_refused else f"took back {what}{words}."
        summary.files.append(FileResult(file.path, done, _refusals(file.refused), _made({"Backup": file.backup})))
    return summary


def converted_in_all(report: "ConvertReport", folder: Path) -> str:
    where = report.outputs[0] if len(report.outputs) == 1 else folder
    examples = f", with {count(report.examples, 'example')}" if report.examples and report.converted else ""
    unchanged = f"unchanged {len(report.unchanged):,}, " if report.unchanged else ""
    others = f"{unchanged}skipped {len(report.skipped):,}, failed {len(report.failed):,}"
    return f"Converted {count(len(report.converted), 'file')} to {where}{examples}; {others}."


def of_conversion(report: "ConvertReport", folder: Path) -> Summary:
    summary = Summary([Message(converted_in_all(report, folder))])
    for file in report.converted:
        losses = [Message(f"{NOT_CARRIED_OVER} {'; '.join(file.lost)}.")] if file.losses else []
        summary.files.append(FileResult(file.path, "converted.", losses, {"Written to": file.output}))
    return summary


def of_publishing(report: "ConvertReport", conversion: "Conversion") -> Summary:
    """Of files that were joined into one output."""
    first, sources = report.converted[0], count(len(report.converted), "file")
    if conversion.is_website:
        made = f"The website has {count(report.examples, 'sentence')} from {sources}."
        summary = Summary(
            [Message(made, "To read it, open index.html in its folder. To pass it on, copy that folder.")]
        )
    elif report.examples:
        summary = Summary([Message(f"{first.output.name} has {count(report.examples, 'example')} from {sources}.")])
    else:
        summary = Summary([Message(f"The dataset holds the texts of {sources}.")])
    if first.losses:
        summary.opening.append(Message(f"{NOT_CARRIED_OVER} {'; '.join(first.lost)}."))
    return summary


def of_trial(trial: "Trial") -> Summary:
    scores, lookup = trial.scores, trial.lookup
    sentences = [
        f"Learned from {count(trial.learned_from, 'glossed word')}, and glossed {int(scores['words']):,} others anew "
        f"({trial.held_out}).",
        f"About {100 * scores['word_accuracy']:.0f} in 100 suggestions will be fully right. "
        f"FLEx-style guessing (lookup) gets {100 * lookup['word_accuracy']:.0f}.",
        f"The right analysis was among the first three for {scores['top_three_accuracy']:.0%} of the words.",
    ]
    if scores["sure_share"]:
        sentences.append(
            f"{scores['sure_share']:.0%} of the words were not flagged unsure, "
            f"and {scores['sure_word_accuracy']:.0%} of those were right."
        )
    if scores["words"] < _FEW_WORDS:
        sentences.append("So few words give only a rough idea.")
    by_kind = Table(("Kind of word", "Words", "igtassist", "Lookup"), [])
    for label, kind in (("glossed somewhere before", "seen"), ("never glossed before", "unseen")):
        if words := scores[f"{kind}_words"]:
            accuracy = f"{kind}_word_accuracy"
            by_kind.rows.append((label, f"{words:,}", f"{scores[accuracy]:.0%}", f"{lookup[accuracy]:.0%}"))
    summary = Summary(list(map(Message, sentences)), [by_kind])
    if trial.confusions:
        rows: list[tuple[str, ...]] = [(ours, right, f"{times:,}") for right, ours, times in trial.confusions]
        summary.tables.append(Table(("Most often wrong", "Where you have", "Times"), rows))
    return summary
