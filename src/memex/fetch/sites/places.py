"""What an address on Reddit or GitHub stands for."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from memex.urls import host_of

RAW_HOST = "raw.githubusercontent.com"

_GITHUB_PATH = re.compile(
    r"/(?P<owner>[A-Za-z\d][\w-]*)/(?P<name>[\w.-]+?)(?:\.git)?"
    r"(?:/(?P<view>tree|blob|issues|pull)/(?P<rest>.+?))?"
)
_NOT_OWNERS = frozenset(
    "about account advisories apps blog codespaces collections contact copilot customer-stories "
    "dashboard education enterprise enterprises events explore features git-guides issues login "
    "marketplace mcp models new notifications organizations orgs pricing pulls readme resources "
    "search security sessions settings site solutions sponsors stars team topics trending "
    "user-attachments users".split()
)


@dataclass(frozen=True, slots=True)
class GitHubPlace:
    repository: str  # "owner/name"
    view: str  # "tree", "blob", "issues" or "pull"
    rest: str  # A branch and a path, or a number.

    @property
    def file(self) -> str:
        """The branch and path of the file that the address shows."""
        return self.rest if self.view == "blob" else f"{self.rest}/README.md"

    @property
    def file_url(self) -> str:
        return f"https://{RAW_HOST}/{self.repository}/{self.file}"

    @property
    def is_thread(self) -> bool:
        return self.view in ("issues", "pull")


def github_place(url: str) -> GitHubPlace | None:
    if host_of(url) != "github.com":
        return None
    found = _GITHUB_PATH.fullmatch(urlsplit(url).path.rstrip("/"))
    if not found or found["owner"].lower() in _NOT_OWNERS:
        return None
    repository = f"{found['owner']}/{found['name']}"
    place = GitHubPlace(repository, found["view"] or "tree", found["rest"] or "HEAD")
    return None if place.is_thread and not place.rest.isdecimal() else place
