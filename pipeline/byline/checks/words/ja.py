"""The Japanese words that the rules know. A pattern is for folded text."""

# By family. The senses of one family exclude each other, and have the same names in every language.
SENSES = {
    "toll": {
        "killed": "死亡|死者|亡くな|犠牲|死去",
        "injured": "負傷|けが|ケガ|怪我|[重軽]傷",
        "missing": "行方不明|安否不明",
        "arrested": "逮捕|拘束",
        "evacuated": "避難",
        "rescued": "救助|救出",
    },
    "account": {"sales": "売上|売り上げ", "profit": "利益|黒字", "loss": "損失|赤字"},
    "trade": {"exports": "輸出", "imports": "輸入"},
    "direction": {
        "up": "増|上昇|上が|上げ(?<!売り上げ)|上回|伸び|拡大|値上|高騰|プラス",
        "down": "減|下落|低下|下が|下げ|下回|縮小|値下|落ち込|マイナス|▲",
    },
}
NEGATIVE = "な[いかくけし]|ません|ず|[無不未非]"
DENIAL = "(?<![少危])(?:ない|なかった|ません|ませんでした)。?$"
FROM_ANOTHER_DATE = "[同翌前][年月日]|翌[0-9]|[年月日][後前]"
SIGNPOST = (
    "以下|次の|本記事|本稿|この記事|ここでは|まとめると|このように|注目(?:され|が集|した)|期待され|だろう|でしょう"
    "|そうだ|ましょう|のか。|ください|ことが(?:重要|大切)"
)
SAYING = (
    "述べ|話[しす]|語[っりる]|コメント|発言|強調|説明し|答え|訴え|指摘|主張"
    "|批判|表明|言っ|振り返|証言|供述|明かし|書い|記し|発表"
)
# What follows 「」 when they hold a term or an example, and how a clause ends.
NAMING = "と(?:も|は|して|いう|いった|呼|称|名|題)"
EXAMPLE = "といった|のよう|など(?!と)|等(?!と)"
PREDICATE = "(?:[るたいだすうんねよ]|ない)[。!?]?$"
# What follows the name of a person, and ends that of a body.
TITLES = "氏|さん|容疑者|被告|教授|社長|会長|首相|大統領|知事|市長"
BODIES = "大学|銀行|新聞|空港"
NO_NAMES = f"患者|子供|道府県|(?:中央|地方|[国公私]立|大手|都市|国際|有名|民間|短期)(?:{BODIES})"
