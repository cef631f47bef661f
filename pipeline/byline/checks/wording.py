"""What the checker itself tells an editor, in English and in Japanese."""

_WORDS = {
    "title_doubted": ("The title: {reason}", "見出し：{reason}"),
    "judge_rejected": (
        "The judge found no passage that bears it out.",
        "校閲モデルは、裏付けとなる箇所を見つけられませんでした。",
    ),
    "judge_gave_no_verdict": (
        "Its reply held no verdict that could be read.",
        "返答に、読み取れる判定がありませんでした。",
    ),
    "judge_passed_over_figure": (
        "It saw no claim in a figure or a quotation.",
        "数値や引用を含む文を、照合の対象外と判定しました。",
    ),
    "judge_misquoted": (
        "It quoted words that are not in the cited source.",
        "出典にない語句を根拠に挙げました。",
    ),
    "judge_left_one": (
        "The judge left 1 sentence unchecked. {causes}",
        "校閲モデルが1文を照合できませんでした。{causes}",
    ),
    "judge_left_some": (
        "The judge left {count} sentences unchecked. {causes}",
        "校閲モデルが{count}文を照合できませんでした。{causes}",
    ),
    "judge_saw_no_claim": (
        "The judge saw no claim in any sentence that cites a source.",
        "校閲モデルは、出典のある文をすべて照合の対象外と判定しました。",
    ),
    "disputed": (
        'Disputed: the judge finds it supported by "{quote}".',
        "判定が分かれました。校閲モデルは「{quote}」を根拠に、正しいと判定しています。",
    ),
    "working_fails": ("The working {working} does not prove it.", "計算式 {working} では証明できません。"),
    "kept": ("The writer keeps it.", "執筆モデルはこの文を変えませんでした。"),
    "kept_because": (
        "The writer keeps it: {reason}",
        "執筆モデルは次の理由でこの文を変えませんでした：{reason}",
    ),
    "unreadable": ("{source} could not be read: {cause}.", "{source} を読めませんでした：{cause}"),
    "behind_unreadable": (
        "It rests on {marks}, which could not be read.",
        "根拠の{marks}を読めませんでした。",
    ),
    "in_the_others": ("As for its other sources: {reason}", "ほかの出典との照合では：{reason}"),
    "no_passage": ("No passage on this was found.", "該当する箇所は見つかりませんでした。"),
}


def message(name: str, language: str, /, **values: object) -> str:
    return _WORDS[name][language == "ja"].format(**values)
