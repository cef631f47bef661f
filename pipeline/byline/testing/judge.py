"""A stand-in for the judge."""

import re

_PASSAGE = re.compile(r'<p id="(\d+)">([^<]*)</p>')
_CLAIM = re.compile(r'<claim id="(\d+)" see="(\d*)')


def is_judge_request(system: str) -> bool:
    return '<supported id="' in system


def agreeable_judge(message: str) -> str:
    """A reply that supports every claim by quoting its first passage. One with no passage is no claim."""
    passages = dict(_PASSAGE.findall(message))
    return "\n".join(
        f'<supported id="{claim}">{passages[first]}</supported>' if first else f'<no_claim id="{claim}"/>'
        for claim, first in _CLAIM.findall(message)
    )
