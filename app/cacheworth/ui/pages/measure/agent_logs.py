"""Offers the folders in which coding agents keep their logs."""

from PySide6.QtWidgets import QWidget

from cacheworth.logs.ledger.source import Source
from cacheworth.logs.read.agent_folders import agent_folders
from cacheworth.ui.dialogs import CANCEL, ask, tell

_NONE_FOUND = (
    "Claude Code, Codex CLI, Gemini CLI and pi have no logs in their usual folders. "
    "If yours are elsewhere, use “Open a folder…”."
)


def ask_agent_logs(parent: QWidget) -> Source | None:
    """Gives the folders of the agent that the person chooses. Nothing is read before that."""
    folders = {folder.agent: folder.paths for folder in agent_folders()}
    if not folders:
        tell(parent, "No coding agent’s logs were found", _NONE_FOUND)
        return None
    places = [f"{agent}: {', '.join(map(str, paths))}" for agent, paths in folders.items()]
    promise = "Only the one that you choose is read, and no prompt text is kept."
    agent = ask(
        parent, "Read a coding agent’s logs", "\n\n".join([*places, promise]), [CANCEL, *folders]
    )
    return Source(folders[agent]) if agent else None
