"""Puts sentences to the judge, and confirms what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from byline.checks.judge import Judge, JudgeBatch, Ruling
from byline.checks.judge_input import Case, SourcePassages, further_passages, judge_batches
from byline.checks.quotes import FoundQuote, find_quote
from byline.checks.rules.citations import has_particulars
from byline.errors import JobError
from byline.messages import message
from byline.threads import parallel_map


@dataclass(frozen=True)
class Judgement:
    """A ruling whose quotes are in the cited sources. Where there is none, `reason` is the cause.

    `partly_seen` numbers the sentence's sources of which the judge saw only what code chose.
    """

    verdict: Literal["supported", "unsupported", "no_claim", "unusable", "failed"]
    reason: str = ""
    quotes: tuple[FoundQuote, ...] = ()
    working: str = ""
    partly_seen: tuple[int, ...] = ()

    @property
    def is_missing(self) -> bool:
        return self.verdict in ("unusable", "failed")


def judge_cases(
    judge: Judge, cases: Sequence[Case], sources: Mapping[int, SourcePassages], language: str
) -> dict[Case, Judgement]:
    """A sentence has one second look: if the answer was unusable, or its support may lie in a part unseen."""

    def ask(call: tuple[Sequence[Case], JudgeBatch]) -> dict[Case, Judgement]:
        cases, batch = call
        try:
            rulings = judge.judge(batch)
        except JobError as error:
            return dict.fromkeys(cases, Judgement("failed", str(error)))
        return {
            case: _confirmed(case, each, batch, language) for case, each in zip(cases, rulings, strict=True)
        }

    def ask_all(cases: Sequence[Case], more: Mapping[int, Sequence[str]] | None) -> dict[Case, Judgement]:
        answers = parallel_map(ask, judge_batches(cases, sources, language, more))
        return {case: judgement for answer in answers for case, judgement in answer.items()}

    first = ask_all(cases, None)
    again = [case for case in cases if _needs_second_look(case, first[case])]
    wanted: dict[SourcePassages, list[Case]] = {}
    for case in again:
        for number in first[case].partly_seen:
            wanted.setdefault(sources[number], []).append(case)
    second = ask_all(again, further_passages(wanted))
    return first | {
        case: each for case, each in second.items() if first[case].is_missing or not each.is_missing
    }


def _needs_second_look(case: Case, judgement: Judgement) -> bool:
    if judgement.verdict == "unusable":
        return not case.must_change
    # The judge may have quoted what the source has instead. Or the rules, which read all of it, agree.
    is_settled = judgement.quotes or any(finding.hard for finding in case.findings)
    return judgement.verdict == "unsupported" and bool(judgement.partly_seen) and not is_settled


def _confirmed(case: Case, ruling: Ruling | None, batch: JudgeBatch, language: str) -> Judgement:
    sentence = case.sentence
    if not ruling:
        return Judgement("unusable", message("judge_gave_no_verdict", language))
    if ruling.verdict == "no_claim" and sentence.role != "heading" and has_particulars(sentence):
        return Judgement("unusable", message("judge_passed_over_figure", language))
    found = (each for quote in ruling.quotes for each in find_quote(quote, sentence.sources, case.lines))
    quotes = tuple(dict.fromkeys(found))
    if ruling.verdict == "supported" and not quotes:
        return Judgement("unusable", message("judge_misquoted", language))
    seen = {excerpt.number for excerpt in batch.excerpts if excerpt.extent != "selection"}
    partly_seen = tuple(source.number for source in sentence.sources if source.number not in seen)
    return Judgement(ruling.verdict, ruling.reason, quotes, ruling.working, partly_seen)
