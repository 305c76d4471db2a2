"""What a replacement, some fixes or a dictionary have come to, for both the commands and the app."""

from igtassist.converters.registry import FORMATS
from igtassist.messages import remedies
from igtassist.messages.numbers import count, listed
from igtassist.messages.problems import Message, ProblemKind
from igtassist.messages.summary import FileResult, Summary
from igtassist.project.transaction import named
from igtassist.workflows.revising.lexicon import LexiconReport
from igtassist.workflows.revising.replace import FileReplaced, ReplaceReport

_LISTED = 50  # sentences, or morphemes
_WORDS = 10  # that are listed for one reason
_DRY_RUN = Message("This was a dry run: nothing was written.")
_REMEMBERED = Message(
    "The renaming is remembered for these files and folders. When they are filled, dictionaries and other files that "
    "are only read do not bring the old label back."
)
_ONLY_THE_EXPORT = Message("This has changed the FLExText export. Make the same change in FLEx, to keep it there.")


def of_replacing(report: ReplaceReport, *, dry_run: bool = False) -> Summary:
    if any(problem.kind is ProblemKind.HALF_DONE for problem in report.failed):
        return Summary()
    if report.failed:
        return Summary([Message("No file was changed, since not all of them could be read and written.")])
    if not report.files and any(note.kind is ProblemKind.READ_ONLY_FORMAT for note in report.notes):
        return Summary([Message("No word was changed.")])
    if not report.files:
        return Summary([Message("No word was changed. Check the spelling and the capitals of what is to be replaced.")])
    verb = "would change" if dry_run else "changed"
    changed = [file for file in report.files if file.replaced]
    done = f"{verb.capitalize()} {count(report.replaced, 'word')} in {count(len(changed), 'file')}."
    summary = Summary([Message(done)] if changed else [])
    summary.files = [_replaced(file, verb) for file in report.files]
    if dry_run:
        summary.closing.append(_DRY_RUN)
    elif changed:
        summary.closing += [_REMEMBERED] * report.remembered
        summary.closing += [_ONLY_THE_EXPORT] * any(FORMATS[file.format].side_files for file in changed)
        advice = dict.fromkeys(FORMATS[file.format].advice.after_change for file in changed)
        summary.closing += [*map(Message, filter(None, advice)), Message("", remedies.TAKE_BACK)]
    return summary


def _replaced(file: FileReplaced, verb: str) -> FileResult:
    words: dict[str, list[str]] = {}  # by the reason why they were left
    for edit, reason in file.refused:
        words.setdefault(reason, []).append(named(edit))
    remarks = [Message(f"Left {listed(own, _WORDS)}: {reason}") for reason, own in words.items()]
    if file.misaligned:
        detail = f"It may be left in {count(len(file.misaligned), 'sentence')}, on lines that do not align"
        names = listed(list(file.misaligned.values()), _LISTED)
        remarks.append(Message(f"{detail}: {names}.", "Change it there by hand."))
    made = {"Backup": file.backup} if file.backup else {}
    return FileResult(file.path, f"{verb} {count(file.replaced, 'word')}.", remarks, made)


def of_lexicon(report: LexiconReport, *, adding: bool, dry_run: bool = False) -> Summary:
    senses = sum(len(entry.senses) for entry in report.entries)
    entries = "1 entry" if len(report.entries) == 1 else f"{len(report.entries):,} entries"
    verb = ("would add" if adding else "would write") if dry_run else "added" if adding else "wrote"
    result = FileResult(report.path, f"{verb} {entries} with {count(senses, 'sense')}.")
    if not report.entries:
        result.done = "there was nothing to add."
    if report.homonyms:
        detail = f"{report.homonyms:,} of them have a headword that it has already, with other glosses."
        result.remarks.append(Message(detail, "They are homonyms, further senses, or glosses that differ by mistake."))
    if report.left_out:
        names = listed([f"{morpheme.marked} ‘{morpheme.gloss}’" for morpheme in report.left_out], _LISTED)
        detail = f"Left out {count(len(report.left_out), 'morpheme')}, since a dictionary reads signs such as / and ()"
        result.remarks.append(Message(f"{detail} in its own way: {names}.", "Add those by hand."))
    result.made = {"Backup": report.backup} if report.backup else {}
    closing = [_DRY_RUN] if dry_run else [Message("", remedies.TAKE_BACK)] if report.backup else []
    return Summary(files=[result], closing=closing)
