"""Everything that one version of an article is written from."""

from dataclasses import dataclass, field

from byline.brief import Brief
from byline.job import Version
from byline.newsroom.kit import Kit
from byline.newsroom.worker import Worker
from byline.research.coverage import Coverage
from byline.settings import Settings
from byline.store.journal import Journal


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """After a pause or for a revision, work goes on from the `earlier` version, by the `instruction`."""

    id: str
    brief: Brief
    settings: Settings
    kit: Kit
    worker: Worker
    journal: Journal
    coverage: Coverage = field(default_factory=Coverage)
    earlier: Version | None = None
    instruction: str = ""
