"""How much text the judge is sent for a first draft, beside what the writer is sent.

    python benchmarks/judging.py DATA_FOLDER

Each of `drafts/drafts.jsonl` goes through `byline.write`, with its sources on a stand-in web. A scripted
writer searches and then gives the draft. A scripted judge rejects every fifth sentence and supports the rest.
"""

import argparse
import json
import os
import re
import tempfile
from datetime import date
from pathlib import Path

import byline
from byline.testing import Bedrock, Web, answer, search
from byline.testing.judge import agreeable_judge

SOURCE = re.compile(r'<source id="(\d+)" title="([^"]*)"')


def strict_judge(asked):
    rejected = (
        f'<unsupported id="{n}">No.</unsupported>' for n in range(5, asked.message.count("<claim "), 5)
    )
    return agreeable_judge(asked.message) + "".join(rejected)


def size(asked):
    return len(asked.system) + sum(map(len, asked.turns))


def measure(draft, sources, searches, store):
    """The characters of each call to the writer, and of each to the judge."""
    openings = (paragraph[:80] for paragraph in draft["body"].split("\n\n")[1:])
    queries = [draft["title"], *openings][:searches]
    with Web() as web, Bedrock(judge=strict_judge) as bedrock:
        os.environ.update(web.environment | bedrock.environment)
        urls = []
        for number, key in enumerate(draft["sources"], 1):
            published = sources[key]["published"] and date.fromisoformat(sources[key]["published"][:10])
            urls.append(web.page(key, sources[key]["text"], f"Source {number}", published or None))
        for query in queries:
            web.results(query.strip(), urls)

        def write(asked):
            ids = {title.split()[-1]: id for id, title in SOURCE.findall(asked.message)}
            return answer(draft["title"], re.sub(r"(?<=\[)\d+(?=\])", lambda n: ids[n[0]], draft["body"]))

        bedrock.script("".join(map(search, queries)), write)
        byline.write(draft["title"], language=draft["lang"], max_revisions=0, fresh=True, store=store)
        return list(map(size, bedrock.asked)), list(map(size, bedrock.judged))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "drafts"
    sources = json.loads((folder / "sources.json").read_text("utf-8"))
    drafts = map(json.loads, (folder / "drafts.jsonl").read_text("utf-8").splitlines())
    print(f"{'draft':32} searches  to writer  to judge  judge's calls  ratio")
    with tempfile.TemporaryDirectory() as store:
        for draft in drafts:
            for searches in (1, 3):
                writer, judge = measure(draft, sources, searches, store)
                sizes = f"{sum(writer):10,} {sum(judge):9,} {len(judge):14}"
                print(f"{draft['name']:32} {searches:8} {sizes} {sum(judge) / sum(writer):6.2f}")


if __name__ == "__main__":
    main()
