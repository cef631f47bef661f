"""The flow: research, draft, check, repair. Given the same journal, it gives the same version."""

from dataclasses import replace

from byline.brief import Brief
from byline.draft import Draft
from byline.job import Version
from byline.writing.context import RunContext
from byline.writing.numbering import ledger_of, unnumbered
from byline.writing.repair import repair
from byline.writing.research import Research, research
from byline.writing.session import Session
from byline.writing.version import to_version


def write_version(
    brief: Brief, run: RunContext, earlier: Version | None = None, instruction: str = ""
) -> Version:
    """After a pause or for a revision, work goes on from the `earlier` version, by the `instruction`.

    A failure is a version too, with its cause and its cost, and never a body.
    """
    found = research(brief, run, earlier, instruction)
    if not (isinstance(found.answer, Draft) and run.is_checked):
        return to_version(found, None, run, earlier, instruction)
    checker = run.checker(brief, earlier)
    first = checker.check(found.answer, found.session.ledger)
    repaired = repair(first, checker, found.session, run)
    return to_version(found, repaired, run, earlier, instruction)


def repair_version(version: Version, position: int, run: RunContext) -> Version:
    """Only the claim at `position` goes back to the writer, at an editor's wish."""
    assert version.brief and version.draft
    session = Session(version.brief, run, ledger_of(version), version.conversation)
    checker = run.checker(version.brief, version)
    repaired = repair(checker.check(version.draft, session.ledger), checker, session, run, only=[position])
    found = Research(version.draft, unnumbered(version).summary, (), session)
    fixed = to_version(found, repaired, run, version, "")
    return replace(fixed, change="fix", first_verdicts=version.first_verdicts, outline=version.outline)
