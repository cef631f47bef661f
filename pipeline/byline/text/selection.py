"""Choosing the passages that are worth a model's attention."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from byline.text.ranking import Index
from byline.text.scripts import KANJI, count_tokens
from byline.text.sentences import sentences
from byline.text.terms import key_terms, terms

_Place = tuple[int, int]  # A page, and a position in it.
_Holders = Mapping[str, set[_Place]]  # The passages that hold each of the query's key terms.

_HALVED_AFTER = 300  # Tokens from a match.
_READ_CLOSELY = 40  # Passages.
_MOST_RANKED = 1500
_MOST_TERMS = 40
_ON_TOPIC = 0.6  # A page's relevance, as a share of the best page's.
_PLAINLY_ABOUT = 0.35
_OFF_TOPIC_SHARE = 0.1  # Of what the pages on the topic were given.
_LEFT_OVER = 0.015
_KANJI = re.compile(f"[{KANJI}]")


def select(
    pages: Sequence[Sequence[str]], query: str, budget: int, whole_up_to: int = 0, begun: Collection[int] = ()
) -> list[list[int]]:
    """The positions of the passages on each page that best answer `query` within `budget` tokens.

    The page that matches best comes whole, even past the budget, if it has at most `whole_up_to` characters.
    The pages in `begun` lack their openings, which have been shown before.
    """
    every = {(page, at): text for page, texts in enumerate(pages) for at, text in enumerate(texts)}
    texts = _shortlist(every, query)
    costs = {place: count_tokens(text) for place, text in texts.items()}
    index = Index(texts.values(), split=_terms_and_kanji)
    scores = _scores(index, texts, query)
    holders = _holders(index, list(texts), query)
    relevance = _relevance(holders)
    best = max(relevance, key=relevance.__getitem__, default=0)
    about = {page for page in relevance if _focus(holders, page, len(pages[page])) >= _PLAINLY_ABOUT}
    # Where no page is plainly about the query, its words are too poor a guide to rule any out.
    least = _ON_TOPIC * relevance[best] if best in about else 0
    on_topic = about | {page for page, _ in texts if relevance.get(page, 0) >= least}

    kept: set[_Place] = set()
    if (least or (relevance and len(pages) == 1)) and sum(map(len, pages[best])) <= whole_up_to:
        kept = {place for place in texts if place[0] == best}
        budget = max(budget - sum(costs[place] for place in kept), budget // 2)

    # A page that only touches on the topic gives its matches, without what stands around them.
    close = _close_matches(holders) | {place for place in scores if relevance.get(place[0], 0) >= least / 2}
    order = [place for place in _in_order(scores, costs, len(pages), begun) if place not in kept]
    wanted = (place for place in order if place[0] in on_topic or place in close)
    chosen = _within(budget, wanted, costs)
    kept |= chosen
    left = budget - sum(costs[place] for place in chosen)
    spare = sum(costs[place] * (_OFF_TOPIC_SHARE if place[0] in on_topic else -1) for place in kept)
    kept |= _within(
        min(left, spare), (place for place in order if place not in kept and place in scores), costs
    )
    return [sorted(at for number, at in kept if number == page) for page in range(len(pages))]


def _within(budget: float, places: Iterable[_Place], costs: Mapping[_Place, int]) -> set[_Place]:
    """The last of the budget is left, since only a scrap from anywhere would fit in it."""
    kept, too_little = set(), budget * _LEFT_OVER
    for place in places:
        if budget < too_little:
            break
        if costs[place] <= budget:
            kept.add(place)
            budget -= costs[place]
    return kept


def _in_order(
    scores: Mapping[_Place, float], costs: Mapping[_Place, int], pages: int, begun: Collection[int]
) -> Iterable[_Place]:
    """Each page's best, the best few of all, the openings, which say what a page is about, and the rest."""
    ranked = list(scores)
    best_of_page = {page: (page, position) for page, position in reversed(ranked)}
    firsts = [best_of_page.get(page, (page, 0)) for page in range(pages) if (page, 0) in costs]
    openings = [(page, 0) for page in sorted(best_of_page) if page not in begun]
    worth = _with_context(scores, costs)
    rest = sorted(costs, key=lambda place: (-worth[place], place[1]))
    return dict.fromkeys([*ranked[:1], *firsts, *ranked[: 1 + 2 * pages], *openings, *rest])


