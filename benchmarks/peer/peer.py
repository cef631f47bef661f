"""One report by gpt-researcher, as its README shows it. Runs in the peer's own environment."""

import asyncio
import sys

from gpt_researcher import GPTResearcher


async def main(topic):
    researcher = GPTResearcher(query=topic, verbose=False)
    await researcher.conduct_research()
    print(await researcher.write_report())


asyncio.run(main(sys.argv[1]))
