"""Following a figure back to the spot in a source from which it was taken."""

import re
from functools import cached_property

from byline.checks.agreement import Fit, is_same_kind
from byline.checks.context_words import context_similarity, context_words
from byline.checks.occurrences import Occurrence, places_anywhere, places_in
from byline.checks.sentence import Sentence
from byline.checks.words import stems
from byline.text.mentions import Date, Firmness, Mention

# On a scale where a figure in its own sentence, word for word, scores 1.
CERTAIN, LIKELY, LEAD = 0.8, 0.5, 0.15

_MOST_COMPARED, _MOST_RIVALS = 12, 50
_CAPITALISED = re.compile(r"\b[A-Z]\w+")


class FigureMatch:
    def __init__(self, sentence: Sentence, mention: Mention) -> None:
        self.sentence, self.mention = sentence, mention
        self._company = context_words(sentence.folded, mention.start, mention.end)
        self._scores: dict[tuple[object, int], float] = {}

    def score(self, place: Occurrence) -> float:
        """How much `place` looks like that spot."""
        line, held = place.line, place.mention
        if (line, held.start) not in self._scores:
            beside = context_similarity(self._company, context_words(line.folded, held.start, held.end))
            self._scores[line, held.start] = (2 * beside + self.sentence.likeness(line)) / 3
        return self._scores[line, held.start]

    @cached_property
    def places(self) -> list[Occurrence]:
        """Best first. The whole of a source is read only when the likeliest lines leave a doubt."""
        sentence, found = self.sentence, []
        for place in places_in(sentence.near, self.mention, sentence):
            found.append(place)
            if place.fit >= Fit.ROUNDED and self.score(place) >= 1 - LEAD:
                return [place]
        is_found = any(place.fit >= Fit.ROUNDED and self.score(place) >= LIKELY for place in found)
        if not is_found and self.mention.firmness is not Firmness.IDIOM:
            others = places_anywhere(self.mention, sentence)
            others.sort(key=lambda place: (place.fit < Fit.ROUNDED, -sentence.likeness(place.line)))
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
        return stems(" ".join(_CAPITALISED.findall(self.sentence.folded))) & self.places[0].line.stems

    def rival(self, others: list["FigureMatch"]) -> Occurrence | None:
        """Another figure that stands where this one should, and that none of the `others` came from."""
        floor = max(LIKELY + LEAD / 2, self.best + LEAD) if self.places else LIKELY
        if isinstance(self.mention.readings[0], Date) and self.places:
            floor += LEAD / 2  # A date holds for the sentences after it too.
        own = {place[:2] for place in self.places}
        rivals = [
            Occurrence(line, held, Fit.NONE)
            for line in self.sentence.near
            if (2 + self.sentence.likeness(line)) / 3 >= floor and self._names <= line.stems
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

    def comes_from(self, place: Occurrence, score: float) -> bool:
        return any(own[:2] == place[:2] and self.score(own) >= score - LEAD / 3 for own in self.places)


def traces(sentence: Sentence) -> list[FigureMatch]:
    return [FigureMatch(sentence, mention) for mention in sentence.mentions]
