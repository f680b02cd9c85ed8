import click


@click.command()
def capture() -> None:
    raise NotImplementedError
