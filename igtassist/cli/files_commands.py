"""The commands that need no model: check, accept, reject and convert."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from igtassist.choices import DEFAULT_LINES, LINES
from igtassist.cli import options, output, revising_commands, revising_output
from igtassist.cli.output import say
from igtassist.converters.registry import WRITABLE
from igtassist.messages.numbers import count
from igtassist.messages.problems import Message

if TYPE_CHECKING:
    from igtassist.workflows.check import FileCheck
    from igtassist.workflows.check_dictionaries import DictionaryCheck
    from igtassist.workflows.conversion import Conversion, Converted, ConvertReport

_PROBLEMS, _LOSSY_FILES, _ADDED_LOSSES, _NAMED = 12, 10, 20, 3  # that are listed


@click.command(short_help="Show what was understood, and what looks wrong.")
@options.paths
@click.option("--explain", is_flag=True, help="Show why each tier, marker or column has its role.")
@click.option("--quick", is_flag=True, help="Look for inconsistencies only by counting, without the glosser.")
@click.option("--all", "everything", is_flag=True, help="List all the findings, and all their places.")
@click.option("--fix", multiple=True, metavar="ID", help="Accept the fix of this finding. Repeat it for several.")
@click.option("--dismiss", multiple=True, metavar="ID", help="Never list this finding again. Repeat it for several.")
@options.skip
@options.as_json
@options.lexicon
@options.reading
def check(**values: Any) -> None:
    """Show how each file in PATH is understood, how much is glossed, and what looks wrong or inconsistent.

    It changes nothing, unless you pass --fix or --dismiss.
    """
    from igtassist.workflows.check import check_glosses

    project = options.open_project()
    with output.progress_bar() as progress:
        report, texts = check_glosses(project, progress, quick=values["quick"])
    if values["fix"] or values["dismiss"]:
        revising_commands.settle_findings(texts, report.findings, values)
        return
    if values["as_json"]:
        files = [_check_json(file, explain=values["explain"]) for file in report.files]
        dictionaries = list(map(vars, report.dictionaries))
        found = {
            "files": files,
            "dictionaries": dictionaries,
            "findings": list(map(revising_output.finding_json, report.findings)),
        }
        output.say_json(found | output.notes_json(report))
    else:
        holders = Counter(problem for file in report.files for problem in set(file.problems))
        repeated = {problem: number for problem, number in holders.items() if number > 1}
        for file in report.files:
            _describe_check(file, repeated)
            if values["explain"]:
                _explain(file)
        for dictionary in report.dictionaries:
            _describe_dictionary(dictionary)
        _say_repeated(repeated, report.files)
        revising_output.say_findings(report.findings, everything=values["everything"])
    output.finish(report)


def _check_json(file: "FileCheck", *, explain: bool) -> dict[str, Any]:
    content = vars(file) | {"sample": output.interlinear(file.sample) if file.sample else []}
    explanation = content.pop("explanation")
    del content["tier_samples"], content["labels"]
    return content | ({"explanation": [vars(its) for its in explanation]} if explain else {})


def _explain(file: "FileCheck") -> None:
    if not file.explanation:
        say("  This format says itself what each of its lines holds.\n")
        return
    say("  Why (where nothing else settles a role, evidence adds up, and must come to more than 0):")
    for its in file.explanation:
        if its.role:
            verdict = f"{its.role}, because {its.ground}" if its.ground else its.role
        elif its.score > 0:
            verdict = f"no role; it could be {its.weighed}, but another reading fits better"
        else:
            verdict = "no role" + f"; it is not {its.weighed}" * bool(its.weighed)
        say(f"  {its.name}: {verdict}" + f" ({its.score:+.1f})" * bool(its.evidence))
        for name, weight in sorted(its.evidence.items(), key=lambda item: -abs(item[1])):
            if abs(weight) >= 0.05:
                say(f"    {weight:+6.1f}  {name}")
    say()


def _say_kind(file: "FileCheck | DictionaryCheck", name: str, languages: int = 1) -> None:
    kind = [name]
    if languages > 1:
        kind.append(f"{languages:,} languages")
    elif file.language:
        kind.append(f"language {file.language}")
    if file.gloss_language:
        kind.append(f"glosses in {file.gloss_language}")
    say(f"{file.path}: {', '.join(kind)}")


def _say_roles(roles: dict[str, list[str]]) -> None:
    for role, names in roles.items():
        say(f"  {role + ':':13}{', '.join(names)}")


def _say_problems(problems: list[Message]) -> None:
    say(f"  {count(len(problems), 'thing')} to look at:" if problems else "  Nothing looks wrong.")
    for problem in problems[:_PROBLEMS]:
        say(f"  - {problem}")
    if len(problems) > _PROBLEMS:
        say(f"  … and {len(problems) - _PROBLEMS:,} more; --json lists them all.")
    say()


def _say_repeated(repeated: Container[Message], files: Sequence["FileCheck"]) -> None:
    names: dict[Message, list[str]] = {}
    for file in files:
        for problem in (problem for problem in dict.fromkeys(file.problems) if problem in repeated):
            names.setdefault(problem, []).append(file.path.name)
    for problem, own in names.items():
        say(f"In {len(own):,} files ({', '.join(own[:_NAMED])}{', …' * (len(own) > _NAMED)}): {problem}\n")


def _describe_dictionary(dictionary: "DictionaryCheck") -> None:
    _say_kind(dictionary, f"dictionary ({dictionary.format})")
    say(f"  {dictionary.amount}")
    _say_roles(dictionary.roles)
    say(f"\n    {dictionary.example}\n")
    _say_problems(dictionary.problems)


def _describe_check(file: "FileCheck", repeated: Container[Message]) -> None:
    """The problems that are `repeated` in other files are told once, after all of them."""
    _say_kind(file, file.format, file.languages)
    states = [f"{file.glossed:,} glossed ({file.glossed / max(file.words, 1):.0%})"]
    if file.suggested:
        states.append(f"{file.suggested:,} suggested")
    if file.doubtful:
        states.append(f"{file.doubtful:,} unreviewed and in doubt")
    if file.guesses > file.doubtful:
        states.append(f"{file.guesses - file.doubtful:,} guessed by another program")
    say(f"  {count(file.sentences, 'sentence')}, {count(file.words, 'word')}: {', '.join(states)}")
    _say_roles(file.roles)
    if file.unread:
        say(f"  {'not used:':13}{', '.join(file.unread)}")
    if file.sample:
        say("\n" + "\n".join("    " + line for line in output.interlinear(file.sample)) + "\n")
    own = [problem for problem in file.problems if problem not in repeated]
    if file.problems and not own:
        say("  It shares what looks wrong with other files: see below.\n")
    else:
        _say_problems(own)


@click.command(short_help="Turn suggestions into your own work.")
@options.paths
@click.option("--all", "everything", is_flag=True, help="Accept every suggestion.")
@click.option(
    "--min-confidence", type=options.SHARE, metavar="P", help="Accept those with at least this confidence (0 to 1)."
)
@options.lexicon
@click.option("--lift", type=options.PATH, help="Write the morphemes that have no lexicon entry to this new LIFT file.")
@options.dry_run
@options.selection
@options.reading
def accept(**values: Any) -> None:
    """Take the flags off igtassist's suggestions in PATH. They then count as your work, and are learned from."""
    if values["everything"] == (values["min_confidence"] is not None):
        raise click.UsageError("Say which suggestions to accept: either --all or --min-confidence P.")
    from igtassist.workflows import summaries
    from igtassist.workflows.settle import accept_files

    project = options.open_project()
    report = accept_files(
        project, min_confidence=values["min_confidence"] or 0.0, lift=values["lift"], dry_run=values["dry_run"]
    )
    output.say_summary(summaries.of_settling(report, "accept", dry_run=values["dry_run"]))
    output.finish(report)


