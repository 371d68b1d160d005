import os
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save all accounts, texts and results in FILE. The site can stay up."""
    from stylosite.commands.session import session
    from stylosite.embedded.home import secret_key

    with session(workers=False, migrate=False):
        from stylosite.operating.backups import back_up

        # Published links are signed, so a key that only the home knows must travel with them.
        back_up(file, secret_key="" if os.environ.get("SECRET_KEY") else secret_key())
    click.echo(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete all that the site holds now.")
def restore(file: Path, replace: bool) -> None:
    """Put the site back as it was when FILE was saved. Stop the site first."""
    from stylosite.commands.session import session
    from stylosite.embedded.home import set_secret_key

    with session(workers=False, migrate=False):
        from stylosite.operating import backups

        if key := backups.restore(file, replace=replace).secret_key:
            set_secret_key(key)
    click.echo(f"Restored {file}.")
