"""The wording of every finding, in English and in Japanese."""

from byline.checks.findings import Finding
from byline.text.languages import NAMES

_REASONS = {
    # Of a sentence.
    "too_long": (
        "A sentence of over {characters:,} characters or {figures} figures cannot be checked. Split it.",
        "{characters:,}字、または数値{figures}個を超える文は確認できません。文を分けてください。",
    ),
    "own_check": ("{message}", "{message}"),
    "unknown_source": ("There is no source [{source}].", "出典[{source}]は存在しません。"),
    "unknown_link": ("The link {url} comes from no source.", "リンク {url} はどの出典にもありません。"),
    "no_citation": (
        "It states a fact, and its paragraph cites no source.",
        "事実を述べていますが、この段落には出典がありません。",
    ),
    "figure_not_found": ('"{said}" is not in {marks}.', "「{said}」は{marks}にありません。"),
    "figure_differs": (
        '"{said}" is not in {marks}; [{source}] has "{theirs}".',
        "「{said}」は{marks}にありません。[{source}]では「{theirs}」です。",
    ),
    "figure_nearest": (
        '"{said}" is not in {marks}; the nearest passage, in [{source}], has "{theirs}".',
        "「{said}」は{marks}にありません。[{source}]の最も近い箇所は「{theirs}」です。",
    ),
    "figure_period": (
        'In [{source}], "{theirs}" is of another period.',
        "[{source}]の「{theirs}」は、別の時期の数値です。",
    ),
    "forecast": (
        'In [{source}], "{theirs}" is a forecast, not a result.',
        "[{source}]の「{theirs}」は予想であり、実績ではありません。",
    ),
    "sign": (
        '"{said}" has the wrong sign: [{source}] has "{theirs}".',
        "「{said}」は正負が逆です。[{source}]では「{theirs}」です。",
    ),
    "scale": (
        '"{said}" has the wrong scale: [{source}] has "{theirs}".',
        "「{said}」は桁が違います。[{source}]では「{theirs}」です。",
    ),
    "currency": (
        '"{said}" is in another currency than the "{theirs}" of [{source}].',
        "「{said}」は通貨が違います。[{source}]では「{theirs}」です。",
    ),
    "table_value": (
        'It says "{said}" where the table of [{source}] has "{theirs}" for "{cell}".',
        "「{said}」とありますが、[{source}]の表の「{cell}」は「{theirs}」です。",
    ),
    **dict.fromkeys(
        ("table_row", "table_period", "table_column"),
        (
            'In the table of [{source}], "{said}" is for "{own}"; "{cell}" has "{theirs}".',
            "[{source}]の表では、「{said}」は「{own}」の数値です。「{cell}」は「{theirs}」です。",
        ),
    ),
    "direction": (
        'It says "{said}", but the figure went from {first} to {second}.',
        "「{said}」とありますが、数値は{first}から{second}になっています。",
    ),
    "arithmetic": (
        'It says "{said}", but {working} comes to {result}.',
        "「{said}」とありますが、{working} の計算結果は{result}です。",
    ),
    "figure_unit": (
        '[{source}] has "{theirs}", which may not mean "{said}".',
        "[{source}]の「{theirs}」は、「{said}」と同じ意味ではない可能性があります。",
    ),
    "figure_label": (
        'In [{source}], "{figure}" goes with "{theirs}", not "{said}".',
        "[{source}]の「{figure}」は、「{said}」ではなく「{theirs}」の数値です。",
    ),
    "figure_misplaced": (
        'It says "{said}" where [{source}] has "{theirs}".',
        "「{said}」とありますが、[{source}]の該当箇所は「{theirs}」です。",
    ),
    "figure_off_subject": (
        '[{source}] has "{said}" only beside another subject.',
        "[{source}]の「{said}」は、別の事柄についての数値です。",
    ),
    "quotation_altered": (
        'The quotation "{said}" is not in {marks} word for word.',
        "引用「{said}」は、{marks}の文言と一致しません。",
    ),
    "speaker": (
        'In [{source}] it is "{theirs}" who says this, not "{said}".',
        "[{source}]では、この発言は「{said}」ではなく「{theirs}」のものです。",
    ),
    "term_not_found": ('"{said}" is not in {marks}.', "「{said}」は{marks}にありません。"),
    "word_replaced": (
        'It says "{said}" where [{source}] has "{theirs}".',
        "「{said}」とありますが、[{source}]の該当箇所は「{theirs}」です。",
    ),
    "name_not_found": ('The name "{said}" is not in {marks}.', "「{said}」という名前は{marks}にありません。"),
    "opposite": (
        'It says "{said}" where [{source}] says "{theirs}".',
        "「{said}」とありますが、[{source}]では「{theirs}」です。",
    ),
    "negation": (
        "It denies what [{source}] states, or states what it denies.",
        "[{source}]とは肯定と否定が逆になっています。",
    ),
    "certainty": (
        'It states as certain what [{source}] qualifies with "{theirs}".',
        "断定していますが、[{source}]は「{theirs}」と留保しています。",
    ),
    "unrelated": ("Little of its wording is in {marks}.", "この文の語句は{marks}にほとんどありません。"),
    # Of the whole article. The rule's name is the problem's kind.
    "length": (
        "The article has {actual:,} {unit}, where {shortest:,} to {longest:,} were asked for.",
        "記事は{actual:,}{unit}です。指定は{shortest:,}〜{longest:,}{unit}です。",
    ),
    "language": ("The article is not in {language}.", "記事が{language}で書かれていません。"),
    "copied": (
        "{limit} {unit} or more are copied from [{source}] without quotation marks.",
        "[{source}]から{limit}{unit}以上を、引用符なしで写しています。",
    ),
    "other_language": (
        "The rules compared only figures and dates with {marks}, in another language.",
        "{marks}は別の言語で書かれているため、規則で照合したのは数値と日付だけです。",
    ),
    "one_source": ("The article rests on one source.", "記事の出典が1件だけです。"),
    "reprints": (
        "The {count} cited sources are reprints of one text.",
        "引用した{count}件の出典は、同じ文章の転載です。",
    ),
    "snippets": (
        "The article rests on search snippets alone: no cited page could be read.",
        "引用したページをどれも読めなかったため、記事は検索結果の抜粋だけに基づいています。",
    ),
}
# The values that are words of ours, and not of the draft or a source.
_TERMS: dict[str, dict[str, tuple[str, str]]] = {
    "unit": {"words": ("words", "語"), "characters": ("characters", "字")},
    "marks": {"": ("the sources", "出典")},
    "language": NAMES,
}


def reason_for(finding: Finding, language: str) -> str:
    """In Japanese for `ja`, and otherwise in English."""
    side = language == "ja"
    values = {
        name: _TERMS.get(name, {}).get(str(value), (value, value))[side]
        for name, value in finding.values.items()
    }
    return _REASONS[finding.rule][side].format_map(values)
