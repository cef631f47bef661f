"""Reads the files of one folder, and writes there when you approve. What it reads goes to the model.

python examples/agents/files.py notes/ "Sum up meeting.txt in summary.txt"
"""

import sys
from pathlib import Path

from byline import Agent, Context, Tool


def inside(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not path.is_relative_to(folder):
        raise PermissionError(f"{name} is outside the folder.")
    return path


def list_files(folder: Context[Path]) -> list[str]:
    """The names of the files."""
    return sorted(path.name for path in folder.iterdir() if path.is_file())


def read_file(name: str, folder: Context[Path]) -> str:
    """A file's text."""
    return inside(folder, name).read_text("utf-8")


def write_file(name: str, text: str, folder: Context[Path]) -> str:
    """Makes a file, or replaces all of its text."""
    inside(folder, name).write_text(text, "utf-8")
    return "Written."


agent = Agent(
    instructions="Work on the user's files as asked.",
    tools=[list_files, read_file, Tool(write_file, needs_approval=True)],
    approve=lambda tool, arguments: input(f"{tool} {arguments}\nAllow it? [y/N] ").lower() == "y",
)

if __name__ == "__main__":
    print(agent.invoke(sys.argv[2], context=Path(sys.argv[1]).resolve()).output)
