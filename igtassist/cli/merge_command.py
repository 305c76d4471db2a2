"""The command that brings analyses back into an ELAN file."""

from dataclasses import asdict
from typing import Any

import click

from igtassist.cli import options, output


@click.command(short_help="Bring analyses from FLEx or Toolbox back into the ELAN file.")
@click.argument("glossed", type=options.PATH)
@click.option("--into", "paths", required=True, type=options.PATH, metavar="ORIGINAL.eaf", help="The ELAN file.")
@click.option("-o", "--output", type=options.PATH, help="Write a copy, and leave the original as it is.")
@click.option("--overwrite", is_flag=True, help="With -o: also replace a file that someone may have worked in.")
@click.option("--replace", is_flag=True, help="Replace your analyses in the original where GLOSSED has others.")
@click.option("--all-lines", is_flag=True, help="Also add tiers for the lines that your corpus has none for.")
@click.option("--text", "titles", multiple=True, metavar="TITLE", help="The text to take; * is a wildcard.")
@click.option("--train", multiple=True, type=options.PATH, help="Glossed ELAN files whose tiers new ones follow.")
@options.dry_run
@options.as_json
@options.reading
def merge(**values: Any) -> None:
    """Put the analyses of GLOSSED under the sentences of the ELAN file that it came from.

    GLOSSED is a FLExText export, a FLEx backup or a Toolbox file. The transcription and all other tiers stay as they
    are, and whatever differs is listed. `igtassist undo` takes it back.
    """
    from igtassist.workflows.merge.merge import MergeRequest, merge_into
    from igtassist.workflows.merge.summaries import of_merging

    names = ("output", "overwrite", "dry_run", "replace", "all_lines", "titles")
    request = MergeRequest(**{name: values[name] for name in names})
    project = options.open_project()
    with output.progress_bar() as progress:
        report = merge_into(project, values["glossed"], request, progress)
    if values["as_json"]:
        output.say_json(asdict(report) | output.notes_json(report))
    else:
        output.say_summary(of_merging(report, dry_run=request.dry_run))
    output.finish(report)
