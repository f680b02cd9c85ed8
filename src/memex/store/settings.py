"""`memex.toml`: the little that a memex says about itself."""

from dataclasses import dataclass

from memex.errors import SettingsError
from memex.model import layout
from memex.model.view import WikiView


@dataclass(frozen=True, slots=True)
class Settings:
    never_pages: tuple[str, ...] = ()


def read_settings(view: WikiView) -> Settings:
    text = view.read(layout.SETTINGS)
    if text is None:
        return Settings()
    import tomllib

    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"memex.toml is not valid TOML: {error}.", "Correct it.") from error
    table = {key.replace("_", "-"): value for key, value in table.items()}
    version, names = table.get("format", layout.FORMAT_VERSION), table.get("never-pages", [])
    if not isinstance(version, int):
        raise SettingsError(f"memex.toml gives {version!r} as its format.", "Write: format = 1")
    if version > layout.FORMAT_VERSION:
        raise SettingsError(
            f"This memex has format {version}, and this program knows {layout.FORMAT_VERSION}.",
            "Upgrade memex.",
        )
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SettingsError(
            "never-pages in memex.toml is not a list of names.",
            'Write it like this: never-pages = ["Reuters"]',
        )
    return Settings(tuple(names))
