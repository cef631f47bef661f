"""What `--docs` costs: a second run on an unchanged folder, a row beside a large file, and memory.

python benchmarks/documents.py DATA_FOLDER

Each figure is of the whole command, imports included, with the extractive model and a store of its own.
"""

import html
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FILES, ROWS, LARGE_MB = 2000, 10, 3
MOST_OF_FIRST_RUN = 0.2
FORMS = {
    "html": lambda title, body: (
        f"<title>{html.escape(title)}</title><article><p>{'<p>'.join(map(html.escape, body))}"
    ),
    "md": lambda title, body: "\n\n".join([f"# {title}", *body]),
    "txt": lambda title, body: "\n\n".join([title, *body]),
}


def run(home, *arguments):
    """Seconds of CPU, and peak memory in MB."""
    with TemporaryDirectory() as store:
        command = [sys.executable, "-m", "byline", *arguments, "--model", "extractive", "--store", store]
        environment = {"HOME": str(home), "PATH": os.defpath, "PYTHONUTF8": "1"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environment, cwd=home, **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 3):
        raise SystemExit(f"byline {arguments[0]} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def fill(folder, pages, count, endings=tuple(FORMS)):
    folder.mkdir()
    chance = random.Random(0)
    for number in range(count):
        title, paragraphs = pages[number % len(pages)]
        ending = endings[number % len(endings)]
        body = chance.sample(paragraphs, min(len(paragraphs), 15))
        (folder / f"{number}.{ending}").write_text(FORMS[ending](f"{title} ({number})", body), "utf-8")
    return folder


def second_run(home, pages):
    folder = fill(home / "many", pages, FILES)
    (first, _), (second, _) = (run(home, "write", pages[0][0], "--docs", folder) for _ in range(2))
    print(f"{FILES:,} files: {first:.1f} s, and then {second:.1f} s ({second / first:.0%})")
    return second / first


def row_beside_large_file(home, pages):
    """The large file is made of other articles. A row's cost is what a second set of rows adds."""
    folder, others = fill(home / "few", pages[: 2 * ROWS], 2 * ROWS), pages[2 * ROWS :]
    text = "\n\n".join(paragraph for _, paragraphs in others for paragraph in paragraphs)

    def batch(topics):
        """Seconds of CPU, and whether a row was shown the large file."""
        (home / "topics.txt").write_text("\n".join(topics), "utf-8")
        with TemporaryDirectory() as output:
            seconds, _ = run(home, "batch", "topics.txt", "--docs", folder, "-o", output, "--format", "json")
            return seconds, any(
                "large.txt" in each.read_text("utf-8") for each in Path(output).rglob("*.json")
            )

    def a_row(topics):
        batch(topics[:1])  # Builds the index.
        half = len(topics) // 2
        return (batch(topics)[0] - batch(topics[:half])[0]) / (len(topics) - half)

    (folder / "large.txt").write_text((text * 9)[: LARGE_MB * 2**20], "utf-8")
    runs = {title: batch([title]) for title, _ in pages[: 2 * ROWS]}
    topics = [title for title, (_, is_shown) in runs.items() if not is_shown]
    print(f"A row that is not shown a file of {LARGE_MB} MB: {a_row(topics):.2f} s")
    (folder / "large.txt").unlink()
    print(f"The same row without that file: {a_row(topics):.2f} s")
    for title in runs.keys() - topics:
        print(f"A row that is shown it: {runs[title][0] - batch([title])[0]:.1f} s more")


def memory(home, pages):
    for count in (FILES // 10, FILES):
        folder = fill(home / str(count), pages, count, ["txt"])
        with TemporaryDirectory() as cold:
            _, peak = run(cold, "write", pages[0][0], "--docs", folder)
        print(f"Peak memory, {count:,} text files: {peak:.0f} MB")


def main(data):
    with (data / "wikipedia-events.jsonl").open(encoding="utf-8") as lines:
        pages = [
            (page["title"], [line for line in page["text"].splitlines() if len(line) > 100])
            for page in map(json.loads, lines)
        ]
    with TemporaryDirectory() as home:
        share = second_run(Path(home), pages)
        row_beside_large_file(Path(home), pages)
        memory(Path(home), pages)
    return (
        0 if share <= MOST_OF_FIRST_RUN else f"The second run took over {MOST_OF_FIRST_RUN:.0%} of the first."
    )


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
