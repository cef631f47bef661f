"""From what the rules, the judge and the writer say of a sentence to its verdict and its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

from byline.article import DOUBTFUL, Claim, Evidence, Verdict
from byline.checks.findings import Finding
from byline.checks.judge_input import Case
from byline.checks.judgements import Judgement
from byline.checks.quotes import FoundQuote, find_quote
from byline.checks.reasons import reason_for
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.figures import figure_lines
from byline.checks.rules.names import names_in
from byline.checks.sentence import Sentence
from byline.checks.working import Verifier, split_working
from byline.messages import message
from byline.text.scripts import join

_MOST_REASONS = 3
_LONGEST_QUOTE = 200  # Within a reason. The evidence has all of it.
_SHARED_WORDS = 2  # A line with fewer of a sentence's words is not about it.


@dataclass(frozen=True)
class _Appeal:
    """What is left of the findings once the judge has answered, and the working that cleared any."""

    standing: Sequence[Finding]
    quotes: Sequence[FoundQuote] = ()
    proven: Sequence[str] = ()
    unproven: Sequence[str] = ()


def claim_of(case: Case, judgement: Judgement | None, cites_all: bool, language: str) -> Claim:
    sentence = case.sentence
    judgement = None if judgement and judgement.is_missing else judgement
    appeal = _appeal(case, judgement)
    verdict = _verdict(sentence, appeal.standing, judgement, cites_all)
    is_doubtful = verdict in DOUBTFUL
    is_disputed = (
        is_doubtful
        and bool(case.defence or (judgement and judgement.verdict == "supported"))
        and not case.must_change
    )
    evidence = _evidence(case, appeal, verdict, judgement)
    reasons = _reasons(case, appeal, judgement, is_disputed, language) if is_doubtful else []
    is_about_content = not appeal.standing or any(finding.appeal != "none" for finding in appeal.standing)
    if is_doubtful and is_about_content and sentence.sources and not evidence:
        reasons.append(message("no_passage", language))
    own = [source.number for source in sentence.sources if sentence.cites]
    borne = [each.source for each in evidence if not is_doubtful]
    return Claim(
        sentence.text,
        sentence.start,
        sentence.start + len(sentence.text),
        tuple(dict.fromkeys(own or borne)),
        verdict,
        join(reasons),
        evidence,
        rules=tuple(dict.fromkeys(finding.rule for finding in appeal.standing)),
        working="; ".join(_distinct([*appeal.proven, *case.workings])),
        disputed=is_disputed,
    )


def _appeal(case: Case, judgement: Judgement | None) -> _Appeal:
    sentence, findings = case.sentence, case.findings
    if judgement and judgement.verdict == "no_claim" and not _needs_a_quote(sentence):
        return _Appeal([finding for finding in findings if finding.hard])
    if not judgement or judgement.verdict != "supported":
        return _Appeal(findings, judgement.quotes if judgement else ())
    quotes, workings = list(judgement.quotes), split_working(judgement.working)
    if case.defence:
        quotes += find_quote(case.defence.reason, sentence.sources, case.lines)
        workings += split_working(case.defence.working)
    proofs = {}
    if workings:
        verifier = Verifier(
            sentence.words, [q for each in quotes for q in each.by_line()], sentence.context.today
        )
        proofs = {mention: verifier.proof(mention, workings) for mention in sentence.mentions}
    proven = list(dict.fromkeys(working for proof in proofs.values() for working in proof))
    standing = [
        finding
        for finding in findings
        if finding.hard
        and not (finding.appeal == "working" and finding.mention and proofs.get(finding.mention))
    ]
    return _Appeal(standing, quotes, proven, [each for each in dict.fromkeys(workings) if each not in proven])


def _needs_a_quote(sentence: Sentence) -> bool:
    """To call it no claim does not settle a doubt about a figure or a name."""
    return sentence.has_figures or bool(sentence.sources and any(names_in(sentence)))


def _verdict(
    sentence: Sentence, standing: Sequence[Finding], judgement: Judgement | None, cites_all: bool
) -> Verdict:
    if standing or (judgement and judgement.verdict == "unsupported"):
        is_unmarked = sentence.role == "sentence" and not (
            sentence.cites or cites_all or sentence.is_too_long
        )
        is_fact = (judgement and judgement.verdict == "unsupported") or states_a_fact(sentence)
        return "uncited" if is_unmarked and is_fact else "unsupported"
    if judgement:
        return "supported" if judgement.verdict == "supported" else "no_claim"
    is_claim = (
        sentence.sources and sentence.role != "reference" and (sentence.cites or states_a_fact(sentence))
    )
    return "unconfirmed" if is_claim and sentence.words else "no_claim"


def _reasons(
    case: Case, appeal: _Appeal, judgement: Judgement | None, is_disputed: bool, language: str
) -> list[str]:
    hard_first = sorted(appeal.standing, key=lambda finding: not finding.hard)
    reasons = [reason_for(finding, language) for finding in hard_first]
    if judgement and judgement.verdict == "unsupported" and (judgement.reason or not reasons):
        reasons.insert(0, judgement.reason or message("judge_rejected", language))
    reasons = list(dict.fromkeys(reasons))[:_MOST_REASONS]
    if is_disputed and judgement and judgement.verdict == "supported":
        reasons.append(message("disputed", language, quote=_short(appeal.quotes[0].evidence.quote)))
        if appeal.unproven:
            reasons.append(message("working_fails", language, working=_short("; ".join(appeal.unproven))))
    if is_disputed and case.defence:
        why = _short(
            " ".join(
                filter(None, (case.defence.reason, case.defence.working and f"({case.defence.working})"))
            )
        )
        reasons.append(message("kept_because" if why else "kept", language, reason=why))
    return reasons


def _distinct(workings: Sequence[str]) -> list[str]:
    """The judge and the rules often give the same one."""
    return list({working.replace(" ", "").replace(",", ""): working for working in workings}.values())


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _evidence(
    case: Case, appeal: _Appeal, verdict: Verdict, judgement: Judgement | None
) -> tuple[Evidence, ...]:
    """A doubtful sentence has the passage with the right value first, and none rather than a stray one."""
    sentence = case.sentence
    if verdict == "no_claim" or sentence.is_too_long:
        return ()
    quoted = [quote.evidence for quote in appeal.quotes]
    if verdict == "supported":
        return tuple(dict.fromkeys(quoted))
    lines = case.lines
    if verdict in DOUBTFUL:
        telling = {(line.source, line.at) for line in (*case.right_lines, *figure_lines(sentence))}
        shared = min(_SHARED_WORDS, len(sentence.stems))
        lines = [
            line
            for line in lines
            if (line.source, line.at) in telling or len(line.stems & sentence.stems) >= shared
        ]
    if quoted:
        covered = {(line.source, line.at) for quote in appeal.quotes for line in quote.lines}
        lines = [line for line in case.right_lines if (line.source, line.at) not in covered]
    found = [line.source.evidence(line, line) for line in lines]
    is_rejected = judgement and judgement.verdict == "unsupported"
    return tuple(dict.fromkeys([*quoted, *found] if is_rejected else [*found, *quoted]))
