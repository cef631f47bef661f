"""Which language a text is in, and which one an instruction asks for."""

import re
import unicodedata

from byline.errors import UsageError
from byline.text.scripts import HIRAGANA, KANJI, KATAKANA, UNSPACED
from byline.text.terms import STOP_WORDS

# Code: the name in English and in Japanese.
NAMES = {
    "ja": ("Japanese", "日本語"),
    "en": ("English", "英語"),
    "zh": ("Chinese", "中国語"),
    "ko": ("Korean", "韓国語"),
    "fr": ("French", "フランス語"),
    "de": ("German", "ドイツ語"),
    "es": ("Spanish", "スペイン語"),
}
_CODES = {name.lower(): code for code, names in NAMES.items() for name in names} | {"jp": "ja", "英文": "en"}
_ENGLISH_NAMES = "|".join(english for english, _ in NAMES.values())
_JAPANESE_NAMES = "|".join(["英文", *(japanese for _, japanese in NAMES.values())])
# "Trends in Japanese cinema" and 英語で授業をする大学 ask for no language.
_REQUEST = re.compile(
    rf"(?<!fluent )\bin ({_ENGLISH_NAMES})(?= *(?:$|[,.:;)\n]|(?:please|about|on|for|with|in|of)\b))"
    rf"|\b({_ENGLISH_NAMES})(?:-language)? (?:news )?(?:article|summary)\b"
    rf"|({_JAPANESE_NAMES})(?:の?(?:ニュース)?記事(?:を|に)"
    r"|で(?=$|[。、)\d約]|.{0,20}(?:書いて|書く|執筆|まとめ|出力|記事|作成|解説して|お願い)))",
    re.IGNORECASE,
)
_TRANSLATION = re.compile(
    rf"(?:^|\b(?:translate|(?:re)?write|redo|put)(?: it| this| the article| the piece)? )"
    rf"(?:in|into|to) ({_ENGLISH_NAMES})\b"
    rf"|({_JAPANESE_NAMES})(?:に(?:翻?訳|して|直)|で(?:書いて|書き直|お願い))",
    re.IGNORECASE,
)
_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]")
_KANJI = re.compile(f"[{KANJI}]")
_HANGUL = re.compile("[\uac00-\ud7af]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LATIN_WORD = re.compile("[A-Za-z]+")


def parse_language(typed: str) -> str:
    """`ja`, `ja-JP`, `Japanese` or `日本語`."""
    name = unicodedata.normalize("NFKC", typed).strip().lower()
    code = _CODES.get(name) or re.split("[-_]", name)[0]
    if not re.fullmatch("[a-z]{2}", code):
        raise UsageError(f"Cannot read the language {typed!r}. Give a two-letter code, such as ja or en.")
    return code


def language_of(text: str) -> str:
    """Told by script, so every language in Latin letters comes out as `en`."""
    words = _LATIN_WORD.findall(text)
    if len(_HANGUL.findall(text)) > len(words):
        return "ko"
    # Japanese is full of Latin names, so English shows by its grammar or by sheer weight.
    english = len(words) + 4 * sum(word.lower() in STOP_WORDS for word in words)
    kana = len(_KANA.findall(text))
    if len(_UNSPACED.findall(text)) + kana < max(english, 1):
        return "en"
    kanji = "".join(_KANJI.findall(text))
    is_chinese = not kana and len(kanji.encode("cp932", "ignore")) < 1.8 * len(kanji)
    return "zh" if is_chinese else "ja"


def language_for(topic: str) -> str:
    """The language that the topic asks for, or else its own."""
    return _last_named(_REQUEST, topic) or language_of(topic)


def translation_asked(instruction: str) -> str | None:
    """Stricter, since an editor may well say "drop the source in Japanese"."""
    return _last_named(_TRANSLATION, instruction)


def _last_named(request: re.Pattern[str], text: str) -> str | None:
    requests = request.findall(unicodedata.normalize("NFKC", text).strip())
    return _CODES["".join(requests[-1]).lower()] if requests else None
