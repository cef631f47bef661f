"""Every tuned number that can change a verdict, with its reason.

They were set on the development part of benchmarks/claims.py. A cap that only bounds the work stands
beside its code.
"""

from decimal import Decimal

# Rounding. How far from the source's figure a rounded one may be, as a share of itself.
ROUNDING = Decimal("0.05")  # 96 may be "100", and 1.4 million is not "1 million".
HEDGED_ROUNDING = Decimal("0.125")  # 45 may be "about 50".
SHORTEST_CUT = {
    "yen": 10,
    "": 100,
}  # Japanese papers cut 24億7600万円 to 24億円. Other cuts keep three digits.

# The words beside a figure, which tell what it is a figure of.
CONTEXT_CHARACTERS = 90  # Further off, a word's weight has faded to nothing.
FADING = 0.8  # From one word to the next: the nearest words say most.
ACROSS_CLAUSES = 0.6  # Another clause often has another subject.
OTHER_SIDE = 0.6  # A paraphrase moves a word across the figure, but so does a neighbour's label.
GRAMMAR_WEIGHT = 0.25  # Stop words and hiragana stand beside every figure.
CHARACTER_WEIGHT = 0.5  # A Japanese word is about two characters.
LEAST_CONTEXT = 1.5  # One shared word is too little to be sure by.

# How much a spot in a source looks like the one that a figure came from. Word for word, it scores 1.
CERTAIN = 0.8  # Enough to doubt even an idiom, or a figure in another unit.
LIKELY = 0.5  # A faithful paraphrase scores about this.
LEAD = 0.15  # A smaller lead of one spot over another is noise.
NEAR_LINES = 6  # A sentence seldom draws on more lines than these.
RELATED_WORDS = 2  # In a long source, something or other is always "about 50".
FEWEST_SUBJECT_WORDS = 5  # A shorter sentence may share no word with its source, and still be right.

# Meaning.
LABEL_REACH = {"en": 30, "ja": 12}  # Characters from a figure to the word that says what it counts.
SAME_SUBJECT = 0.5  # Of a sentence's words, in the line whose negation or doubt it may have lost.
SAME_SPOT = 0.25  # Of the words beside it, where a word is held to the source's. At 0.15 false alarms begin.
AS_ALIKE = 0.2  # A line so little behind the best may be the one that was meant.
SLOT_REACH = {"en": 14, "ja": 6}  # Characters on each side that must be the same for a word to be replaced.
SHORTEST_SLOT = 1.5  # In reaches. Fewer characters agree by chance.

# Wording.
FEWEST_WORDS = {"en": 4, "ja": 6}  # A shorter sentence is mostly a transition. Japanese counts pairs.
LEAST_OVERLAP = {"en": 0.4, "ja": 0.08}  # The share of its words that a faithful paraphrase keeps.
LONG_SOURCE = 200  # Different words. A shorter source holds fewer of a paraphrase's words by chance.
WELL_BORNE_OUT = 0.6  # With this share of its words in the source, a lone new name is mostly background.

# Quotations.
SHORTEST_SPEECH = 5  # Words. Less is a term, unless someone is said to have said it.
SHORTEST_CLAUSE = 10  # Characters. Less between 「」 is a term.
LONGER_THAN_A_TERM = 25  # Characters. So long a clause is speech, whatever follows it.
SHORTEST_TERM = 4  # Pairs of characters. Shorter terms resemble each other by chance.
SAME_TERM = 0.6  # The share of pairs from which two terms are spellings of one.

# The whole article.
ENGLISH_GRAMMAR = 0.25  # The share of stop words in English prose.
REPRINTED = 0.6  # Of a text's samples found in another. A reprint has its own opening and ending.
