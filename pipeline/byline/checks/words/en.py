"""The English words that the rules know. A pattern is for folded text in lower case, and for whole words."""

# By family. The senses of one family exclude each other.
SENSES = {
    "toll": {
        "killed": r"kill\w*|dead|deaths?|died|fatalit\w+|perished",
        "injured": r"injur\w+|wounded|hurt",
        "missing": "missing|unaccounted",
        "arrested": r"arrest\w*|detained",
        "evacuated": r"evacu\w+|displaced",
        "rescued": "rescued",
    },
    "account": {
        "sales": "revenues?|sales|turnover",
        "profit": "profits?|net income|earnings",
        "loss": "loss|losses|deficit",
    },
    "trade": {"exports": r"export\w*", "imports": "imports?|imported"},
    "direction": {
        "up": r"rose|ris(?:e[ns]?|ing)|increas\w+|gr[eo]w(?:n|s|th|ing)?|gain(?:s|ed)?|climb\w*|jump(?:s|ed)?"
        r"|surg(?:e[ds]?|ing)|soar\w*|higher|raised|up(?= by| from| ?\W?[0-9])",
        "down": r"fell|fall(?:s|en|ing)?|decreas\w+|declin\w+(?! to [a-z])|drop(?:s|ped|ping)?|shr[aiu]nk\w*"
        r"|slid|slump\w*|plung\w+|lower(?:ed)?|reduc\w+|down(?= by| from| ?\W?[0-9])",
    },
}
NEGATIVE = r"not|never|no(?!\.)|cannot|without|\w+n't"
DENIAL = r"(?:not|never|cannot)(?! only| just)|\w+n't"
FROM_ANOTHER_DATE = (
    "(?:that|same|following|previous|the next) (?:year|month|day)s?"
    "|(?:year|month|day)s? (?:later|earlier|ago)"
)
SIGNPOST = (
    "here(?: is|'s| are)|this (?:article|report|piece|guide)|below|as follows|let's|let us"
    "|remains? to be seen|time will tell|in (?:short|summary|conclusion)|overall|whether|we|you"
)
SAYING = (
    "said|says?|saying|told|wrote|writes|added|stat(?:ed|ing)|declared|replied|warned|asked|tweeted"
    "|(?:describ|call)(?:e?s|ed|ing) (?:it|him|her|them|th[ie]s?)"
)
# A writer adds these from common knowledge, or they stand before a name without being part of it.
NO_NAMES = """
    mr mrs ms dr doctor prof professor sir president prime minister ceo chief executive senator governor
    inc corp ltd co jr sr tv ai us usa uk united states kingdom
    bachelor master arts science police everyone nobody one both
    analysis digest explainer opinion
"""
