"""A sentence has to have something in common with what it cites."""

from collections.abc import Iterator

from byline.checks.findings import Finding
from byline.checks.rules.citations import states_a_fact
from byline.checks.rules.quotations import quotations_in
from byline.checks.sentence import Sentence
from byline.text.mentions import Figure, Firmness
from byline.text.scripts import count_wide

# The fewest words from which to tell, and the least share of them that a faithful paraphrase keeps.
_ENGLISH, _JAPANESE = (4, 0.4), (6, 0.08)
_LONG = 200  # Different words. A shorter source holds fewer of a paraphrase's words by chance.


def unrelated_wording(sentence: Sentence) -> Iterator[Finding]:
    if sentence.role == "heading" or not states_a_fact(sentence):
        return
    if sentence.foreign:
        if not sentence.has_figures and sentence.word_overlap < _ENGLISH[1]:
            yield Finding("other_language", {"source": sentence.foreign[0].number})
        return
    firm = (mention.readings[0] for mention in sentence.mentions if mention.firmness is Firmness.FIRM)
    if any(isinstance(reading, Figure) for reading in firm) or quotations_in(sentence):
        return  # A figure or a quotation ties it to a line of the source, and is checked there.
    fewest, least = _JAPANESE if count_wide(sentence.words) else _ENGLISH
    least *= min(sum(len(source.vocabulary) for source in sentence.sources) / _LONG, 1)
    if sum(not word[0].isdigit() for word in sentence.stems) >= fewest and sentence.word_overlap < least:
        yield Finding("unrelated", {"marks": sentence.marks})
