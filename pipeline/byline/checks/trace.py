"""Following a figure back to the spot in a source from which it was taken."""

import re
from functools import cached_property

from byline.checks.agreement import Fit, is_same_kind
from byline.checks.company import company, resemblance
from byline.checks.places import Place, places_anywhere, places_in
from byline.checks.statement import Statement
from byline.checks.words import stems
from byline.text.mentions import Date, Firmness, Mention

# On a scale where a figure in its own sentence, word for word, scores 1.
CERTAIN, LIKELY, LEAD = 0.8, 0.5, 0.15

_MOST_COMPARED, _MOST_RIVALS = 12, 50
_CAPITALISED = re.compile(r"\b[A-Z]\w+")


class Trace:
    def __init__(self, statement: Statement, mention: Mention) -> None:
        self.statement, self.mention = statement, mention
        self._company = company(statement.folded, mention.start, mention.end)
        self._scores: dict[tuple[object, int], float] = {}

    def score(self, place: Place) -> float:
        """How much `place` looks like that spot."""
        line, held = place.line, place.mention
        if (line, held.start) not in self._scores:
            beside = resemblance(self._company, company(line.folded, held.start, held.end))
            self._scores[line, held.start] = (2 * beside + self.statement.likeness(line)) / 3
        return self._scores[line, held.start]

    @cached_property
    def places(self) -> list[Place]:
        """Best first. The whole of a source is read only when the likeliest lines leave a doubt."""
        statement, found = self.statement, []
        for place in places_in(statement.near, self.mention, statement):
            found.append(place)
            if place.fit >= Fit.ROUNDED and self.score(place) >= 1 - LEAD:
                return [place]
        is_found = any(place.fit >= Fit.ROUNDED and self.score(place) >= LIKELY for place in found)
        if not is_found and self.mention.firmness is not Firmness.IDIOM:
            others = places_anywhere(self.mention, statement)
            others.sort(key=lambda place: (place.fit < Fit.ROUNDED, -statement.likeness(place.line)))
            found += others[:_MOST_COMPARED]
        return sorted(found, key=lambda place: (place.fit < Fit.ROUNDED, -self.score(place)))

    @property
    def best(self) -> float:
        return self.score(self.places[0]) if self.places else 0

    @cached_property
    def _names(self) -> set[str]:
        """Those beside the figure in both draft and source. A line that lacks them holds no rival."""
        if not self.places or isinstance(self.mention.readings[0], Date):  # A month has a capital too.
            return set()
        return stems(" ".join(_CAPITALISED.findall(self.statement.folded))) & self.places[0].line.stems

    def rival(self, others: list["Trace"]) -> Place | None:
        """Another figure that stands where this one should, and that none of the `others` came from."""
        floor = max(LIKELY + LEAD / 2, self.best + LEAD) if self.places else LIKELY
        if isinstance(self.mention.readings[0], Date) and self.places:
            floor += LEAD / 2  # A date holds for the sentences after it too.
        own = {place[:2] for place in self.places}
        rivals = [
            Place(line, held, Fit.NONE)
            for line in self.statement.near
            if (2 + self.statement.likeness(line)) / 3 >= floor and self._names <= line.stems
            for held in line.mentions
            if (line, held) not in own and held.firmness >= min(self.mention.firmness, Firmness.LOOSE)
        ]
        for place in sorted(rivals[:_MOST_RIVALS], key=self.score, reverse=True):
            is_alike = is_same_kind(self.mention.readings[0], place.mention.readings[0])
            if not is_alike and (self.places or self.score(place) < CERTAIN):
                continue
            if self.score(place) >= floor and not any(
                other.comes_from(place, self.score(place)) for other in others if other is not self
            ):
                return place
        return None

    def comes_from(self, place: Place, score: float) -> bool:
        return any(own[:2] == place[:2] and self.score(own) >= score - LEAD / 3 for own in self.places)


def traces(statement: Statement) -> list[Trace]:
    return [Trace(statement, mention) for mention in statement.mentions]
