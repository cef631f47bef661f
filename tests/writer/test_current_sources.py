"""A Writer may live for days, as in a notebook or a server."""

import pytest

import byline
from byline.testing import plain_reporter


@pytest.fixture(autouse=True)
def reporter(bedrock):
    bedrock.otherwise = plain_reporter


def test_a_changed_or_deleted_file_is_noticed(tmp_path):
    (tmp_path / "seats.txt").write_text("The ferry has 240 seats.")
    (tmp_path / "fare.txt").write_text("The ferry fare is $3.")
    writer = byline.Writer(docs=tmp_path, check="rules")
    assert "240 seats" in (first := writer.invoke("ferry").body) and "$3" in first

    (tmp_path / "seats.txt").write_text("The ferry has 260 seats.")
    (tmp_path / "fare.txt").unlink()
    assert writer.invoke("ferry").body == "The ferry has 260 seats.[1]"


def test_a_changed_page_is_read_again(news):
    writer = byline.Writer(check="rules")
    assert "2 November" in writer.invoke("ferry").body
    news.page("launch", "The electric ferry Petrel entered service in Port Quillon on 9 November 2026.")
    assert "9 November" in writer.invoke("ferry").body


def test_a_batch_fetches_a_page_once_and_the_next_batch_again(news):
    writer = byline.Writer(check="off")
    writer.batch(["ferry seats", "ferry costs"])
    assert news.fetched.count("/launch") == 1
    writer.batch(["ferry seats", "ferry costs"])
    assert news.fetched.count("/launch") == 2
