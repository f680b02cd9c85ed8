import click


@click.command("import")
def import_memories() -> None:
    raise NotImplementedError


@click.command("export")
def export_memories() -> None:
    raise NotImplementedError
