"""Checks a draft."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from byline.article import Claim, Evidence, Problem
from byline.brief import Length
from byline.checks.judge import Judge
from byline.draft import Calculation, Draft
from byline.errors import JobError
from byline.source import Source
from byline.templates import as_text
from byline.text.citations import cited, without_citations
from byline.text.lengths import measure
from byline.text.sentences import sentence_spans

Check = Callable[[str, Sequence[Source]], str | None]


@dataclass(frozen=True)
class Report:
    claims: tuple[Claim, ...]
    title: Claim | None
    problems: tuple[Problem, ...]
    copied: tuple[int, ...]


class Checker:
    def __init__(
        self,
        *,
        judge: Judge | None = None,
        length: Length | None = None,
        language: str | None = None,
        may_copy: bool = False,
        today: date,
        topic: str = "",
        own_checks: Sequence[Check] = (),
        unmarked_cites_all: bool = False,
    ) -> None:
        self._judge, self._length = judge, length

    def check(
        self,
        draft: Draft,
        sources: Mapping[int, Source],
        calculations: Sequence[Calculation] = (),
        shown_urls: Collection[str] = (),
    ) -> Report:
        claims, problems = [], []
        for start, end in sentence_spans(draft.body):
            text = draft.body[start:end]
            numbers = tuple(n for n in cited(text) if n in sources)
            held = " ".join(sources[n].text for n in numbers)
            missing = [n for n in re.findall(r"\d+", without_citations(text)) if n not in held]
            claim = Claim(text, start, end, numbers, "unconfirmed" if numbers else "no_claim")
            if missing:
                claim = replace(claim, verdict="unsupported", reason=f"{missing[0]} is in no cited source.")
            claims.append(claim)
        asked = [at for at, claim in enumerate(claims) if claim.verdict == "unconfirmed"]
        if self._judge and asked:
            message = "\n".join(
                f'<p id="{at}">{as_text(sources[claims[at].sources[0]].text[:200])}</p>\n'
                f'<claim id="{at}" see="{at}">{as_text(claims[at].text)}</claim>'
                for at in asked
            )
            try:
                reply = self._judge._ask(self._judge._templates("judge"), message, 2000)
            except JobError as error:
                reply = ""
                problems.append(Problem("judge", str(error)))
            for at, quote in re.findall(r'<supported id="(\d+)">(.*?)</supported>', reply, re.S):
                claim = claims[int(at)]
                if quote in sources[claim.sources[0]].text:
                    evidence = (Evidence(claim.sources[0], quote, quote),)
                    claims[int(at)] = replace(claim, verdict="supported", evidence=evidence)
        if (length := self._length) and length.asked:
            actual = measure(draft.body, length.unit)
            if not length.shortest <= actual <= length.longest:
                problems.append(Problem("length", f"{actual} {length.unit}, not {length.target}."))
        return Report(tuple(claims), None, tuple(problems), ())
