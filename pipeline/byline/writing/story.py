"""A story in progress: its conversation, ledger, budget and fieldwork."""

from byline.agent.conversation import Conversation
from byline.article import Problem
from byline.errors import JobError
from byline.research.ledger import Ledger
from byline.text.citations import renumber
from byline.text.languages import NAMES
from byline.writing.assignment import Assignment
from byline.writing.fieldwork import Fieldwork
from byline.writing.limits import Budget
from byline.writing.live import Live
from byline.writing.numbering import in_ledger_numbers, to_ledger


class Story:
    def __init__(self, assignment: Assignment) -> None:
        kit, earlier = assignment.kit, assignment.earlier
        self.assignment, self.earlier = assignment, earlier
        self.brief, self.settings = brief, settings = assignment.brief, assignment.settings
        self.has_own_tools = bool(kit.tools)
        self.templates = kit.templates(settings, brief.language)
        self.listener = Live(assignment.worker.listener)
        self.is_cut_short = False
        self.remarks: list[Problem] = []
        self.summary = renumber(earlier.article.summary, to_ledger(earlier)) if earlier else ""
        self.ledger = (
            Ledger(earlier.sources, earlier.calculations, earlier.addresses) if earlier else Ledger()
        )
        self.budget = Budget(settings, brief.length, assignment.journal, assignment.worker, self.listener)
        self.fieldwork = Fieldwork(assignment, self.ledger, self.budget.meter.trace, self.listener)
        if (settings.docs or kit.retrievers) and kit.provider(settings):
            warning = "Search queries go to the web, and may carry private words from your documents."
            kit.warn_once(warning, self.listener)

        self.judge = kit.judge(settings, brief)
        self.conversation = Conversation(
            kit.model(settings, brief),
            self.budget.meter,
            # Nothing of the brief is in here, so every job of a batch reads it from the cache.
            self.templates("system", tools=self.fieldwork.described),
            max_tokens=2 * brief.length.tokens + 1500,
            turns=earlier.conversation if earlier else (),
        )

    @property
    def turn(self) -> int:
        return len(self.conversation.turns)

    def remark(self, message: str) -> None:
        """Something for the editor to know, which holds nothing back."""
        self.remarks.append(Problem("note", message))

    def note_fault(self, error: JobError) -> None:
        """Of a check or a repair. If its cause lies outside the job, a later run can make up for it."""
        if error.is_outside and not (self.earlier or self.is_cut_short):
            self.is_cut_short = True
            self.remark(f"Once that is mended, `byline resume {self.assignment.id}` finishes the work.")

    def opening(self) -> str:
        """The first message of this run: the brief, or the editor's word on an earlier version."""
        brief, earlier = self.brief, self.earlier
        english, japanese = NAMES.get(brief.language, (brief.language, brief.language))
        about = {"brief": brief, "language": japanese if brief.language == "ja" else english}
        if earlier:
            if self.settings.is_extractive and self.assignment.instruction:
                self.remark("The extractive model follows no instruction but a length.")
            instruction = in_ledger_numbers(self.assignment.instruction, earlier)
            return self.templates("editor", instruction=instruction, draft=earlier.draft, **about)
        message = self.templates(
            "brief",
            beat=bool(self.settings.beat),
            headlines=self.assignment.coverage.headlines,
            has_documents=bool(self.settings.docs),
            **about,
        )
        given_pages = self.fieldwork.read_given_pages()
        for failure in filter(None, (findings.failure for findings in self.fieldwork.findings)):
            self.remark(failure)
        return f"{message}\n\n{given_pages}".strip()
