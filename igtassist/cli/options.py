"""Options that several commands share, and their defaults from igtassist.toml."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from igtassist.cli.output import say
from igtassist.models.settings import DEVICES, ENGINES

if TYPE_CHECKING:
    from igtassist.converters.document import ReadOptions
    from igtassist.workflows.targets import Selection
    from igtassist.workflows.train import Learning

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
        help=f"One of: {', '.join(ENGINES)}.",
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


class Given:
    """A command's options: as typed, else as in igtassist.toml, else their defaults."""

    def __init__(self, values: dict[str, Any], *, unless: tuple[str, ...] = ()) -> None:
        from igtassist.workflows.options import Options

        self._values, source = values, click.get_current_context().get_parameter_source
        typed = {name: None if source(name) is ParameterSource.DEFAULT else value for name, value in values.items()}
        self.typed = {name: value for name, value in typed.items() if name not in unless}  # None if it was left out
        self._options = Options(values.get("paths") or (), self.typed)
        if self._options.file:
            say(f"Using the settings in {self._options.file}.", err=True)

    def __getitem__(self, name: str) -> Any:
        return self._options.get(name, self._values[name])

    @property
    def reading(self) -> "ReadOptions":
        return self._options.reading

    @property
    def selection(self) -> "Selection":
        return self._options.selection

    @property
    def learning(self) -> "Learning":
        from igtassist.workflows.options import UnusedOptionError

        try:
            return self._options.learning
        except UnusedOptionError as error:
            raise click.UsageError(str(error)) from error
