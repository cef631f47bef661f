"""Where the article goes, and what is said when it cannot go there."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from scenes import ASK, GOOD, TITLE

pytestmark = pytest.mark.usefixtures("news")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full and /proc.")


def in_a_shell(line, **streams):
    command = ["sh", "-c", f'"$0" -m byline {line}', sys.executable]
    return subprocess.run(command, text=True, stderr=subprocess.PIPE, **streams)


@on_linux
def test_a_full_or_broken_output_says_where_the_article_is(bedrock, cli):
    bedrock.script(ASK, GOOD)
    full = in_a_shell("write ferry > /dev/full")
    id = re.search(r"`byline show (\S+)", full.stderr)[1].rstrip("`")
    assert full.returncode == 1 and "No space left" in full.stderr.splitlines()[-1]
    assert TITLE in cli("show", id).stdout

    reading, writing = os.pipe()
    os.close(reading)
    broken = in_a_shell(f"show {id}", stdout=writing)
    os.close(writing)
    assert broken.returncode == 1 and f"byline show {id}" in broken.stderr.splitlines()[-1]
    assert "Traceback" not in full.stderr + broken.stderr
    assert TITLE in in_a_shell(f"show {id} 2> /dev/full", stdout=subprocess.PIPE, check=True).stdout


@on_linux
def test_a_closed_output_is_refused_before_any_call(bedrock):
    closed = in_a_shell("write ferry >&-")
    assert closed.returncode == 2 and "is closed" in closed.stderr and not bedrock.asked


@on_linux
@pytest.mark.parametrize("output", ["/proc/article.md", "notes.txt/article.md", "notes.txt/", "link.md", "."])
def test_an_output_that_cannot_be_written_is_refused_before_any_call(bedrock, cli, output):
    Path("notes.txt").touch()
    Path("link.md").symlink_to("notes.txt/article.md")
    assert cli("write", "ferry", "--output", output).exit_code == 2 and not bedrock.asked


def test_an_output_that_ends_in_a_slash_is_a_folder(bedrock, cli):
    bedrock.script(ASK, GOOD)
    assert cli("write", "ferry", "--output", "new.html/drafts/").exit_code == 0
    (file,) = Path("new.html/drafts").iterdir()
    assert file.suffix == ".md" and file.read_text() == cli("show", file.stem).stdout
