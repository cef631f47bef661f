"""`byline doctor`."""

import sys
from typing import Any

import click

from byline.cli.options import flags, typed
from byline.cli.output import emit
from byline.config import load_settings
from byline.text.lines import one_line


@click.command()
@flags("models", "sources", "store", "desk")
def doctor(**options: Any) -> None:
    """Try the credentials, models, search and store, and say how to mend each. Costs a fraction of a cent."""
    from byline.doctor import examine

    is_well = True
    for name, is_sound, message in examine(load_settings(typed(options))):
        emit(f"{'ok  ' if is_sound else 'FAIL'}  {name:11}  {one_line(message)}\n".encode())
        is_well &= is_sound
    sys.exit(0 if is_well else 1)
