import pytest
from openpyxl import Workbook

import byline
from byline.brief import StyleEntry
from byline.checks import HouseStyle
from byline.errors import UsageError
from byline.readers.house_style import read_house_style
from byline.testing import answer, search
from checks.scenes import check
from scenes import ASK, PRICE, SEATS, TITLE, kinds, replace

WANTED = [("utilize", ("use",)), ("子供", ("子ども",))]
PAIRS = "utilize=use|Internet=internet|e-mail=email|"
PAIRS += "サーバ=サーバー|子供=子ども|等=など|バス=乗合バス|コンピュータ=コンピューター"
STYLE = HouseStyle([StyleEntry(pair.split("=")[0], (pair.split("=")[1],)) for pair in PAIRS.split("|")])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.csv", "avoid,use\nutilize,use\n子供,子ども\n"),
        ("s.csv", "utilize,use\n子供,子ども\n"),
        (
            "s.csv",
            "House style 2026;;\n\nUse instead;Do not use;Why\nuse;utilize;plainer\n;;\n子ども;子供;\n",
        ),
        ("s.csv", "No.,Term,Preferred\n1,utilize,use\n2,子供,子ども\n"),
        ("s.csv", "1,utilize,use\n2,子供,子ども\n"),
        ("s.tsv", "用字用語集\n正\t誤\t備考\nuse\tutilize\n子ども\t子供\t常用漢字\n"),
        ("s.csv", "分類,使わない表記,使う表記\n外来語,utilize,use\n漢字,子供,子ども\n"),
        ("s.txt", "Words\nutilize -> use\n子供 → 子ども\n"),
        ("s.md", "# Style\n\n| × | ○ |\n|---|---|\n| utilize | use |\n| 子供 | 子ども |\n"),
    ],
)
def test_a_sheet_is_read_as_desks_keep_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert [(each.avoid, each.use) for each in read_house_style(tmp_path / name)] == WANTED


def test_a_workbook_may_list_several_words_in_a_cell_or_none_to_use(tmp_path):
    book = Workbook()
    for row in [
        ["用字用語"],
        [],
        ["避ける語", "言い換え", "理由"],
        ["子供、小供", "子ども"],
        ["超", "―", "俗語"],
    ]:
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    assert read_house_style(tmp_path / "s.xlsx") == (
        StyleEntry("子供", ("子ども",)),
        StyleEntry("小供", ("子ども",)),
        StyleEntry("超", (), "俗語"),
    )


@pytest.mark.parametrize(("text", "cause"), [(None, "no such file"), ("avoid,use\n", "names no word")])
def test_a_sheet_that_cannot_be_used_is_named_before_any_call(tmp_path, bedrock, text, cause):
    if text:
        (tmp_path / "s.csv").write_text(text)
    with pytest.raises(UsageError, match=f"s.csv: .*{cause}"):
        byline.write("ferry", house_style=tmp_path / "s.csv")
    assert not bedrock.asked


@pytest.mark.parametrize(
    ("sentence", "is_caught"),
    [
        ("Crews UTILIZE the quay.", True),
        ("They underutilize the quay.", False),
        ('"We utilize the quay," she said.', False),
        ("> We utilize the quay.", False),
        ("It is on the Internet.", True),
        ("It is on the internet.", False),
        ("Internet sales rose.", False),
        ("サーバが止まった。", True),
        ("サーバーが止まった。", False),
        ("子供服を売る。", True),
        ("「子供の日」と『子供の情景』を紹介した。", False),
        ("企業等が参加した。", True),
        ("平等に分けた。", False),
        ("等級を決めた。", False),
        ("バスケットを始めた。", False),
        ("乗合バスが走る。", False),
        ("コンピュータシステムを入れた。", True),
    ],
)
def test_a_word_counts_whole_and_outside_quotations(sentence, is_caught):
    assert ("house_style" in kinds(check(sentence, "A source.", house_style=STYLE))) == is_caught


@pytest.mark.parametrize(
    ("body", "voice", "positions"),
    [
        ("運行を始めた[1]。運賃は200円です[1]。客は多い。", "", [1]),
        ("運行を始めました。運賃は200円である。便は増えます。", "", [1]),
        ("運行を始めた。運賃は200円です。客は多い。", "です・ます調で", [0, 2]),
        ("運行を始めた。市長は「便利になります。期待しています」と話した。", "", []),
        ("運行を始めました。利用者の増加が狙い。\n\n## 運賃を下げる\n\n- 便を増やす。", "", []),
    ],
)
def test_mixed_endings_are_caught(body, voice, positions):
    assert list(check(body, "資料。", house_style=HouseStyle(voice=voice)).off_style) == positions


def test_the_writer_is_told_and_repair_fixes_the_title_and_the_sentence(bedrock, news, tmp_path):
    (sheet := tmp_path / "s.csv").write_text("avoid,use\npunters,passengers\n<b>boat,ferry\nvessel,ferry\n")
    first = answer("Electric vessel enters service", f"The Petrel carries 240 punters [1]. {PRICE}")
    bedrock.script(ASK, first, replace(1, SEATS) + replace(2, TITLE))
    article = byline.write("ferry", house_style=sheet)
    assert (article.status, article.title, article.body) == ("ready", TITLE, f"{SEATS} {PRICE}")
    assert "punters → passengers\n&lt;b&gt;boat" in bedrock.asked[0].message
    assert 'House style has "passengers" for "punters".' in bedrock.asked[2].message


def test_mixed_endings_need_no_sheet_unless_the_draft_is_someone_elses(bedrock, news):
    body = "事業費は3億6000万円だ[1]。運賃は片道200円です[1]。"
    bedrock.script(search("バス"), answer("霧羽市が自動運転バス", body))
    assert kinds(byline.write("霧羽市のバス", max_revisions=0)) == ["house_style"]
    assert kinds(byline.check(body, ["事業費は3億6000万円で、運賃は片道200円だ。"], check="rules")) == []


def test_check_takes_a_sheet_and_its_id_follows_the_content(cli, sealed, tmp_path):
    (draft := tmp_path / "d.md").write_text("The Petrel carries 240 punters [1].")
    (source := tmp_path / "a.txt").write_text("The Petrel carries 240 punters.")
    ids = []
    for name, word in [("one", "punters"), ("two", "punters"), ("one", "vessel")]:
        (sheet := tmp_path / f"{name}.csv").write_text(f"avoid,use\n{word},other\n")
        ids.append(byline.check(draft.read_text(), [source], check="rules", house_style=sheet).id)
    assert ids[0] == ids[1] != ids[2]
    result = cli(
        "check", draft, "--source", source, "--check", "rules", "--house-style", tmp_path / "two.csv"
    )
    assert result.exit_code == 3 and "punters" in result.stderr
