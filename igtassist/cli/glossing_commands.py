"""The commands that train or use a model: suggest, train and evaluate."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from igtassist.cli import options, output
from igtassist.cli.output import count, say

if TYPE_CHECKING:
    from igtassist.workflows.evaluate import Trial
    from igtassist.workflows.suggest import FileReport, Learned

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
    from igtassist.workflows.suggest import Request, suggest_files

    given = options.Given(values)
    request = Request(
        given["output"],
        given["overwrite"],
        given["dry_run"],
        given["refresh"],
        given["replace_guesses"],
        given["min_confidence"],
        given.selection,
    )
    with output.progress_bar() as progress:
        report = suggest_files(given["paths"], given.learning, request, progress)
    if report.files:
        for learned in report.learned:
            _describe_learning(learned, several=len(report.learned) > 1)
    for file in report.files:
        _describe_filling(file, dry_run=request.dry_run)
    if request.dry_run:
        say("This was a dry run: nothing was written.")
    elif kinds := [
        "notes" if f.notes else f.format.replace("backslash", "toolbox")
        for f in report.files
        if f.filled or (f.written and f.notes)
    ]:
        for kind in (kind for kind in _HOW_TO_SEE if kind in kinds):
            say("\n" + _HOW_TO_SEE[kind])
        if set(kinds) & _HOW_TO_SEE.keys() - {"fwdata"}:
            say(
                "\nOr use `igtassist review` to go through them in your browser. `igtassist accept` keeps them; "
                "`igtassist reject` removes them."
            )
    output.finish(report)


def _describe_learning(learned: "Learned", *, several: bool) -> None:
    parts = [f"Learned from {count(learned.words, 'glossed word')}"]
    if learned.gloss_language:
        parts.append(f"with glosses in {learned.gloss_language!r}")
    if several:
        parts.append(f"for the language of {learned.files[0]}")
    say(", ".join(parts) + ".")
    for path in learned.dictionaries:
        say(f"Used the dictionary in {path}.")


def _describe_filling(file: "FileReport", *, dry_run: bool) -> None:
    unit = "wordform" if file.format == "fwdata" else "word"
    done = f"{'would fill' if dry_run else 'filled'} {count(file.filled, unit)} ({file.unsure:,} unsure)"
    say(f"{file.path}: {done}, skipped {file.left.total():,}.")
    for reason, number in file.left.most_common():
        say(f"  Skipped {count(number, unit)} {reason}.")
    if file.unlinked:
        say(f"  {file.unlinked:,} have a morpheme that the lexicon lacks: see their glosses on the Word Gloss line.")
    if file.guesses:
        remedy = "; --replace-guesses replaces them" if file.format == "flextext" else ""
        say(f"  Kept another program's guess for {count(file.guesses, 'word')}{remedy}.")
    if file.doubtful:
        say(f"  {count(file.doubtful, 'flagged word')} no longer match their record, and stay unreviewed.")
    if file.waiting:
        say(f"  {count(file.waiting, 'earlier suggestion')} still to review; --refresh makes them anew.")
    if file.losses:
        say(f"  Not carried over to {file.format}: {'; '.join(map(str, file.losses))}.")
    for label, path in (
        ("Written to", file.written if file.written != file.path else None),
        ("Backup", file.backup),
        ("To import into FLEx", file.notes),
    ):
        if path:
            say(f"  {label}: {path}")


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

    given = options.Given(values)
    with files.explained(given["output"], "written"):
        store.check_folder(given["output"])
    with output.progress_bar() as progress:
        glosser, outcome = train_model(given["paths"], given.learning, progress)
    store.save(glosser, given["output"])
    say(f"Learned from {count(glosser.glossed_words, 'glossed word')}. The model is in {given['output']}.")
    output.finish(outcome)


@click.command(short_help="See how many suggestions will be right.")
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=options.PATH)
@click.option("--gold", type=options.PATH, help="The file with the right glosses.")
@click.option("--pred", type=options.PATH, help="The file to score against --gold.")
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
    from igtassist.workflows.evaluate import score_files, try_corpus

    given = options.Given(values)
    if given["gold"]:
        scores = score_files(given["gold"], given["pred"], given.reading, given["train"])
        if given["as_json"]:
            output.say_json(scores)
        else:
            _describe_scores(scores)
        return
    with output.progress_bar() as progress:
        trial = try_corpus(given["paths"], given.learning, progress)
    if given["as_json"]:
        confusions = [dict(zip(("right", "suggested", "count"), row, strict=True)) for row in trial.confusions]
        about = {key: asdict(trial)[key] for key in ("held_out", "learned_from", "lookup")}
        output.say_json({**trial.scores, **about, "confusions": confusions, **output.notes_json(trial)})
    else:
        _describe_trial(trial)
    output.finish(trial)


def _describe_scores(scores: Mapping[str, float]) -> None:
    for name, value in scores.items():
        style = "," if isinstance(value, int) else ".2f" if name == "edit_distance" else ".2%"
        say(f"{name.replace('_', ' '):40}{value:>8{style}}")


def _describe_trial(trial: "Trial") -> None:
    scores, lookup = trial.scores, trial.lookup
    say(
        f"Learned from {count(trial.learned_from, 'glossed word')}, and glossed {int(scores['words']):,} others anew "
        f"({trial.held_out}).\n"
    )
    say(
        f"About {100 * scores['word_accuracy']:.0f} in 100 suggestions will be fully right. "
        f"FLEx-style guessing (lookup) gets {100 * lookup['word_accuracy']:.0f}.\n"
    )
    say(f"{'':28}{'words':>7}{'igtassist':>11}{'lookup':>8}")
    for label, kind in (("glossed somewhere before", "seen"), ("never glossed before", "unseen")):
        if scores[f"{kind}_words"]:
            say(
                f"  {label:26}{scores[f'{kind}_words']:>7,}{scores[f'{kind}_word_accuracy']:>11.0%}"
                f"{lookup[f'{kind}_word_accuracy']:>8.0%}"
            )
    say(f"\nThe right analysis was among the first three for {scores['top_three_accuracy']:.0%} of the words.")
    if scores["sure_share"]:
        say(
            f"{scores['sure_share']:.0%} of the words were not flagged unsure, "
            f"and {scores['sure_word_accuracy']:.0%} of those were right."
        )
    if scores["words"] < 200:
        say("So few words give only a rough idea.")
    if trial.confusions:
        say("\nThe commonest confusions:")
    for right, ours, number in trial.confusions:
        say(f"  {number:>4} × {ours} where you have {right}")
