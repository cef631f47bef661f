"""`byline mcp`."""

from importlib.util import find_spec
from typing import Any

import click

from byline.cli.options import flags, typed
from byline.errors import UsageError


@click.command()
@click.option("--budget", metavar="USD", help="The most to spend until the server is started again.")
@flags("sources", "models", "limits", "language", "desk", "store", "concurrency")
def mcp(**options: Any) -> None:
    """Let another agent write and check articles, as an MCP server on stdio."""
    if not find_spec("mcp"):
        raise UsageError('The MCP SDK is not installed. In byline\'s checkout, run: pip install ".[mcp]"')
    from byline.mcp.server import build_server

    build_server(typed(options)).run()
