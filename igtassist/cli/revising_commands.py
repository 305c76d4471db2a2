"""The commands that look at a whole corpus, and change it: list, replace and lexicon."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from igtassist.choices import INVENTORIES
from igtassist.cli import options, output, revising_output
from igtassist.cli.output import say
from igtassist.messages.numbers import count

if TYPE_CHECKING:
    from igtassist.workflows.revising.findings import Finding
    from igtassist.workflows.revising.replace import ReplaceReport
    from igtassist.workflows.revising.texts import Texts

_KINDS = {
    "label": "A label, wherever it stands in a gloss.",
    "gloss": "A morpheme's whole gloss.",
    "category": "A category.",
    "spelling": "The spelling of a word or a morpheme, in the transcription too.",
    "analysis": 'Some morphemes, as in ik-ense ike-nse, or with glosses: "ik-ense go-PST".',
}


def _read_texts() -> "Texts":
    from igtassist.workflows.revising.texts import Texts

    project = options.open_project()
    with output.progress_bar() as progress:
        return Texts.read(project, progress)


@click.command("list", short_help="List the labels, morphemes or words, with their counts.")
@click.argument("what", type=click.Choice(INVENTORIES, case_sensitive=False))
@options.paths
@click.option("--sort", type=click.Choice(["count", "form", "gloss", "category"]), default="count", help="The order.")
@options.as_json
@options.language
@options.reading
def list_items(**values: Any) -> None:
    """List the labels, morphemes or words in PATH, each with its count, glosses, categories and variants."""
    from igtassist.workflows.revising.inventory import LEVELS, explain, items_of, sorted_by

    texts, what = _read_texts(), values["what"]
    lists = {language: sorted_by(items_of(language, LEVELS[what]), values["sort"]) for language in texts.languages}
    if what == "labels":
        explain(chain.from_iterable(lists.values()), texts.explanations())
    if values["as_json"]:
        rows = [revising_output.item_json(item) | {"language": own.name} for own in lists for item in lists[own]]
        output.say_json({what: rows, **output.notes_json(texts.outcome)})
    else:
        for language, items in lists.items():
            say(f"{count(len(items), what[:-1])} in {language.name}")
            revising_output.say_items(items, what[:-1].title())
            say()
    output.finish(texts.outcome)


def _kinds(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, description in reversed(_KINDS.items()):
        command = click.option(f"--{name}", nargs=2, multiple=True, metavar="OLD NEW", help=description)(command)
    return command


@click.command(short_help="Change a label, gloss, spelling or analysis throughout.")
@options.paths
@_kinds
@click.option("--morph", default="", metavar="FORM", help="Only on this morph, such as ler or -ler.")
@options.selection
@options.skip
@click.option("--dry-run", is_flag=True, help="List each place in its context, and write nothing.")
@options.as_json
@options.reading
def replace(**values: Any) -> None:
    """Make one change throughout PATH, in all its files or in none. `igtassist undo` takes it back.

    Suggestions stay suggestions, and your own work stays yours.
    """
    given = [(kind, *pair) for kind in _KINDS for pair in values[kind]]
    if len(given) != 1:
        raise click.UsageError(f"Say what to replace, with one of: {', '.join(f'--{kind}' for kind in _KINDS)}.")
    from igtassist.errors import IgtError
    from igtassist.workflows.revising.replace import replace_in
    from igtassist.workflows.revising.replacements import Replacement

    try:
        kind, old, new = given[0]
        replacement = Replacement.of(kind, old, new, values["morph"])
    except IgtError as error:
        raise click.UsageError(output.harmless(str(error))) from error
    texts = _read_texts()
    with output.progress_bar() as progress:
        report = replace_in(texts, replacement, skip=values["skip"], dry_run=values["dry_run"], progress=progress)
    _tell(report, as_json=values["as_json"], dry_run=values["dry_run"])


def _tell(report: "ReplaceReport", *, as_json: bool, dry_run: bool = False) -> None:
    from igtassist.workflows.revising import summaries

    if as_json:
        files = [vars(file) | {"refused": list(map(str, file.refused))} for file in report.files]
        places = list(map(revising_output.place_json, report.places))
        about = {"replaced": report.replaced, "remembered": report.remembered, "files": files, "places": places}
        output.say_json(about | output.notes_json(report))
    else:
        for place in report.places if dry_run else ():
            revising_output.say_place(place)
        output.say_summary(summaries.of_replacing(report, dry_run=dry_run))
    output.finish(report)


def settle_findings(texts: "Texts", found: Sequence["Finding"], values: Mapping[str, Any]) -> None:
    """`check --fix` and `check --dismiss`."""
    from igtassist.workflows.revising import findings

    fixed, dismissed = (findings.named(found, values[name]) for name in ("fix", "dismiss"))
    if dismissed:
        findings.dismiss(texts.project, dismissed)
        say(f"Dismissed {count(len(dismissed), 'finding')}.", err=values["as_json"])
    if fixed:
        _tell(findings.fix(texts, fixed, skip=values["skip"]), as_json=values["as_json"])


@click.command(short_help="Write the texts' morphemes as a dictionary, or add them to yours.")
@options.paths
@click.option("-o", "--output", type=options.PATH, help="A new dictionary: .lift, .sfm, .xlsx, .csv or .tsv.")
@click.option("--add-to", type=options.PATH, metavar="DICTIONARY", help="Your LIFT, Toolbox, ELAN or CorpA dictionary.")
@click.option("--overwrite", is_flag=True, help="With -o: replace a file that is there already.")
@options.dry_run
@options.selection
@options.language
@options.reading
def lexicon(**values: Any) -> None:
    """Make entries of the morphemes that a person has confirmed in PATH. --add-to appends only the missing ones."""
    if bool(values["output"]) == bool(values["add_to"]):
        raise click.UsageError("Give either -o for a new dictionary, or --add-to for your own.")
    from igtassist.workflows.revising import summaries
    from igtassist.workflows.revising.lexicon import add_to_lexicon, write_lexicon

    texts, dry_run = _read_texts(), values["dry_run"]
    if values["output"]:
        report = write_lexicon(texts, values["output"], overwrite=values["overwrite"], dry_run=dry_run)
    else:
        report = add_to_lexicon(texts, values["add_to"], dry_run=dry_run)
    for entry in report.entries if dry_run else ():
        say(f"  {entry.form}: {'; '.join(sense.gloss for sense in entry.senses)}")
    output.say_summary(summaries.of_lexicon(report, adding=not values["output"], dry_run=dry_run))
    output.finish(report)
