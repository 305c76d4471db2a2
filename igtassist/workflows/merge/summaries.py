"""What a merge has come to, for both the command and the app."""

from collections.abc import Iterator

from igtassist.converters.advice import ELAN
from igtassist.igt.model import Line
from igtassist.messages import remedies
from igtassist.messages.numbers import count, listed
from igtassist.messages.problems import Message
from igtassist.messages.summary import FileResult, Summary, Table
from igtassist.workflows.merge.report import ONLY_BY_REPLACING, Disagreement, MergeReport

_LISTED = 12  # tiers or titles
_MISSING = 20  # sentences that the glossed text lacks. If there are more, it is an excerpt
_NONE = "(none)"
_LINE_NAMES = {Line.TYPE.value: "morph type", Line.HOMOGRAPH.value: "homograph number"}


def _analyses(number: int) -> str:
    return "1 analysis" if number == 1 else f"{number:,} analyses"


def of_merging(report: MergeReport, *, dry_run: bool = False) -> Summary:
    if report.failed or report.cancelled:
        return Summary()
    text = f"“{report.title}” in {report.glossed}" if report.title else str(report.glossed)
    found = f"Found {report.matched:,} of {count(report.matched + len(report.missing), 'sentence')} in {text}."
    summary = Summary([Message(found)], [table for table in _tables(report) if table.rows])
    result = FileResult(report.path, _done(report, dry_run=dry_run), list(_remarks(report, dry_run=dry_run)))
    if report.written and report.written != report.path:
        result.made["Copy"] = report.written
    if report.backup:
        result.made["Backup"] = report.backup
    summary.files.append(result)
    if dry_run:
        summary.closing.append(Message("This was a dry run: nothing was written."))
    elif report.backup:
        summary.closing.append(Message(ELAN.after_change, remedies.TAKE_BACK))
    return summary


def _done(report: MergeReport, *, dry_run: bool) -> str:
    if report.brought:
        return f"{'would get' if dry_run else 'got'} {_analyses(report.brought)}."
    if report.present or report.kept or report.left_out:
        return "there was no new analysis to bring."
    return "there was nothing to bring, since those sentences have no analyses."


def _tables(report: MergeReport) -> Iterator[Table]:
    """Nothing that was changed or left out goes unlisted, however much it is."""
    rows: list[tuple[str, ...]] = [
        (str(item.where), item.original or _NONE, item.glossed or _NONE) for item in report.differences
    ]
    yield Table(("Other words", "in the original", "in the glossed text"), rows)
    rows = [(str(item.where), ", ".join(map(str, item.glossed)), item.text) for item in report.recut]
    yield Table(("Split or joined", "in the glossed sentences", "text"), rows)
    rows = [(str(item.where), item.text) for item in report.missing]
    yield Table(("Not in the glossed text", "text"), rows if len(rows) <= _MISSING else [])
    rows = [(str(item.where), str(item.analyses), item.text) for item in report.new]
    yield Table(("Not in the original", "analyses", "text"), rows)
    yield _disagreements("Kept yours", report.kept)
    yield _disagreements("Replaced yours", report.replaced)
    rows = [(str(item.where), item.word, item.analysis, item.reason) for item in report.left_out]
    yield Table(("Left out", "word", "analysis", "because"), rows)


def _disagreements(heading: str, items: list[Disagreement]) -> Table:
    rows: list[tuple[str, ...]] = [(str(item.where), item.word, item.original, item.glossed) for item in items]
    return Table((heading, "word", "in the original", "in the glossed text"), rows)


def _remarks(report: MergeReport, *, dry_run: bool) -> Iterator[Message]:
    if report.unconfirmed:
        yield Message(f"Guesses and suggestions among them, flagged on the review tier: {report.unconfirmed:,}.")
    if report.present:
        yield Message(f"It had {_analyses(report.present)} already.")
    if report.new_tiers:
        yield Message(f"New tiers: {listed(report.new_tiers, _LISTED)}.")
    if report.lines_left_out:
        names = ", ".join(_LINE_NAMES.get(line, line) for line in report.lines_left_out)
        yield Message(f"It has no tiers for these lines, which were left out: {names}.", remedies.MERGE_ALL_LINES)
    if report.differences:
        places = count(len(report.differences), "place")
        yield Message(f"The glossed text has other words in {places}. The transcription stays as it is.")
    if report.reworded:
        verb = "would be" if dry_run else "were"
        yield Message(f"Words on its word tier {verb} changed to those, in {count(report.reworded, 'place')}.")
    if report.replaced:
        yield Message(f"{'Would replace' if dry_run else 'Replaced'} {_analyses(len(report.replaced))} of yours.")
    if report.kept:
        detail = f"Kept {_analyses(len(report.kept))} of yours where the glossed text has another."
        yield Message(detail, remedies.REPLACE_ANALYSES)
    replacing = sum(item.reason == ONLY_BY_REPLACING for item in report.left_out)
    if replacing:
        yield Message(f"Left out {_analyses(replacing)} for which words of yours would go.", remedies.REPLACE_ANALYSES)
    if others := len(report.left_out) - replacing:
        yield Message(f"Left out {_analyses(others)} that it cannot hold.", "Enter those in ELAN.")
    if report.new:
        detail = f"It lacks {count(len(report.new), 'sentence')} of the glossed text, wholly or in part."
        yield Message(detail, "Transcribe those in ELAN, and merge again.")
    if report.other_versions:
        titles = listed([f"“{title}”" for title in report.other_versions], _LISTED)
        yield Message(f"These texts match it too, and were not used: {titles}.", remedies.CHOOSE_TEXT)
