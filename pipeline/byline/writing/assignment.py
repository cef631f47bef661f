"""Everything that one version of an article is written from."""

from dataclasses import dataclass, field

from byline.brief import Brief
from byline.control import RunControl
from byline.job import Version
from byline.research.beat_history import BeatHistory
from byline.settings import Settings
from byline.store.journal import Journal
from byline.writing.resources import Resources


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """After a pause or for a revision, work goes on from the `earlier` version, by the `instruction`."""

    id: str
    brief: Brief
    settings: Settings
    kit: Resources
    worker: RunControl
    journal: Journal
    coverage: BeatHistory = field(default_factory=BeatHistory)
    earlier: Version | None = None
    instruction: str = ""
