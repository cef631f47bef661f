"""Which row is the header, and which of the brief's options each of its cells names."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from byline.batch.sheet_files import SheetRow

# `words` and `characters` are `length`, with the unit that a bare number takes.
_SPELLINGS = {
    "topic": "theme テーマ トピック お題 題材 主題 記事テーマ articletopic",
    "id": "filename ファイル名 記事id",
    "length": "targetlength articlelength 文字数 字数 長さ 分量 目標文字数",
    "words": "wordcount 語数 単語数 ワード数",
    "characters": "chars charactercount",
    "language": "lang 言語",
    "style": "tone 文体 スタイル トーン",
    "since": "期間 対象期間 以降 いつから",
    "url": "sourceurl 参考url 参照url",
    "prefer_site": "preferredsite 優先サイト 優先ドメイン",
    "ban_site": "bannedsite excludesite excludedsite 除外サイト 禁止サイト 除外ドメイン",
    "desk": "デスク",
    "beat": "ビート 担当分野",
}
_ASIDE = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_NOT_OF_A_BRIEF = ("model", "judge_model", "effort", "docs", "search", "check", "format", "max_cost")


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold()).removesuffix("s")


_FIELDS = {_key(name): field for field, others in _SPELLINGS.items() for name in (field, *others.split())}


def field_of(header: str) -> str | None:
    """`prefer_site` for "Prefer Sites", `topic` for テーマ（必須）, `url` for "URL 2"."""
    if len(header) > 60:
        return None
    text = unicodedata.normalize("NFKC", header)
    key = _key(_ASIDE.sub("", text)) or _key(text)
    unnumbered = _FIELDS.get(key.rstrip("0123456789"))
    field = unnumbered if unnumbered in ("url", "prefer_site", "ban_site") else _FIELDS.get(key)
    units = (_FIELDS.get(_key(aside)) for aside in _ASIDE.findall(text) if field == "length")
    return next((unit for unit in units if unit in ("words", "characters")), field)


def header_among(lines: Iterable[SheetRow]) -> SheetRow | None:
    """The likest, since a title above the header may itself say "Topics"."""
    return max((line for line in lines if likeness(line)), key=likeness, default=None)


def likeness(line: SheetRow) -> tuple[int, ...]:
    """How much the row looks like a header. Empty unless it names the topic."""
    fields = {field_of(text) for text in line.cells.values()} - {None}
    return (len(fields), len(line.cells)) if "topic" in fields else ()


def doubt_about(header: str) -> str:
    """A note on a column that passes through, where its author may have meant it to do more."""
    if _key(header) in map(_key, _NOT_OF_A_BRIEF):
        return f"The column {header!r} only passes to the report. Set that option for the whole batch."
    if near := difflib.get_close_matches(_key(header), _FIELDS, 1, 0.8):
        return f"The column {header!r} only passes to the report. If it means {_FIELDS[near[0]]}, name it so."
    return ""
