"""The command line: the only part that prints. Commands import their work late, so that help is quick."""

import atexit
import gc
import io
import sys

import click

from igtassist.cli import files_commands, glossing_commands, merge_command, output, revising_commands, tool_commands
from igtassist.errors import IgtError
from igtassist.version import VERSION


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of a linguist's work

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except IgtError as error:
            raise click.ClickException(output.harmless(str(error))) from error
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            from igtassist.project.outcome import fault

            raise click.ClickException(output.harmless(str(fault(error)))) from error
        except KeyboardInterrupt:
            click.echo("\nStopped. No file was left half-written.", err=True)
            ctx.exit(130)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        tool_commands.app,
        files_commands.check,
        glossing_commands.evaluate,
        glossing_commands.suggest,
        tool_commands.review,
        files_commands.accept,
        files_commands.reject,
        revising_commands.list_items,
        revising_commands.replace,
        revising_commands.lexicon,
        merge_command.merge,
        files_commands.undo,
        files_commands.convert,
        glossing_commands.train,
        tool_commands.plugin,
        tool_commands.cache,
    ],
)
@click.version_option(VERSION, prog_name="igtassist")
def igtassist() -> None:
    """Learn from the glossed part of a FLEx, ELAN or Toolbox corpus, and suggest glosses for the rest.

    Start with `igtassist app`. Or: `igtassist check FILE`, then `igtassist suggest FILE`.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows would write redirected output in a code page that has no IPA.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # Python would otherwise scan the whole corpus for garbage just before it ends
    # Wildcards are expanded later and only in paths, so that `--tier gloss=ge@*` stays as typed.
    igtassist(prog_name="igtassist", windows_expand_args=False)
