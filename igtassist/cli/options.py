"""Options that several commands share, and their defaults from igtassist.toml."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from igtassist.cli.output import say
from igtassist.models.settings import DEVICES, ENGINES

if TYPE_CHECKING:
    from igtassist.project.project import Project

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
SHARE = click.FloatRange(0, 1)


class _Setting(click.ParamType):  # type: ignore[type-arg]
    """A value that is checked as it would be in igtassist.toml."""

    def __init__(self, name: str) -> None:
        self.name = name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from igtassist.project import settings_file

        check = settings_file.tier_setting if self.name == "tier" else settings_file.encoding_setting
        try:
            return check(str(value))
        except settings_file.SettingError as error:
            self.fail(str(error), param, ctx)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


paths = _together(click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH))
as_json = _together(click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."))
dry_run = _together(click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing."))
skip = _together(
    click.option("--skip", multiple=True, metavar="PLACE", help="Leave this place as it is, named as it is listed.")
)
lexicon = _together(
    click.option(
        "--lexicon",
        multiple=True,
        type=PATH,
        help="A dictionary: LIFT, Toolbox, ELAN, CLDF, a spreadsheet or a FLEx backup.",
    )
)
extra_training = _together(
    click.option("--train", multiple=True, type=PATH, help="More glossed files or folders to learn from.")
)
saved_model = _together(
    click.option("--model", type=PATH, help="Use a model saved by `igtassist train`, and train none.")
)
reading = _together(
    click.option(
        "--tier",
        multiple=True,
        type=_Setting("tier"),
        metavar="ROLE=PATTERN",
        help="Say which tiers, markers or columns have a role, as in gloss=ge@*.",
    ),
    click.option(
        "--gloss-lang", default="", metavar="CODE", help="The language of the glosses. [default: the most used]"
    ),
    click.option(
        "--encoding", default="", type=_Setting("encoding"), help="The code page of text files that are not Unicode."
    ),
)
selection = _together(
    click.option("--text", multiple=True, metavar="TITLE", help="Only texts with this title; * is a wildcard."),
    click.option("--speaker", multiple=True, metavar="NAME", help="Only this speaker; * is a wildcard."),
)
language = _together(
    click.option("--language", default="", metavar="CODE", help="The language of all files that declare none.")
)
engine = _together(
    language,
    click.option(
        "--engine",
        type=click.Choice(list(ENGINES)),
        default="default",
        metavar="NAME",
        help=f"One of: {', '.join(ENGINES)}. All but default and lookup need torch.",
    ),
    click.option(
        "--translation-encoder",
        default="",
        metavar="NAME",
        help="A pretrained BERT or T5 model: a hub name or a folder.",
    ),
    click.option(
        "--ensemble", type=click.IntRange(1, 50), default=1, metavar="N", help="Train N models, and let them vote."
    ),
    click.option("--device", type=click.Choice(DEVICES), default="auto", help="Where the network runs."),
    click.option(
        "--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="The same seed gives the same model."
    ),
)


def typed() -> dict[str, Any]:
    """The running command's options that were typed, and not left to their defaults."""
    context = click.get_current_context()
    is_typed = {name for name in context.params if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    return {name: value for name, value in context.params.items() if name in is_typed}


def open_project() -> "Project":
    """The running command's project. What was typed prevails over igtassist.toml."""
    from igtassist.project.project import Project, UnusedOptionError

    given = typed()
    project = Project.open(given.get("paths", ()), given)
    for path in project.settings_files:
        say(f"Using the settings in {path}.", err=True)
    try:
        if "engine" in click.get_current_context().params:
            project.check_engine()
    except UnusedOptionError as error:
        raise click.UsageError(str(error)) from error
    return project
