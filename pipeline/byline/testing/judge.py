"""A stand-in for the judge."""

import re

_PASSAGE = re.compile(r'<p id="(\d+)">([^<]*)</p>')
_CLAIM = re.compile(r'<claim id="(\d+)" see="(\d*)(.*?)(?=<claim id="|\Z)', re.DOTALL)
_HARD_DOUBT = re.compile(r"<doubt>\[(?:hard|working)\]")


def is_judge_request(system: str) -> bool:
    return '<supported id="' in system


def agreeable_judge(message: str) -> str:
    """A reply that agrees with each hard finding, and supports every other claim by its first passage.

    A claim with no passage is no claim.
    """
    passages = dict(_PASSAGE.findall(message))
    return "\n".join(
        f'<unsupported id="{claim}"/>'
        if _HARD_DOUBT.search(rest)
        else f'<supported id="{claim}">{passages[first]}</supported>'
        if first
        else f'<no_claim id="{claim}"/>'
        for claim, first, rest in _CLAIM.findall(message)
    )
