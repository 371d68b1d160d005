import click


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands, such as createsuperuser."""
    from stylosite.commands.session import session

    with session(workers=False, migrate=not any("migrat" in command for command in arguments[:1])):
        from django.core.management import execute_from_command_line

        execute_from_command_line(["stylosite manage", *arguments])


@click.command("sign-in")
@click.option("--site", default="http://127.0.0.1:8000", show_default=True, help="The site's address.")
def sign_in(site: str) -> None:
    """Print a link that signs in the local user, once."""
    from stylosite.commands.session import session

    with session(workers=False):
        from projects.accounts import local_user, sign_in_path

        click.echo(site.rstrip("/") + sign_in_path(local_user()))
