"""Where coding agents usually keep their logs. Nothing here opens a file or lists a folder."""

import os
from pathlib import Path
from typing import NamedTuple


class AgentFolder(NamedTuple):
    """An agent's folders on this computer, which are read together if the user chooses it."""

    agent: str
    paths: tuple[Path, ...]


def agent_folders() -> list[AgentFolder]:
    """List the agents whose usual folders exist."""
    home = Path.home()
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    claude = [Path(moved)] if moved else [home / ".claude", home / ".config" / "claude"]
    codex = Path(os.environ.get("CODEX_HOME") or home / ".codex")
    usual = {
        "Claude Code": [folder / "projects" for folder in claude],
        "Codex CLI": [codex / "sessions", codex / "archived_sessions"],
        "Gemini CLI": [home / ".gemini" / "tmp"],
        "pi": [home / ".pi" / "agent" / "sessions"],
    }
    found = {agent: tuple(filter(Path.is_dir, paths)) for agent, paths in usual.items()}
    return [AgentFolder(agent, paths) for agent, paths in found.items() if paths]
