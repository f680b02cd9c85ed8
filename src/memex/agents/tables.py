"""What is installed, and where each agent looks for it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Agent:
    signs: tuple[str, ...]
    skills: str
    servers: str
    servers_key: str
    hooks: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Hook:
    event: str
    arguments: str
    timeout: int  # Seconds.


AGENTS = {
    "claude": Agent(
        signs=(".claude", "CLAUDE.md", ".mcp.json"),
        skills=".claude/skills",
        servers=".mcp.json",
        servers_key="mcpServers",
        hooks=".claude/settings.json",
    ),
    "codex": Agent(
        signs=(".codex", ".agents", "AGENTS.md"),
        skills=".agents/skills",
        servers=".codex/config.toml",
        servers_key="mcp_servers",
        hooks=".codex/hooks.json",
    ),
}
SKILLS = ("memex-save", "memex-ask", "memex-audit")
HOOKS = (Hook(event="SessionStart", arguments="status", timeout=15),)
