"""A model rules on what code cannot. Code confirms each quote that it gives."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from byline.article import Evidence
from byline.checks.judge_input import JudgeBatch, JudgeInput, judge_batches
from byline.checks.rules.citations import has_particulars
from byline.errors import JobError
from byline.prompting import Templates
from byline.text.folding import squeeze
from byline.text.scripts import count_tokens
from byline.threads import parallel_map

_ANSWER = re.compile(
    r"""<(supported|unsupported|no_claim)\s+id\s*=\s*["']?(\d{1,4})["']?\s*(?:/>|>([^<]*)(</)?)""",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"\.\.\.|…+")
_SHORTEST_QUOTE = 3  # Tokens. "the" is in every source.
_LONGEST_REASON = 300
_MAX_TOKENS, _MAX_TOKENS_A_CLAIM = 500, 150


@dataclass(frozen=True)
class Ruling:
    """With the verdict `failed`, `reason` is the cause."""

    verdict: Literal["supported", "unsupported", "no_claim", "failed"]
    reason: str = ""
    evidence: tuple[Evidence, ...] = ()
    is_final: bool = True


class Judge:
    """`ask(system, message, room)` returns the model's reply, or raises JobError."""

    def __init__(self, ask: Callable[[str, str, int], str], templates: Templates) -> None:
        self._ask = ask
        self._templates = templates

    def rule(self, cases: Sequence[JudgeInput]) -> dict[JudgeInput, Ruling]:
        """First on the best passages. What that leaves rejected or unanswered, on the whole sources."""
        first = self._hear(cases, is_whole=False)
        again = [case for case in cases if not first[case].is_final]
        # By source, so that few calls need the same one.
        again.sort(key=lambda case: [page.number for page in case.sentence.pages])
        second = self._hear(again, is_whole=True)
        return first | {
            case: ruling
            for case, ruling in second.items()
            if ruling.verdict != "failed" or first[case].verdict == "failed"
        }

    def _hear(self, cases: Sequence[JudgeInput], is_whole: bool) -> dict[JudgeInput, Ruling]:
        heard = parallel_map(self._call, judge_batches(cases, is_whole))
        return {case: ruling for rulings in heard for case, ruling in rulings.items()}

    def _call(self, dossier: JudgeBatch) -> dict[JudgeInput, Ruling]:
        max_tokens = _MAX_TOKENS + _MAX_TOKENS_A_CLAIM * len(dossier.cases)
        try:
            reply = self._ask(self._templates("judge"), dossier.message(self._templates), max_tokens)
        except JobError as error:
            return dict.fromkeys(dossier.cases, Ruling("failed", str(error)))
        answers: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for verdict, number, text, is_closed in _ANSWER.findall(reply):
            if is_closed or not text.strip():
                answers[int(number)][verdict.lower()].append(html.unescape(text).strip())
        rulings = {case: _ruling(case, answers[number]) for number, case in enumerate(dossier.cases, 1)}
        for case, ruling in rulings.items():
            if ruling.verdict == "failed" or (
                ruling.verdict == "unsupported" and not dossier.has_all_of(case)
            ):
                rulings[case] = replace(ruling, is_final=False)
        return rulings


def _ruling(case: JudgeInput, answers: dict[str, list[str]]) -> Ruling:
    if "unsupported" in answers:
        reason = " ".join(answers["unsupported"][0].split())[:_LONGEST_REASON]
        return Ruling("unsupported", reason or "The judge found no passage that bears it out.")
    if "supported" in answers:
        evidence = [each for quote in answers["supported"] for each in _confirmed(quote, case)]
        if not evidence:
            return Ruling("failed", "It quoted words that are not in the cited source.")
        return Ruling("supported", evidence=tuple(dict.fromkeys(evidence)))
    if "no_claim" not in answers:
        return Ruling("failed", "Its reply held no verdict that could be read.")
    if case.sentence.role != "heading" and has_particulars(case.sentence):
        return Ruling("failed", "It saw no claim in a figure or a quotation.")
    return Ruling("no_claim")


def _confirmed(quote: str, case: JudgeInput) -> list[Evidence]:
    """The source's own spelling of the quote. One with an ellipsis needs all of its parts."""
    if whole := _found(quote, case):
        return [whole]
    parts = [_found(part, case) for part in _ELLIPSIS.split(quote) if squeeze(part)]
    return [part for part in parts if part] if all(parts) else []


def _found(quote: str, case: JudgeInput) -> Evidence | None:
    wanted = squeeze(quote)
    for page in dict.fromkeys([*(line.page for line in case.lines), *case.sentence.pages]):
        near = [
            line for line in (*case.lines, page.title) if line.page is page and wanted in squeeze(line.text)
        ]
        if not wanted or not (lines := near[:1] or page.find(quote)):
            continue
        evidence = page.evidence(lines[0], lines[-1])
        if count_tokens(wanted) >= _SHORTEST_QUOTE or wanted == squeeze(evidence.quote):
            return replace(evidence, quote=quote) if quote in evidence.quote else evidence
    return None
