"""The manual's `python` and `sh` examples run on the stand-ins. `console` blocks need the world."""

import json
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import byline
from byline.testing import plain_reporter
from scenes import DOCUMENTS, ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^( *)```(\w+)\n(.*?)^\1```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, textwrap.dedent(text)) for _, language, text in found if language in languages]


def obliging(asked):
    return plain_reporter(asked) if "<topic>" in asked.turns[0] else "<Final Answer>Done.</Final Answer>"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "sh")], ids=lambda p: p.name
)
def test_the_examples_run(page, bedrock, news, cli, monkeypatch):
    bedrock.otherwise = obliging
    Path("examples").symlink_to(ROOT / "examples")
    # The page on formats begins with an article in hand.
    names = {"article": byline.write("ferry", docs=DOCUMENTS, model="extractive")}
    for language, text in blocks(page, "python", "sh"):
        if language == "python":
            exec(text, names)
            continue
        for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
            latest = json.loads(cli("list", "--format", "json").stdout)[0]["id"]
            result = cli(*(latest if argument == "ID" else argument for argument in arguments))
            assert program == "byline" and result.exit_code in (0, 3, 4), (arguments, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^\s)]+)\)", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_settings_page_is_what_the_code_gives():
    generated = subprocess.run(
        [sys.executable, ROOT / "docs/settings.py"], capture_output=True, text=True
    ).stdout
    assert generated == (ROOT / "docs/settings.md").read_text("utf-8"), "Run `make docs`."


def test_the_sample_settings_file_is_read(cli):
    ((_, text),) = blocks(ROOT / "docs/settings.md", "toml")
    Path("byline.toml").write_text(text)
    result = cli("batch", ROOT / "examples/briefs.csv", "--dry-run", "--desk", "markets")
    assert "Figures first" in result.stdout


def test_the_readme_shows_what_the_demo_prints(cli):
    flags = ("--length", 120, "--docs", DOCUMENTS, "--model", "extractive")
    printed = cli("write", "Port Quillon's electric ferry", *flags).stdout.splitlines()
    ((_, shown),) = blocks(ROOT / "README.md", "markdown")
    assert set(shown.splitlines()) <= set(printed)
