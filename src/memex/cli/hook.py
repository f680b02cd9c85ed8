import click


@click.command()
def hook() -> None:
    raise NotImplementedError
