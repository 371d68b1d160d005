import click


@click.command()
def options() -> None:
    """List every job type and method, with the options that --set takes."""
    from stylolib.questions.reference import reference_page

    click.echo(reference_page(), nl=False)