def _shortlist(texts: dict[_Place, str], query: str) -> dict[_Place, str]:
    """Of very many passages, those that hold the rarest of the query's stems, and their neighbours.

    Looking for a substring costs a small part of what indexing does.
    """
    if len(texts) <= _MOST_RANKED:
        return texts
    plain = {place: unicodedata.normalize("NFKC", text).casefold() for place, text in texts.items()}
    weights: Counter[_Place] = Counter()
    for stem in sorted(
        {term[: max(4, len(term) - 3)] if term.isalpha() else term for term in key_terms(query)}
    )[:_MOST_TERMS]:
        found = [place for place, text in plain.items() if stem in text]
        weights.update(dict.fromkeys(found, len(texts) // (len(found) + 1)))
    near = {
        (page, at + step) for (page, at), _ in weights.most_common(_MOST_RANKED // 5) for step in range(-2, 3)
    }
    return {place: text for place, text in texts.items() if place in near or place[1] < _READ_CLOSELY}


def _scores(index: Index, texts: Mapping[_Place, str], query: str) -> dict[_Place, float]:
    """Best first. A passage also earns its best sentence's score, which its length would otherwise drown."""
    places = list(texts)
    scores = {places[row]: score for row, score in index.search(query).items()}
    parts = [(place, text) for place in list(scores)[:_READ_CLOSELY] for text in sentences(texts[place])]
    worst_first = reversed(Index((text for _, text in parts), split=_terms_and_kanji).search(query).items())
    for place, score in {parts[row][0]: score for row, score in worst_first}.items():
        scores[place] += score
    return dict(sorted(scores.items(), key=lambda each: -each[1]))


def _holders(index: Index, places: Sequence[_Place], query: str) -> _Holders:
    wanted = sorted(key_terms(query))[:_MOST_TERMS]
    return {term: {places[row] for row in index.holding(term)} for term in wanted}


def _close_matches(holders: _Holders) -> set[_Place]:
    """Passages with a third of the terms, or with all of those in one script, for a query may mix two."""
    counts = Counter(place for places in holders.values() for place in places)
    close = {place for place, count in counts.items() if count >= max(2, len(holders) / 3)}
    for is_latin in (True, False):
        if found := [
            places for term, places in holders.items() if term.isascii() == is_latin and term.isalpha()
        ]:
            close |= set.intersection(*found)
    return close


def _relevance(holders: _Holders) -> dict[int, float]:
    """From 0 to 1 for each page: how much of the query it holds, and in how many of its passages."""
    relevance: defaultdict[int, float] = defaultdict(float)
    for places in holders.values():
        for page, count in Counter(page for page, _ in places).items():
            relevance[page] += count / (count + 1) / len(holders)
    return relevance


def _focus(holders: _Holders, page: int, size: int) -> float:
    """Like relevance, but a long page has to repeat a term more, since it holds many by chance."""
    counts = [sum(place[0] == page for place in places) for places in holders.values()]
    return sum(count / (count + 1 + size / 10) for count in counts) / len(counts)


def _terms_and_kanji(text: str) -> list[str]:
    """A kanji is close to a word's stem: by it, 値上げ finds 値を上げる."""
    return terms(text) + _KANJI.findall(text)


def _with_context(scores: Mapping[_Place, float], costs: Mapping[_Place, int]) -> dict[_Place, float]:
    """A match lends worth to what stands near it, less with distance.

    Many pages, Japanese ones above all, give each sentence a line. The next line names no subject and
    matches no query, yet it is often the one with the figure or the reservation.
    """
    worth = {place: scores.get(place, 0.0) for place in costs}
    for step, places in ((-1, list(costs)), (1, list(costs)[::-1])):
        for page, position in places:
            lent = worth.get((page, position + step), 0) * 0.5 ** (costs[page, position] / _HALVED_AFTER)
            worth[page, position] = max(worth[page, position], lent)
    return worth
