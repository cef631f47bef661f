"""The flow: research, draft, check, repair. Given the same journal, it gives the same version."""

from collections.abc import Callable
from dataclasses import replace

from byline.article import Problem
from byline.checks import Checker
from byline.draft import Draft
from byline.errors import JobError
from byline.events import Event
from byline.job import Version
from byline.writing.assignment import Assignment
from byline.writing.checked import CheckedDraft, lacks
from byline.writing.judging import judge_on
from byline.writing.repair import RepairPolicy
from byline.writing.research import ResearchPolicy
from byline.writing.story import Story
from byline.writing.version import edition


def write_version(assignment: Assignment) -> Version:
    """A failure is a version too, with its cause and its cost, and never a body."""
    story = Story(assignment)
    try:
        draft = ResearchPolicy(story).report()
    except JobError as error:
        return edition(story, "failed", problems=[Problem(error.kind, str(error))])
    if not isinstance(draft, Draft):
        return edition(story, draft)
    if story.settings.checking == "off":
        return edition(story, "unchecked", draft)

    check = _checker(story)
    first = check(draft)
    best = _repaired(story, first, check)
    return replace(edition(story, best.status, best), first_verdicts=first.verdicts)


def _checker(story: Story) -> Callable[[Draft], CheckedDraft]:
    """One checker serves every revision, and so judges only the sentences that changed."""
    brief, ledger = story.brief, story.ledger
    checker = Checker(
        judge=judge_on(story.judge, story.budget.judge_meter, story.templates, story.note_fault),
        length=brief.length,
        language=brief.language,
        may_copy=story.settings.is_extractive,
        today=brief.today,
        topic=brief.topic,
        own_checks=story.assignment.kit.checks,
    )

    def check(draft: Draft) -> CheckedDraft:
        story.listener(Event("check"))
        report = checker.check(draft, ledger.sources, ledger.calculations, ledger.addresses)
        return CheckedDraft(
            draft, replace(report, problems=(*report.problems, *lacks(draft, report))), brief.length
        )

    return check


def _repaired(story: Story, proof: CheckedDraft, check: Callable[[Draft], CheckedDraft]) -> CheckedDraft:
    """The best draft is kept, so a revision never makes things worse."""
    best = proof
    for _ in range(0 if story.settings.is_extractive else story.settings.max_revisions):
        if not proof.can_be_mended:
            break
        if limit := story.budget.ends_repair(story.turn):
            story.remark(f"Repair stopped at the limit of {limit}.")
            break
        story.listener(Event("revise", f"{sum(not each.is_advisory for each in proof.problems)} to mend"))
        repair = RepairPolicy(story, proof)
        try:
            revised = repair.ask()
        except JobError as error:
            story.remark(f"The revision failed. {error}")
            story.note_fault(error)
            break
        if revised:
            proof = check(revised)
            best = proof if proof.beats(best) else best
        if repair.has_no_more and proof.has("length"):
            story.remark("The sources hold no more, so the article stays short.")
            break
    return best
