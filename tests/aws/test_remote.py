"""`byline batch --stack`, in a process of its own, which knows nothing of the function's settings."""

import csv
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from aws.template import ACCOUNT, REGION, covers, grants
from scenes import ASK, ROOT

SHEET = "id,topic,client\ngood,ferry,A\n,forbidden,B\nbad,shaky ferry,C\ntwin,ferry,D\n"


def begin(stack, sheet, *flags, folder="."):
    Path(folder, "briefs.csv").write_text(sheet, "utf-8")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BYLINE_")}
    command = [sys.executable, "-m", "byline", "batch", "briefs.csv", "-o", "out", "--stack", stack.name]
    return subprocess.Popen(
        [*command, *flags],
        cwd=folder,
        env=environment | {"AWS_ACCESS_KEY_ID": "editor"},
        stderr=subprocess.PIPE,
        text=True,
    )


def batch(stack, sheet, *flags, folder="."):
    process = begin(stack, sheet, *flags, folder=folder)
    said = process.communicate(timeout=120)[1]
    return process.returncode, said


def report(folder="out"):
    with Path(folder, "report.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_stack_gives_the_folder_that_a_local_batch_gives(stack, cli, tmp_path):
    code, said = batch(stack, SHEET)
    assert code == 1 and "4/4 done" in said
    assert [row["status"] for row in report()] == ["ready", "failed", "review", "ready"]

    assert cli("batch", "briefs.csv", "-o", "local", "--store", tmp_path).exit_code == 1
    files = [
        {str(path.relative_to(top)): path.read_text() for path in Path(top).rglob("*.md")}
        for top in ("out", "local")
    ]
    assert files[0] == files[1] and set(files[0]) == {"good.md", "twin.md", "review/bad.md"}
    varying = {"cost_usd": "", "reused_from": ""}
    assert [row | varying for row in report()] == [row | varying for row in report("local")]

    policy = re.search(
        r"```json\n(\{\n  \"Version.*?)```", (ROOT / "docs/aws.md").read_text("utf-8"), re.DOTALL
    )[1]
    for name, value in {
        "BUCKET": stack.name,
        "STACK": stack.name,
        "ACCOUNT": ACCOUNT,
        "REGION": REGION,
    }.items():
        policy = policy.replace(name, value)
    allowed = grants(json.loads(policy)["Statement"])
    assert all(any(covers(grant, call) for grant in allowed) for call in stack.calls["editor"])


def test_the_same_command_sends_only_what_is_missing(stack, calls):
    batch(stack, "id,topic\na,ferry\n")
    Path("out/a.md").write_text("An editor's changes.")
    code, said = batch(stack, "id,topic\na,ferry\n")
    assert (code, len(stack.executions), calls()) == (0, 1, 3) and "Reused 1" in said
    assert batch(stack, "id,topic\na,ferry\nb,the ferry\n")[0] == 0
    assert (stack.answers.count("ready"), calls()) == (2, 6)
    assert Path("out/a.md").read_text() == "An editor's changes."


def test_a_run_outlives_its_command_and_is_picked_up(stack, bedrock, calls):
    asked, may_answer = threading.Event(), threading.Event()
    bedrock.script(lambda _: asked.set() or (may_answer.wait(60) and ASK))
    with begin(stack, "topic\nferry\n") as first:
        assert asked.wait(60)
        first.kill()
    with begin(stack, "topic\nferry\n") as second:
        assert "already running" in second.stderr.readline()
        may_answer.set()
        second.communicate(timeout=60)
    assert (second.returncode, report()[0]["status"], len(stack.executions), calls()) == (0, "ready", 1, 3)


def test_a_budget_leaves_rows_pending(stack):
    code, said = batch(stack, "topic\nferry\nthe ferry\n", "--budget", "0.0001", "--concurrency", "50")
    assert (code, [row["status"] for row in report()]) == (4, ["ready", "pending"])
    assert "budget of $0.0001" in said and "Concurrency is 5" in said


def test_a_desk_travels_as_its_brief_and_no_more(stack, bedrock, tmp_path):
    (tmp_path / "byline.toml").write_text('effort = "max"\n[desks.port]\nstyle = "Salty, 簡潔に"\n', "utf-8")
    code, said = batch(stack, "topic,desk\nferry,port\n", folder=tmp_path)
    assert code == 0 and "not your effort" in said and "Salty, 簡潔に" in bedrock.asked[0].message


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--docs", "."), "files on this machine"),
        (("--model", "extractive"), "cannot take --model"),
        (("--fresh",), "new --name"),
        (("--stack", "mistyped"), "Cannot find the stack 'mistyped'"),
    ],
)
def test_what_a_stack_cannot_do_is_refused_with_the_reason(stack, flags, reason):
    code, said = batch(stack, SHEET, *flags)
    assert (code, stack.files(""), stack.executions) == (2, [], []) and reason in said


def test_a_row_written_without_search_is_sent_again(stack, bedrock, news):
    sheet = f"topic,url\nferry,{news.urls['launch']} {news.urls['costs']}\n"
    news.search_status = 403
    batch(stack, sheet)
    assert "search failed" in report()[0]["problems"]
    news.search_status = 200
    batch(stack, sheet)
    assert "search failed" not in report()[0]["problems"]
    assert [len(asked.turns) for asked in bedrock.asked] == [1, 3, 3]