@click.command(short_help="Remove suggestions again.")
@options.paths
@options.dry_run
@options.selection
@options.reading
def reject(**values: Any) -> None:
    """Remove igtassist's suggestions from PATH. Whatever you have edited or confirmed stays."""
    from igtassist.workflows import summaries
    from igtassist.workflows.settle import reject_files

    project = options.open_project()
    report = reject_files(project, dry_run=values["dry_run"])
    output.say_summary(summaries.of_settling(report, "remove", dry_run=values["dry_run"]))
    output.finish(report)


@click.command(short_help="Take back the last command or review.")
@options.paths
def undo(paths: tuple[str, ...]) -> None:
    """Take back the last command or review that changed the files in PATH. Run it again for the one before.

    A word that has been changed since stays as it is, and is named.
    """
    from igtassist.workflows import summaries
    from igtassist.workflows.undo import undo_files

    report = undo_files(paths)
    output.say_summary(summaries.of_undoing(report))
    output.finish(report)


@click.command(short_help="Convert files or whole folders to another format.")
@options.paths
@click.option(
    "--to",
    type=click.Choice(WRITABLE, case_sensitive=False),
    required=True,
    metavar="FORMAT",
    help=f"One of: {', '.join(WRITABLE)}.",
)
@click.option("-o", "--output", type=options.PATH, required=True, help="A file for one input file, else a folder.")
@click.option("--overwrite", is_flag=True, help="Replace files that are there already. Inputs are never replaced.")
@click.option("--update", is_flag=True, help="Convert only what has changed since the last run.")
@click.option("--split", is_flag=True, help="Write a file for each text.")
@click.option(
    "--join",
    is_flag=True,
    help="Write one website (html), dataset (cldf) or document (docx, latex, expex) of all files.",
)
@click.option(
    "--sentences",
    multiple=True,
    metavar="WHICH",
    help="Only these, by reference, range or search, as in 12,20-25 or gloss:PL.",
)
@options.selection
@click.option(
    "--lines",
    multiple=True,
    metavar="LINES",
    help=f"Only these lines, of: {', '.join(LINES)}. [default for examples: {','.join(DEFAULT_LINES)}]",
)
@click.option("--reviewed-only", is_flag=True, help="Leave out the suggestions and guesses that nobody has reviewed.")
@click.option("--title", default="", help="The title of a website.")
@click.option("--no-sound", is_flag=True, help="Copy no recordings into a website.")
@click.option("--strict", is_flag=True, help="Fail a file that would lose anything.")
@click.option(
    "--jobs", type=click.IntRange(1, 60), metavar="N", help="How many files to convert at once. [default: all cores]"
)
@options.as_json
@options.lexicon
@options.language
@options.reading
def convert(**values: Any) -> None:
    """Write each file in PATH anew in another format. Folders are mirrored, and the originals stay as they are.

    docx, latex, expex and html are numbered examples, which end with a list of their abbreviations.
    """
    from igtassist.workflows.convert import convert_files

    conversion = _conversion(values)
    project = options.open_project()
    with output.progress_bar() as progress:
        report = convert_files(project, values["output"], conversion, jobs=values["jobs"], progress=progress)
    if values["as_json"]:
        files = {name: list(map(_converted_json, getattr(report, name))) for name in ("converted", "unchanged")}
        output.say_json(files | output.notes_json(report))
    elif report.converted or report.unchanged or len(report.failed) > 1:
        _describe_conversion(report, values["output"])
    output.finish(report)


