"""Following a figure back to the spot in a source from which it was taken."""

import re
from functools import cached_property

from byline.checks.agreement import Fit, is_same_kind
from byline.checks.context_words import context_similarity, context_words
from byline.checks.occurrences import Occurrence, occurrences_anywhere, occurrences_in
from byline.checks.senses import labels
from byline.checks.sentence import Sentence
from byline.checks.thresholds import CERTAIN, LEAD, LIKELY
from byline.checks.words import stems
from byline.text.mentions import Date, Figure, Firmness, Mention

_MOST_COMPARED, _MOST_COMPETING = 12, 50
_CAPITALISED = re.compile(r"\b[A-Z]\w+")


class FigureMatch:
    def __init__(self, sentence: Sentence, mention: Mention) -> None:
        self.sentence, self.mention = sentence, mention
        self.amount = next((each for each in sentence.amounts if each.mention is mention), None)
        self._context = context_words(sentence.folded, mention.start, mention.end)
        self._scores: dict[tuple[object, int], float] = {}

    def score(self, spot: Occurrence) -> float:
        """How much `spot` looks like that spot."""
        line, held = spot.line, spot.mention
        if (line, held.start) not in self._scores:
            beside = context_similarity(self._context, context_words(line.folded, held.start, held.end))
            self._scores[line, held.start] = (2 * beside + self.sentence.likeness(line)) / 3
        return self._scores[line, held.start]

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Best first. The whole of a source is read only when the likeliest lines leave a doubt."""
        sentence, found = self.sentence, []
        for spot in occurrences_in(sentence.near, self.mention, sentence):
            found.append(spot)
            if spot.fit >= Fit.ROUNDED and self.score(spot) >= 1 - LEAD:
                return [spot]
        is_found = any(spot.fit >= Fit.ROUNDED and self.score(spot) >= LIKELY for spot in found)
        if not is_found and self.mention.firmness is not Firmness.IDIOM:
            others = occurrences_anywhere(self.mention, sentence)
            others.sort(key=lambda spot: (spot.fit < Fit.ROUNDED, -sentence.likeness(spot.line)))
            found += others[:_MOST_COMPARED]
        return sorted(found, key=lambda spot: (spot.fit < Fit.ROUNDED, -self.score(spot)))

    @property
    def best(self) -> float:
        return self.score(self.occurrences[0]) if self.occurrences else 0

    @cached_property
    def _names(self) -> set[str]:
        """Those that draft and source both have. A line that lacks them holds no competing figure."""
        if not self.occurrences or isinstance(self.mention.readings[0], Date):  # A month has a capital too.
            return set()
        return stems(" ".join(_CAPITALISED.findall(self.sentence.folded))) & self.occurrences[0].line.stems

    def competing_figure(self, others: list["FigureMatch"]) -> Occurrence | None:
        """Another figure that stands where this one should, and that none of the `others` came from."""
        floor = max(LIKELY + LEAD / 2, self.best + LEAD) if self.occurrences else LIKELY
        if isinstance(self.mention.readings[0], Date) and self.occurrences:
            floor += LEAD / 2  # A date holds for the sentences after it too.
        own = {spot[:2] for spot in self.occurrences}
        competing = [
            Occurrence(line, held, Fit.NONE)
            for line in self.sentence.near
            if (2 + self.sentence.likeness(line)) / 3 >= floor and self._names <= line.stems
            for held in line.mentions
            if (line, held) not in own
            and held.firmness >= min(self.mention.firmness, Firmness.LOOSE)
            and not line.source.is_cell(line, held)
        ]
        for spot in sorted(competing[:_MOST_COMPETING], key=self.score, reverse=True):
            is_alike = is_same_kind(self.mention.readings[0], spot.mention.readings[0])
            if not is_alike and (self.occurrences or self.score(spot) < CERTAIN):
                continue
            is_other_role = self.amount and spot.amount and self.amount.is_change != spot.amount.is_change
            if any(is_other_role or _is_aside_to(own, spot) for own in self.occurrences):
                continue
            if self.score(spot) >= floor and not any(
                other.comes_from(spot, self.score(spot)) for other in others if other is not self
            ):
                return spot
        return None

    def nearest_figure(self, others: list["FigureMatch"]) -> Occurrence | None:
        """For one that was not found: the likeliest of its kind, however the sentence is worded.

        Across languages, the sentence's other figures and the senses of its words lead to the line.
        """
        sentence, own = self.sentence, self.mention.readings[0]
        taken = {spot[:2] for other in others for spot in other.occurrences[:1]}
        anchors = [line for line, _ in taken]
        translated = (
            source.line(at) for source in sentence.foreign for at, _ in source.figures.candidates([own])
        )
        senses = {word.lastgroup for word in labels(sentence.folded, self.mention).values()}

        def closeness(spot: Occurrence) -> float:
            shared = senses & {word.lastgroup for word in labels(spot.line.folded, spot.mention).values()}
            return anchors.count(spot.line) + len(shared) + self.score(spot) / LIKELY

        lines = dict.fromkeys([*sentence.near[:3], *sorted(anchors, key=lambda line: line.at), *translated])
        spots = [
            Occurrence(line, held, Fit.NONE)
            for line in lines
            for held in line.mentions
            if (line, held) not in taken
            and held.firmness
            and _has_same_unit(own, held.readings[0])
            and not line.source.is_cell(line, held)
        ][:_MOST_COMPETING]
        best = max(spots, key=closeness, default=None)
        is_only = len(spots) == 1 and bool(sentence.foreign)
        return best if best and (is_only or closeness(best) >= LIKELY) else None

    def comes_from(self, spot: Occurrence, score: float) -> bool:
        return any(own[:2] == spot[:2] and self.score(own) >= score - LEAD / 3 for own in self.occurrences)


def _has_same_unit(one: Figure | Date, other: Figure | Date) -> bool:
    if isinstance(one, Figure) and isinstance(other, Figure):
        kinds = {one.unit.kind, other.unit.kind}
        return len(kinds) == 1 or kinds == {"", "people"}
    return is_same_kind(one, other)


def _is_aside_to(aside: Occurrence, spot: Occurrence) -> bool:
    """The $1.81 of "$1.83 a share ($1.81 diluted)" is of the same thing, whatever words stand beside it."""
    between = aside.line.folded[spot.mention.end : aside.mention.start]
    return aside.line is spot.line and between.endswith("(") and not any(map(str.isdigit, between))


def figure_matches(sentence: Sentence) -> list[FigureMatch]:
    return [FigureMatch(sentence, mention) for mention in sentence.mentions]
