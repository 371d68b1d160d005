import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--demo", is_flag=True, help="Load a demo project with a finished attribution.")
@click.option(
    "--workers/--no-workers", default=True, help="Run the workers too, or leave them to `stylosite worker`."
)
@click.option(
    "--sign-in-link/--no-sign-in-link",
    default=None,
    help="Print a link that signs in the local user. By default, only if the site is for this machine alone.",
)
def serve(port: int, host: str, demo: bool, workers: bool, sign_in_link: bool | None) -> None:
    """Run the site and its workers until Ctrl-C."""
    from stylosite.commands.handover import installation
    from stylosite.commands.session import session
    from stylosite.embedded import web
    from stylosite.embedded.programs import until_interrupted

    # Before the embedded servers add their addresses to the environment.
    installed = installation()
    with (
        until_interrupted(),
        web.listen(host, port) as listener,
        _linked_to(f"http://{web.address(listener)}") as url,
        session(workers=workers),
        web.web_server(listener) as wait_for_answer,
    ):
        from django.db import connections

        from projects.accounts import local_user, sign_in_path
        from stylosite.commands.hosting import hosting_commands

        if demo:
            from stylosite.demo import load_demo

            load_demo(local_user())
        wait_for_answer()
        lines = [f"Stylosite is running at {url}/"]
        if sign_in_link is None:
            # Others may read the logs of a team's server, including one behind a proxy on this machine.
            sign_in_link = web.is_private(listener) and not os.environ.get("ALLOWED_HOSTS")
        if sign_in_link:
            lines.append(f"Sign in with this link, which works once: {url}{sign_in_path(local_user())}")
        connections.close_all()
        with hosting_commands(installed) if workers else nullcontext():
            click.echo("\n".join([*lines, "Press Ctrl-C to stop."]))
            threading.Event().wait()


@contextmanager
def _linked_to(url: str) -> Iterator[str]:
    """Links in mail lead to this address, unless the settings give a public one."""
    if not os.environ.get("SITE_URL") and not os.environ.get("ALLOWED_HOSTS"):
        os.environ["SITE_URL"] = url
    yield url
