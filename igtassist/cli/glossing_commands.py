"""The commands that train or use a model: suggest, train and evaluate."""

from collections.abc import Mapping
from typing import Any

import click

from igtassist.cli import options, output
from igtassist.cli.output import say
from igtassist.messages.numbers import count


@click.command(short_help="Gloss what is not glossed yet, flagged for review.")
@options.paths
@options.extra_training
@options.lexicon
@options.saved_model
@click.option(
    "-o", "--output", type=options.PATH, help="Write a copy: a file, whose suffix picks the format, or a folder."
)
@click.option("--overwrite", is_flag=True, help="With -o: also replace a file that someone may have worked in.")
@options.dry_run
@click.option("--refresh", is_flag=True, help="Replace earlier suggestions that nobody has touched.")
@click.option("--replace-guesses", is_flag=True, help="Also replace what FLEx or Paratext marked as a guess.")
@click.option(
    "--min-confidence",
    type=options.SHARE,
    default=0.0,
    metavar="P",
    help="Leave words empty below this confidence (0 to 1).",
)
@options.selection
@options.reading
@options.engine
def suggest(**values: Any) -> None:
    """Learn from the glossed words in PATH, and fill in the others, flagged for review.

    PATH is a file or a folder. Files are changed in place, with a backup, and `igtassist reject` undoes it.
    """
    from igtassist.workflows import summaries
    from igtassist.workflows.suggest import Request, suggest_files

    project = options.open_project()
    request = Request(
        values["output"],
        values["overwrite"],
        values["dry_run"],
        values["refresh"],
        values["replace_guesses"],
    )
    with output.progress_bar() as progress:
        report = suggest_files(project, request, progress)
    output.say_summary(summaries.of_suggesting(report, dry_run=request.dry_run))
    output.finish(report)


@click.command(short_help="Save a model, to use again or to share.")
@options.paths
@click.option(
    "-o", "--output", type=options.PATH, required=True, metavar="DIR", help="The folder to save the model in."
)
@options.lexicon
@options.reading
@options.engine
def train(**values: Any) -> None:
    """Train a model on the glossed words in PATH, and save it for `suggest --model`.

    The model holds the glossed sentences, so share it only with people who may see them.
    """
    from igtassist import files
    from igtassist.models import store
    from igtassist.workflows.train import train_model

    project = options.open_project()
    with files.explained(values["output"], "written"):
        store.check_folder(values["output"])
    with output.progress_bar() as progress:
        glosser, outcome = train_model(project, progress)
    store.save(glosser, values["output"])
    say(f"Learned from {count(glosser.glossed_words, 'glossed word')}. The model is in {values['output']}.")
    output.finish(outcome)


@click.command(short_help="See how many suggestions will be right.")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=options.PATH)
@click.option("--gold", type=options.PATH, help="The file with the right glosses.")
@click.option("--pred", type=options.PATH, help="The file to score against --gold.")
@click.option("--folds", type=click.IntRange(2, 20), metavar="N", help="Hold out each of N parts in turn.")
@click.option("--predictions", type=options.PATH, help="Write the held-out sentences, glossed anew, to this new file.")
@options.as_json
@options.extra_training
@options.lexicon
@options.reading
@options.engine
def evaluate(**values: Any) -> None:
    """Hold out some glossed texts in PATH, gloss them anew, and say how many words came out right.

    With --gold and --pred, score one file against another instead. --train then tells seen words from unseen.
    """
    if bool(values["gold"]) != bool(values["pred"]) or bool(values["gold"]) == bool(values["paths"]):
        raise click.UsageError("Give either PATH, or both --gold and --pred.")
    if values["gold"] and (values["folds"] or values["predictions"]):
        raise click.UsageError("--folds and --predictions go with PATH, and not with --gold.")
    from igtassist.workflows import summaries
    from igtassist.workflows.evaluate import evaluate_corpus, score_files

    project = options.open_project()
    if values["gold"]:
        scores = score_files(values["gold"], values["pred"], project)
        if values["as_json"]:
            output.say_json(scores)
        else:
            _describe_scores(scores)
        return
    with output.progress_bar() as progress:
        trial = evaluate_corpus(project, progress, folds=values["folds"], predictions=values["predictions"])
    if values["as_json"]:
        confusions = [dict(zip(("right", "suggested", "count"), row, strict=True)) for row in trial.confusions]
        about = {key: getattr(trial, key) for key in ("held_out", "learned_from", "lookup")}
        output.say_json({**trial.scores, **about, "confusions": confusions, **output.notes_json(trial)})
    else:
        output.say_summary(summaries.of_trial(trial))
    output.finish(trial)


def _describe_scores(scores: Mapping[str, float]) -> None:
    for name, value in scores.items():
        style = "," if isinstance(value, int) else ".2f" if name == "edit_distance" else ".2%"
        say(f"{name.replace('_', ' '):40}{value:>8{style}}")
