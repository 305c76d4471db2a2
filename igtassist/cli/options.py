"""Options that several commands share, and their defaults from igtassist.toml."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from igtassist.choices import ROLES
from igtassist.models.settings import ENGINES, Settings

if TYPE_CHECKING:
    from igtassist.converters.document import ReadOptions
    from igtassist.workflows.targets import Selection
    from igtassist.workflows.train import Learning

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
SHARE = click.FloatRange(0, 1)


class _Tier(click.ParamType):  # type: ignore[type-arg]
    name = "tier"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[str, str]:
        role, _, pattern = str(value).partition("=")
        if role.strip().lower() not in ROLES or not pattern:
            self.fail(f"{value!r} is not ROLE=PATTERN. The roles are: {', '.join(ROLES)}.", param, ctx)
        return role.strip().lower(), pattern


class _Encoding(click.ParamType):  # type: ignore[type-arg]
    name = "encoding"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            "a".encode(value or "utf-8")
        except LookupError:
            self.fail(
                f"there is no encoding called {value!r}. Common ones are cp1252, cp1251 and mac-roman.", param, ctx
            )
        return str(value)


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
    click.option("--lexicon", multiple=True, type=PATH, help="A LIFT file, a FLEx backup, or a two-column CSV or TSV.")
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
        type=_Tier(),
        metavar="ROLE=PATTERN",
        help="Say which tiers or markers have a role, as in gloss=ge@*.",
    ),
    click.option(
        "--gloss-lang", default="", metavar="CODE", help="The language of the glosses. [default: the most used]"
    ),
    click.option("--encoding", default="", type=_Encoding(), help="The code page of text files that are not Unicode."),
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
    click.option(
        "--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", help="Where the network runs."
    ),
    click.option(
        "--seed", type=click.IntRange(0, 2**32), default=0, metavar="N", help="The same seed gives the same model."
    ),
)


class Given:
    """A command's options: as typed, else as in igtassist.toml, else their defaults."""

    def __init__(self, values: dict[str, Any], *, unless: tuple[str, ...] = ()) -> None:
        from igtassist.errors import FileError
        from igtassist.project import corpus, settings_file

        self.values, context = values, click.get_current_context()
        path = settings_file.find(corpus.as_paths(values.get("paths") or ()))
        stored = {key.replace("-", "_"): value for key, value in settings_file.read(path).items()} if path else {}
        self._stored: set[str] = set()
        for param in context.command.params:
            name = param.name or ""
            if (
                path
                and name in stored
                and name not in unless
                and context.get_parameter_source(name) is ParameterSource.DEFAULT
            ):
                try:
                    values[name] = param.type_cast_value(context, stored[name])
                except click.BadParameter as error:
                    raise FileError(path, f"{name.replace('_', '-')}: {error.message}") from error
                self._stored.add(name)
        if self._stored:
            click.echo(f"Using the settings in {path}.", err=True)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    @property
    def reading(self) -> "ReadOptions":
        from igtassist.converters.document import ReadOptions

        return ReadOptions(self["encoding"], self["gloss_lang"], self["tier"], tiers_optional="tier" in self._stored)

    @property
    def selection(self) -> "Selection":
        from igtassist.workflows.targets import Selection

        return Selection(self["text"], self["speaker"])

    @property
    def learning(self) -> "Learning":
        from igtassist.workflows.train import Learning

        settings = Settings(self["engine"], self["translation_encoder"], self["ensemble"], self["seed"], self["device"])
        if settings.translation_encoder and settings.engine not in ("default", "translation-attention"):
            raise click.UsageError(f"The {settings.engine} engine has no use for --translation-encoder.")
        return Learning(
            self.values.get("train", ()),
            self["lexicon"],
            self.values.get("model"),
            self["language"],
            settings,
            self.reading,
        )
