"""A language model as the judge: the message that it is sent, and how its reply is read."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from byline.checks.judge import Doubt, JudgeBatch, Ruling
from byline.prompting import Templates
from byline.source import site_of

_ANSWER = re.compile(
    r"<(?P<verdict>supported|unsupported|no_claim)\s(?P<attributes>[^<>]{0,1000}?)"
    r"(?:/>|>(?P<text>(?:[^<]|</?quote>)*)(?P<closed></)?)",
    re.IGNORECASE,
)
_ID = re.compile(r"""\bid\s*=\s*["']?(\d{1,4})""", re.IGNORECASE)
_WORKING = re.compile(r"""\bworking\s*=\s*(["'])(.*?)\1""", re.IGNORECASE | re.DOTALL)
_QUOTE = re.compile(r"<quote>([^<]*)(?:</quote>)?|</quote>", re.IGNORECASE)
_LONGEST_REASON = 300
_MAX_TOKENS, _MAX_TOKENS_A_CLAIM = 500, 150


class LLMJudge:
    """`ask(system, message, max_tokens)` returns the model's reply, or raises JobError."""

    def __init__(self, ask: Callable[[str, str, int], str], prompts: Templates) -> None:
        self._ask, self._prompts = ask, prompts

    def judge(self, batch: JudgeBatch) -> list[Ruling | None]:
        max_tokens = _MAX_TOKENS + _MAX_TOKENS_A_CLAIM * len(batch.claims)
        has_doubts = any(claim.doubts or claim.sums or claim.defence for claim in batch.claims)
        reply = self._ask(self._prompts("judge", has_doubts=has_doubts), self._message(batch), max_tokens)
        answers = defaultdict(list)
        for answer in _ANSWER.finditer(reply):
            is_cut_off = (answer["text"] or "").strip() and not answer["closed"]
            if (number := _ID.search(answer["attributes"])) and not is_cut_off:
                answers[int(number[1])].append(answer)
        return [_ruling(answers[number]) for number in range(1, len(batch.claims) + 1)]

    def _message(self, batch: JudgeBatch) -> str:
        places = ((excerpt.number, text) for excerpt in batch.excerpts for text in excerpt.passages)
        ids = {place: id for id, place in enumerate(places, 1)}
        sources = {
            each: [(ids[each.number, text], text) for text in each.passages] for each in batch.excerpts
        }
        claims = [
            {
                "text": claim.text,
                "sources": claim.sources,
                "see": [ids[place] for place in claim.see],
                "context": claim.before if claim.before != previous else "",
                "is_heading": claim.is_heading,
                "doubts": list(map(_marked, claim.doubts)),
                "sums": claim.sums,
                "kept": claim.defence,
            }
            for claim, previous in zip(batch.claims, ["", *(c.text for c in batch.claims)], strict=False)
        ]
        return self._prompts(
            "dossier",
            today=batch.today,
            is_whole=batch.is_second_look,
            sources=sources,
            sites={each.number: each.source.publisher or site_of(each.source.url) for each in batch.excerpts},
            claims=claims,
        )


def _marked(doubt: Doubt) -> str:
    """The mark is part of the text, so that it reaches the judge through any user's dossier.xml too."""
    mark = "[working] " if doubt.needs_working else "[hard] " if doubt.is_hard else ""
    return mark + doubt.reason


def _ruling(answers: Sequence[re.Match[str]]) -> Ruling | None:
    """A claim may have several lines. One that rejects it outweighs the others."""
    texts = defaultdict(list)
    for answer in answers:
        texts[answer["verdict"].lower()].append(answer["text"] or "")
    if rejections := texts["unsupported"]:
        reason = " ".join(html.unescape(_QUOTE.sub(" ", rejections[0])).split())[:_LONGEST_REASON]
        return Ruling("unsupported", reason, _quotes(_QUOTE.findall("".join(rejections))))
    if supports := texts["supported"]:
        workings = (found[2] for answer in answers for found in _WORKING.finditer(answer["attributes"]))
        quotes = _quotes([part or "" for text in supports for part in _QUOTE.split(text)])
        return Ruling("supported", quotes=quotes, working=html.unescape("; ".join(workings)))
    return Ruling("no_claim") if answers else None


def _quotes(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, (html.unescape(text).strip() for text in texts)))
