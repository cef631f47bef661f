"""From what the rules and the judge found to a sentence's verdict, with the evidence to show for it."""

from collections.abc import Sequence

from byline.article import Claim, Evidence, Verdict
from byline.checks.citations import states_a_fact
from byline.checks.figures import figure_lines
from byline.checks.judge import Ruling
from byline.checks.names import names_in
from byline.checks.page import Line
from byline.checks.quotations import quotation_lines
from byline.checks.statement import Finding, Statement

_MOST_REASONS = 3
_MOST_LINES = 5


def best_lines(statement: Statement) -> list[Line]:
    """The likeliest line, those with its figures and quotations, and any that add words which these lack."""
    lines = [*statement.near[:1], *quotation_lines(statement), *figure_lines(statement)]
    lacking = statement.stems.difference(*(line.stems for line in lines))
    for line in statement.near[1:]:
        if len(lacking & line.stems) >= max(2, len(statement.stems) // 8):
            lines.append(line)
            lacking -= line.stems
    return list(dict.fromkeys(lines))[:_MOST_LINES]


def claim_of(
    statement: Statement, findings: Sequence[Finding], ruling: Ruling | None, cites_all: bool
) -> Claim:
    verdict, reason = _verdict(statement, findings, ruling)
    if (
        verdict == "unsupported"
        and statement.role == "sentence"
        and not (statement.cites or cites_all or statement.is_too_long)
    ):
        verdict = "uncited" if states_a_fact(statement) or ruling else verdict
    evidence: tuple[Evidence, ...] = ()
    if ruling and verdict == "supported":
        evidence = ruling.evidence
    elif verdict != "no_claim" and not statement.is_too_long:
        evidence = tuple(line.page.evidence(line, line) for line in best_lines(statement))
    own = [page.number for page in statement.pages if statement.cites]
    borne = [each.source for each in evidence if verdict in ("supported", "unconfirmed")]
    end = statement.start + len(statement.text)
    return Claim(
        statement.text, statement.start, end, tuple(dict.fromkeys(own or borne)), verdict, reason, evidence
    )


def _needs_a_quote(statement: Statement) -> bool:
    """To call it no claim does not settle a doubt about a figure or a name."""
    return statement.has_figures or bool(statement.pages and any(names_in(statement)))


def _verdict(statement: Statement, findings: Sequence[Finding], ruling: Ruling | None) -> tuple[Verdict, str]:
    reasons = [finding.reason for finding in sorted(findings, key=lambda finding: not finding.is_hard)]
    if ruling and ruling.verdict == "supported":
        return "supported", ""
    if ruling and ruling.verdict == "unsupported":
        reasons.insert(0, ruling.reason)
    if ruling and ruling.verdict == "no_claim" and not (findings and _needs_a_quote(statement)):
        return "no_claim", ""
    if reasons:
        return "unsupported", " ".join(reasons[:_MOST_REASONS])
    is_claim = (
        statement.pages and statement.role != "reference" and (statement.cites or states_a_fact(statement))
    )
    return "unconfirmed" if is_claim and statement.words else "no_claim", ""
