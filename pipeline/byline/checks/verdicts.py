"""From what the rules and the judge found to a sentence's verdict, with the evidence to show for it."""

from collections.abc import Sequence

from byline.article import Claim, Evidence, Verdict
from byline.checks.findings import Finding
from byline.checks.judge import Ruling
from byline.checks.reasons import reason_for
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.figures import figure_lines
from byline.checks.rules.names import names_in
from byline.checks.rules.quotations import quotation_lines
from byline.checks.sentence import Sentence
from byline.checks.source_index import SourceSentence

_MOST_REASONS = 3
_MOST_LINES = 5


def best_lines(sentence: Sentence) -> list[SourceSentence]:
    """The likeliest line, those with its figures and quotations, and any that add words which these lack."""
    lines = [*sentence.near[:1], *quotation_lines(sentence), *figure_lines(sentence)]
    lacking = sentence.stems.difference(*(line.stems for line in lines))
    for line in sentence.near[1:]:
        if len(lacking & line.stems) >= max(2, len(sentence.stems) // 8):
            lines.append(line)
            lacking -= line.stems
    return list(dict.fromkeys(lines))[:_MOST_LINES]


def claim_of(
    sentence: Sentence, findings: Sequence[Finding], ruling: Ruling | None, cites_all: bool
) -> Claim:
    verdict, reason = _verdict(sentence, findings, ruling)
    if (
        verdict == "unsupported"
        and sentence.role == "sentence"
        and not (sentence.cites or cites_all or sentence.is_too_long)
    ):
        verdict = "uncited" if states_a_fact(sentence) or ruling else verdict
    evidence: tuple[Evidence, ...] = ()
    if ruling and verdict == "supported":
        evidence = ruling.evidence
    elif verdict != "no_claim" and not sentence.is_too_long:
        evidence = tuple(line.source.evidence(line, line) for line in best_lines(sentence))
    own = [page.number for page in sentence.sources if sentence.cites]
    borne = [each.source for each in evidence if verdict in ("supported", "unconfirmed")]
    end = sentence.start + len(sentence.text)
    return Claim(
        sentence.text, sentence.start, end, tuple(dict.fromkeys(own or borne)), verdict, reason, evidence
    )


def _needs_a_quote(sentence: Sentence) -> bool:
    """To call it no claim does not settle a doubt about a figure or a name."""
    return sentence.has_figures or bool(sentence.sources and any(names_in(sentence)))


def _verdict(sentence: Sentence, findings: Sequence[Finding], ruling: Ruling | None) -> tuple[Verdict, str]:
    reasons = [
        reason_for(finding, sentence.context.language)
        for finding in sorted(findings, key=lambda finding: not finding.hard)
    ]
    if ruling and ruling.verdict == "supported":
        return "supported", ""
    if ruling and ruling.verdict == "unsupported":
        reasons.insert(0, ruling.reason)
    if ruling and ruling.verdict == "no_claim" and not (findings and _needs_a_quote(sentence)):
        return "no_claim", ""
    if reasons:
        return "unsupported", " ".join(reasons[:_MOST_REASONS])
    is_claim = (
        sentence.sources and sentence.role != "reference" and (sentence.cites or states_a_fact(sentence))
    )
    return "unconfirmed" if is_claim and sentence.words else "no_claim", ""
