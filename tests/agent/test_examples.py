import io
import runpy
from pathlib import Path

import pytest

from byline.testing import action
from byline.testing.loopback import Loopback, respond

EXAMPLES = Path(__file__).parents[2] / "examples" / "agents"


def final(text):
    return f"<Final Answer>{text}</Final Answer>"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(name, *arguments, typed=""):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_weather(bedrock, run, monkeypatch):
    class Forecast(Loopback):
        def answer(self, request, body):
            self.path = request.path
            respond(request, 200, b'{"current": {"temperature_2m": -4.5}}', {})

    bedrock.script(action("weather", '{"latitude": 43.1, "longitude": 141.3}'), final("Yes."))
    with Forecast() as forecast:
        monkeypatch.setenv("WEATHER_URL", forecast.url)
        assert run("weather.py", "Do I need a coat in Sapporo?") == "Yes.\n"
    assert "latitude=43.1&longitude=141.3" in forecast.path
    assert "-4.5" in bedrock.asked[1].message


def test_files(bedrock, run, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "meeting.txt").write_text("Fares rise.")
    (tmp_path / "private.txt").write_text("Not for the model.")
    writes = [action("write_file", f'{{"name": "{name}", "text": "Up."}}') for name in ("a.txt", "b.txt")]
    reads = action("list_files") + action("read_file", "meeting.txt") + action("read_file", "../private.txt")
    bedrock.script(reads, "".join(writes), final("Done."))

    assert run("files.py", folder, "Sum it up", typed="y\nn\n").endswith("Done.\n")
    assert all(each in bedrock.asked[1].message for each in ('["meeting.txt"]', "Fares rise.", "is outside"))
    assert (folder / "a.txt").read_text() == "Up." and not (folder / "b.txt").exists()


def test_run_code(bedrock, run):
    bedrock.script(
        action("python", "```python\nprint(6 * 7)\n```"), action("python", "print(9 * 9)"), final("42")
    )
    assert "print(6 * 7)\nThis is no sandbox" in run("run_code.py", "Six sevens?", typed="y\n\n")
    assert "42" in bedrock.asked[1].message and "not approved" in bedrock.asked[2].message


def test_triage(bedrock, run):
    bedrock.script(action("corrections", "A wrong fare."), final("Which article?"))
    assert run("triage.py", "You printed the wrong fare.") == "Which article?\n(2 model calls)\n"
    assert bedrock.asked[1].system.startswith("You take reports of errors.")


def test_critic(bedrock, run):
    bedrock.script(final("Fares up"), final('{"faults": ["No figure."]}'))
    bedrock.script(final("Fares up 8%"), final('{"faults": []}'))
    assert run("critic.py", "A headline, please.") == "Fares up 8%\n"
    assert "No figure." in bedrock.asked[2].message
