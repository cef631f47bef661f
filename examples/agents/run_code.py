"""Runs the model's Python in a subprocess when you approve.

This is no sandbox. The code runs as you, with your files, network and credentials. Read it first.

python examples/agents/run_code.py "How many primes are there below 10,000?"
"""

import subprocess
import sys

from byline import Agent, Tool


def python(code: str) -> str:
    """Runs a Python program, and gives what it prints."""
    done = subprocess.run(
        [sys.executable, "-I", "-X", "utf8"], input=code.encode(), capture_output=True, timeout=30
    )
    return (done.stdout + done.stderr).decode(errors="replace")


def ask(tool: str, arguments: dict[str, str]) -> bool:
    # Control characters could hide a line from the person who reads it.
    print("".join(each if each.isprintable() or each == "\n" else ascii(each) for each in arguments["code"]))
    return input("This is no sandbox: the code can do all that you can. Run it? [y/N] ").lower() == "y"


agent = Agent(
    instructions="Work out answers by running code.",
    tools=[Tool(python, needs_approval=True)],
    approve=ask,
)

if __name__ == "__main__":
    print(agent.invoke(sys.argv[1]).output)
