"""Reports in words, a line at a time. The commands print them, and the app shows them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from igtassist.converters.advice import HOW_TO_IMPORT, HOW_TO_MERGE_NOTES
from igtassist.converters.registry import FORMATS

if TYPE_CHECKING:
    from igtassist.workflows.check_dictionaries import DictionaryCheck
    from igtassist.workflows.convert import ConvertReport
    from igtassist.workflows.evaluate import Trial
    from igtassist.workflows.settle import SettleReport
    from igtassist.workflows.suggest import FileReport, Learned, SuggestReport
    from igtassist.workflows.undo import UndoReport

_FILES = 10  # that are listed
_HEADWORDS = 5  # that are listed
_UNDONE = {"review": "the review", "correct": "the corrections", "restore": "the decisions that had been applied again"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_entries(dictionary: "DictionaryCheck") -> str:
    given = "1 entry" if dictionary.entries == 1 else f"{dictionary.entries:,} entries"
    if not dictionary.unused:
        return given
    listed = [form or "(no headword)" for form in dictionary.unused[:_HEADWORDS]]
    if len(dictionary.unused) > _HEADWORDS:
        listed.append("…")
    return f"{given}, and {len(dictionary.unused):,} more that gave nothing ({', '.join(listed)})"


def describe_entry(dictionary: "DictionaryCheck") -> str:
    sample = dictionary.sample
    category = f" ({sample['category']})" if sample["category"] else ""
    return f"{sample['form']}{category} ‘{sample['gloss']}’"


def describe_suggesting(report: "SuggestReport", *, dry_run: bool = False) -> Iterator[str]:
    if report.files and len(report.learned) > _FILES:
        words = count(sum(learned.words for learned in report.learned), "glossed word")
        yield f"Learned from {words} in {len(report.learned):,} languages, each by itself."
    elif report.files:
        for learned in report.learned:
            yield from _learning(learned, several=len(report.learned) > 1)
    for file in report.files:
        yield from _filling(file, dry_run=dry_run)
    if dry_run:
        yield "This was a dry run: nothing was written."
        return
    filled = [file for file in report.files if file.filled or (file.written and file.notes)]
    ways = (HOW_TO_MERGE_NOTES if file.notes else FORMATS[file.format].advice.how_to_see for file in filled)
    yield from ("\n" + way for way in dict.fromkeys(ways) if way)
    if any(FORMATS[file.format].patch for file in filled):
        yield (
            "\nOr use `igtassist review` to go through them in your browser. `igtassist accept` keeps them; "
            "`igtassist reject` removes them."
        )


def _learning(learned: "Learned", *, several: bool) -> Iterator[str]:
    parts = [f"Learned from {count(learned.words, 'glossed word')}"]
    if learned.gloss_language:
        parts.append(f"with glosses in {learned.gloss_language!r}")
    if several:
        parts.append(f"for the language of {learned.files[0]}")
    yield ", ".join(parts) + "."
    for path in learned.dictionaries:
        yield f"Used the dictionary in {path}."


def _filling(file: "FileReport", *, dry_run: bool) -> Iterator[str]:
    advice = FORMATS[file.format].advice
    unit = advice.unit
    done = f"{'would fill' if dry_run else 'filled'} {count(file.filled, unit)} ({file.unsure:,} unsure)"
    yield f"{file.path}: {done}, skipped {file.left.total():,}."
    for reason, number in file.left.most_common():
        yield f"  Skipped {count(number, unit)} {reason}."
    if file.unlinked:
        yield f"  {file.unlinked:,} have a morpheme that the lexicon lacks: see their glosses on the Word Gloss line."
    if file.guesses:
        yield f"  Kept another program's guess for {count(file.guesses, 'word')}{advice.how_to_replace_guesses}."
    if file.doubtful:
        yield f"  {count(file.doubtful, 'flagged word')} no longer match their record, and stay unreviewed."
    if file.waiting:
        yield f"  {count(file.waiting, 'earlier suggestion')} still to review; --refresh makes them anew."
    if file.losses:
        yield f"  Not carried over to {file.format}: {'; '.join(map(str, file.losses))}."
    for label, path in (
        ("Written to", file.written if file.written != file.path else None),
        ("Backup", file.backup),
        ("To import into FLEx", file.notes),
    ):
        if path:
            yield f"  {label}: {path}"


def describe_settling(report: "SettleReport", verb: str, *, dry_run: bool) -> Iterator[str]:
    for file in report.files:
        done = f"would {verb}" if dry_run else verb.removesuffix("e") + "ed"
        kept = f", kept {count(file.edited, 'word')} that you edited" if file.edited else ""
        waiting = f"; {file.waiting:,} still to review" if file.waiting else ""
        yield f"{file.path}: {done} {count(file.settled, 'suggestion')}{kept}{waiting}."
        if file.doubtful:
            yield f"  Left {count(file.doubtful, 'flagged word')} unreviewed: they no longer match their record."
        if file.guesses:
            yield (
                f"  Left {count(file.guesses, 'flagged word')} alone: another program's guesses, or broken suggestions."
            )
        yield from _refusals(file.refused)
        for label, path in (("Backup", file.backup), ("To import into FLEx", file.for_flex)):
            if path:
                yield f"  {label}: {path}"
    yield from filter(None, {FORMATS[file.format].advice.after_change: None for file in report.files if file.backup})
    if report.missing:
        yield (
            f"\nNo lexicon entry is known for {count(len(report.missing), 'morpheme')}, "
            "and FLEx drops the gloss of a morpheme that has none:"
        )
        yield "  " + ", ".join(f"{m.marked} ‘{m.gloss}’" for m in report.missing)
    if report.lift:
        yield f"Import {report.lift} into FLEx first (File > Import > LIFT Lexicon)."
    if any(file.for_flex for file in report.files):
        yield "\n" + HOW_TO_IMPORT


def _refusals(refused: Sequence[object]) -> Iterator[str]:
    yield from (f"  Left {refusal}" for refusal in refused[:_FILES])
    if len(refused) > _FILES:
        yield f"  Left {count(len(refused) - _FILES, 'more word')} as they are."


def describe_undoing(report: "UndoReport") -> Iterator[str]:
    if not report.action and not report.failed:
        yield "There is nothing to undo."
    what = _UNDONE.get(report.action, f"`{report.action}`")
    for file in report.files:
        words = f" in {count(file.undone, 'word')}" if file.undone or not file.backup else ""
        if file.refused and not file.undone:
            yield f"{file.path}: nothing of {what} could be taken back."
        else:
            yield f"{file.path}: took back {what}{words}."
        yield from _refusals(file.refused)
        if file.backup:
            yield f"  Backup: {file.backup}"


def describe_conversion(report: "ConvertReport", folder: object) -> Iterator[str]:
    where = report.converted[0].output if len(report.converted) == 1 else folder
    unchanged = f"unchanged {len(report.unchanged):,}, " * bool(report.unchanged)
    yield (
        f"Converted {count(len(report.converted), 'file')} to {where}; {unchanged}skipped {len(report.skipped):,}, "
        f"failed {len(report.failed):,}."
    )
    lossy = [file for file in report.converted if file.losses]
    if lossy:
        yield "Not carried over, or changed on the way (with the number of values):"
    for file in lossy[:_FILES]:
        if len(report.converted) > 1:
            yield f"  {file.output}"
        for loss in file.lost:
            yield f"  - {loss}"
    rest: Counter[str] = Counter()
    for what, _, number in (loss for file in lossy[_FILES:] for loss in file.losses):
        rest[what] += number
    if rest:
        yield f"  In {count(len(lossy) - _FILES, 'more file')}, which --json lists one by one:"
        for what, number in rest.most_common(20):
            yield f"  - {what}: {number:,}"


def describe_trial(trial: "Trial") -> Iterator[str]:
    scores, lookup = trial.scores, trial.lookup
    yield (
        f"Learned from {count(trial.learned_from, 'glossed word')}, and glossed {int(scores['words']):,} others anew "
        f"({trial.held_out}).\n"
    )
    yield (
        f"About {100 * scores['word_accuracy']:.0f} in 100 suggestions will be fully right. "
        f"FLEx-style guessing (lookup) gets {100 * lookup['word_accuracy']:.0f}.\n"
    )
    yield f"{'':28}{'words':>7}{'igtassist':>11}{'lookup':>8}"
    for label, kind in (("glossed somewhere before", "seen"), ("never glossed before", "unseen")):
        if scores[f"{kind}_words"]:
            yield (
                f"  {label:26}{scores[f'{kind}_words']:>7,}{scores[f'{kind}_word_accuracy']:>11.0%}"
                f"{lookup[f'{kind}_word_accuracy']:>8.0%}"
            )
    yield f"\nThe right analysis was among the first three for {scores['top_three_accuracy']:.0%} of the words."
    if scores["sure_share"]:
        yield (
            f"{scores['sure_share']:.0%} of the words were not flagged unsure, "
            f"and {scores['sure_word_accuracy']:.0%} of those were right."
        )
    if scores["words"] < 200:
        yield "So few words give only a rough idea."
    if trial.confusions:
        yield "\nThe commonest confusions:"
    for right, ours, number in trial.confusions:
        yield f"  {number:>4} × {ours} where you have {right}"
