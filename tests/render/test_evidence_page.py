"""The evidence page in headless Chromium."""

from dataclasses import replace
from pathlib import Path

import pytest

from byline.article import Problem
from byline.render import to_bytes
from chromium import PHONE, browser, expect
from render.samples import (
    BOTH,
    ENGLISH,
    MARKED_UP,
    REPORT,
    VOTE,
    article_of,
    source,
    supported,
    with_doubtful_title,
)

__all__ = ["browser"]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a file, offline, and fails the test if the page asks for anything else or reports an error."""
    surprises = []

    def visit(html, anchor="", **device):
        file = Path(tmp_path, "page.html")
        file.write_text(html, "utf-8")
        page = browser.new_page(offline=True, **device)
        page.on("request", lambda request: request.url == file.as_uri() or surprises.append(request.url))
        page.on("console", lambda message: surprises.append(message.text))
        page.on("pageerror", lambda error: surprises.append(error))
        page.goto(file.as_uri() + anchor)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not surprises


def card(page):
    return page.locator(".card:visible")


@pytest.mark.parametrize("article", BOTH)
def test_a_click_shows_the_passage_with_its_quote_and_source(visit, article):
    page = visit(article.render("html"))
    expect(card(page)).to_have_count(0)
    page.locator(".sentence").first.click()
    (evidence,), cited = article.claims[0].evidence, article.sources[0]
    expect(card(page).locator("blockquote")).to_have_text(evidence.passage)
    expect(card(page).locator("mark")).to_have_text(evidence.quote)
    expect(card(page).get_by_role("link", name=cited.title)).to_have_attribute("href", cited.url)
    expect(card(page)).to_contain_text("2031-04-09")


def test_the_keyboard_reaches_a_sentence_its_source_and_the_way_back(visit):
    page = visit(ENGLISH.render("html"))
    for key in ("Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(card(page).locator("mark")).to_contain_text("4.2 million crowns")
    for key in ("Enter", "Tab"):
        page.keyboard.press(key)
    expect(card(page).get_by_role("link")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".sentence").nth(1)).to_be_focused()
    page.keyboard.press("Escape")
    expect(card(page)).to_have_count(0)


@pytest.mark.parametrize("article", BOTH)
def test_a_doubt_is_listed_first_and_marked_by_more_than_colour(visit, article):
    page = visit(article.render("html"))
    doubt = page.locator(".sentence.doubtful")
    expect(doubt).to_have_css("text-decoration-style", "wavy")
    expect(doubt.locator(".flag")).to_be_visible()
    assert page.locator(".points").bounding_box()["y"] < page.locator("article").bounding_box()["y"]
    page.locator(".points a").click()
    expect(doubt).to_be_focused()
    expect(card(page).locator("mark")).to_contain_text("140")


def test_flags_are_walked_by_key_and_button_and_each_has_an_address(visit):
    article = with_doubtful_title(replace(ENGLISH, problems=(*ENGLISH.problems, Problem("length", "Short."))))
    page = visit(to_bytes(article, "html", index="../index.html").decode(), "#evidence-4")
    expect(card(page)).to_contain_text("byline accept 5e1f0c2a 4")
    page.keyboard.press("n")
    expect(card(page)).to_contain_text("byline accept 5e1f0c2a length")
    page.get_by_role("button", name="Next flag").click()
    expect(card(page)).to_contain_text("page 7")
    page.get_by_role("link", name="Flag 1 of 3").click()
    assert page.url.endswith("#evidence-title")
    page.locator("body").dispatch_event("keydown", {"key": "p", "isComposing": True})
    expect(card(page)).to_contain_text("page 7")
    page.keyboard.press("p")
    expect(card(page)).to_contain_text("Short.")
    expect(page.get_by_role("link", name="All articles")).to_have_attribute("href", "./../index.html")


def test_a_report_has_contents_and_can_be_copied_clean_and_printed_with_every_passage(visit):
    page = visit(REPORT.render("html"), permissions=["clipboard-read"])
    page.get_by_role("navigation").get_by_role("link", name="Part 3").click()
    expect(page.get_by_role("heading", name="Part 3")).to_be_in_viewport()
    page.get_by_role("button", name="Copy clean text").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("The ferry report\n\nThe town is buying a ferry.\n\nPart 0\n\nPoint")
    page.get_by_label("Print every passage").check()
    page.emulate_media(media="print")
    expect(card(page)).to_have_count(len(REPORT.claims))


def test_on_a_phone_a_long_passage_leaves_its_source_and_close_in_view(visit):
    findings = {"sank": supported(1, "It sank.", f"{VOTE * 6} It sank. {VOTE * 6}")}
    page = visit(article_of("It sank [1].", findings=findings, sources=(source(),)).render("html"), **PHONE)
    page.locator(".sentence").tap()
    for shown in ("mark", "figcaption a", ".close"):
        expect(page.locator(shown)).to_be_in_viewport()


def test_japanese_sentences_have_no_space_between_them(visit):
    page = visit(article_of("沈んだ。浮いた。", language="ja").render("html"))
    assert page.locator("article p").text_content() == "沈んだ。浮いた。"


def test_on_a_phone_the_passage_leaves_its_sentence_in_view(visit):
    page = visit(ENGLISH.render("html"), **PHONE)
    sentence = page.locator(".sentence", has_text="Fares")
    sentence.tap()
    expect(card(page).locator("mark")).to_be_in_viewport()
    box = sentence.bounding_box()
    assert 0 <= box["y"] <= page.locator("aside").bounding_box()["y"] - box["height"]
    page.get_by_role("button", name="Close").tap()
    expect(card(page)).to_have_count(0)


def test_nothing_is_wider_than_a_phone(visit):
    long = "w" * 300
    body = f"{long} [1]\n\n{'| heading ' * 12}|\n{'|---' * 12}|\n\n```\n{long}\n```"
    page = visit(article_of(body, title=long, sources=(source(title=long),)).render("html"), **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_dark_page_prints_dark_on_white_with_the_evidence_for_its_doubts(visit):
    page = visit(ENGLISH.render("html"), color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 26, 28)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", "rgb(31, 29, 26)")
    expect(card(page)).to_contain_text("not 240")


def test_without_scripts_every_passage_is_on_the_page(visit):
    page = visit(ENGLISH.render("html"), java_script_enabled=False)
    assert card(page).count() == len(ENGLISH.claims)


def test_markup_from_a_page_or_a_model_shows_as_text(visit):
    page = visit(MARKED_UP.render("html"))
    page.locator(".sentence.doubtful").first.click()
    expect(card(page).locator("blockquote")).to_contain_text("<script>")
    assert page.title().startswith("</title>")
    assert (
        page.locator("img, iframe, body style, [onerror], a:not([href^='https:'], [href^='#'])").count() == 0
    )
    assert page.locator("script").count() == 1


def test_in_a_notebook_it_works_and_restyles_nothing(visit):
    page = visit(f"<meta charset=utf-8><h1>My notebook</h1>{ENGLISH._repr_html_()}{MARKED_UP._repr_html_()}")
    assert page.evaluate("document.styleSheets.length + document.scripts.length") == 0
    frame = page.frame_locator("iframe >> nth=0")
    frame.locator(".points a").click()
    expect(card(frame).locator("mark")).to_have_text("The boat seats 140 passengers")
