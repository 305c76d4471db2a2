"""Reports in words, a line at a time. The commands print them, and the app shows them."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from igtassist.workflows.convert import ConvertReport
    from igtassist.workflows.evaluate import Trial
    from igtassist.workflows.settle import SettleReport
    from igtassist.workflows.suggest import FileReport, Learned, SuggestReport

_FILES = 10  # that are listed
_HOW_TO_SEE = {
    "eaf": "In ELAN: close the file without saving if it is open, and open it again. Each filled word has `suggested` "
    "or `unsure` on the review tier. Correct the word, or change its flag to `ok`, to confirm it.",
    "notes": "In FLEx: back up, import the .notes.flextext file (File > Import > FLExText Interlinear), "
    "answer Yes to merging, and show the Note line (Tools > Configure > Interlinear). "
    "Do not import the filled export itself: that merge can change your analyses.",
    "fwdata": "In FLEx: File > Project Management > Restore a Project, choose the new backup, and give the project "
    "a NEW name. Under its old name it would replace your project, and all work since the backup. The suggestions show "
    "as FLEx's own guesses; approve one as you would any other. The restored project is a separate copy: work in it "
    "reaches neither your original nor your Send/Receive partners. `igtassist reject` takes unused guesses out again.",
    "flextext": (
        "For FLEx: `igtassist convert FILE --to flex-import -o FOLDER` makes a new text with the suggestions as notes."
    ),
    "toolbox": "In Toolbox or an editor: open the file again. Each record's \\rev line lists the filled words. "
    "Correct a word, or delete the \\rev line, to confirm.",
}
HOW_TO_IMPORT = (
    "In FLEx: back up, then import the .import.flextext file (File > Import > FLExText Interlinear; "
    "FLEx 9.2.3 or later). It comes in as a new text and changes none of yours; "
    "FLEx then offers its analyses in your own texts. Do not import the filled export itself."
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_suggesting(report: "SuggestReport", *, dry_run: bool = False) -> Iterator[str]:
    for learned in report.learned if report.files else ():
        yield from _learning(learned, several=len(report.learned) > 1)
    for file in report.files:
        yield from _filling(file, dry_run=dry_run)
    if dry_run:
        yield "This was a dry run: nothing was written."
        return
    filled = (file for file in report.files if file.filled or (file.written and file.notes))
    kinds = {"notes" if file.notes else file.format.replace("backslash", "toolbox") for file in filled}
    yield from ("\n" + _HOW_TO_SEE[kind] for kind in _HOW_TO_SEE if kind in kinds)
    if kinds & _HOW_TO_SEE.keys() - {"fwdata"}:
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
    unit = "wordform" if file.format == "fwdata" else "word"
    done = f"{'would fill' if dry_run else 'filled'} {count(file.filled, unit)} ({file.unsure:,} unsure)"
    yield f"{file.path}: {done}, skipped {file.left.total():,}."
    for reason, number in file.left.most_common():
        yield f"  Skipped {count(number, unit)} {reason}."
    if file.unlinked:
        yield f"  {file.unlinked:,} have a morpheme that the lexicon lacks: see their glosses on the Word Gloss line."
    if file.guesses:
        remedy = "; --replace-guesses replaces them" if file.format == "flextext" else ""
        yield f"  Kept another program's guess for {count(file.guesses, 'word')}{remedy}."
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
        for label, path in (("Backup", file.backup), ("To import into FLEx", file.for_flex)):
            if path:
                yield f"  {label}: {path}"
    if any(file.format == "eaf" and file.backup for file in report.files):
        yield "If a file is open in ELAN, close it without saving and open it again."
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
