"""The `stylosite` command. Commands import what they need when they run, so that help comes at once."""

import atexit
import errno
import gc
import sys
from importlib import import_module

import click

from stylolib.errors import Refusal
from stylolib.memory import collect_rarely

# Each command, and the module of `stylosite.commands` that holds it.
COMMANDS = {
    "serve": "serve",
    "attribute": "jobs",
    "evaluate": "jobs",
    "run": "jobs",
    "replicate": "jobs",
    "report": "court",
    "reproduce": "court",
    "options": "options",
    "extract": "extract",
    "worker": "worker",
    "backup": "backup",
    "restore": "backup",
    "sign-in": "manage",
    "manage": "manage",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f"stylosite.commands.{COMMANDS[cmd_name]}"), cmd_name.replace("-", "_"))


@click.group(cls=Commands)
@click.version_option(package_name="stylosite")
def stylosite() -> None:
    """Find out who wrote a text."""


def main() -> None:
    collect_rarely()
    # Collecting all the modules on the way out would take longer than a small job.
    atexit.register(gc.freeze)
    try:
        sys.exit(stylosite(prog_name="stylosite", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as usage:
        click.echo(usage.format_message())
    except click.ClickException as error:
        click.echo(error.format_message(), err=True)
        sys.exit(error.exit_code)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit("The disk is full: free some space, then try again.")
    except click.Abort:
        sys.exit(130)