def _conversion(values: dict[str, Any]) -> "Conversion":
    from igtassist.errors import IgtError
    from igtassist.workflows.conversion import Conversion
    from igtassist.workflows.publishing.choice import Choice, lines_named

    plain = {name: values[name] for name in ("to", "overwrite", "split", "strict", "update", "join", "title")}
    try:
        lines = lines_named(values["lines"])
        choice = Choice(values["sentences"], values["text"], values["speaker"], lines, values["reviewed_only"])
        return Conversion(**plain, choice=choice, sound=not values["no_sound"])
    except IgtError as error:
        raise click.UsageError(str(error)) from error


def _describe_conversion(report: "ConvertReport", folder: Path) -> None:
    """A terminal has no room for the losses of a whole archive, so most are added up."""
    from igtassist.workflows import summaries

    say(summaries.converted_in_all(report, folder))
    lossy = [file for file in report.converted if file.losses]
    if lossy:
        say(summaries.NOT_CARRIED_OVER)
    for file in lossy[:_LOSSY_FILES]:
        if len(report.outputs) > 1:
            say(f"  {file.output}")
        for loss in file.lost:
            say(f"  - {loss}")
    rest: Counter[str] = Counter()
    for what, _, number in (loss for file in lossy[_LOSSY_FILES:] for loss in file.losses):
        rest[what] += number
    if rest:
        say(f"  In {count(len(lossy) - _LOSSY_FILES, 'more file')}, which --json lists one by one:")
        for what, number in rest.most_common(_ADDED_LOSSES):
            say(f"  - {what}: {number:,}")


def _converted_json(file: "Converted") -> dict[str, Any]:
    losses = [{"what": what, "tier": tier, "count": number} for what, tier, number in file.losses]
    return {"path": file.path, "output": file.output, "lost": file.lost, "losses": losses}
