"""gpt-researcher's `detailed_report`. Runs in the peer's own environment.

Its package has the steps, and only its web server joins them. These are the same calls, in the same order.
"""

import asyncio
import sys

from gpt_researcher import GPTResearcher


async def main(topic):
    lead = GPTResearcher(query=topic, verbose=False)
    await lead.conduct_research()
    subtopics = [each.task for each in (await lead.get_subtopics()).subtopics]
    introduction = await lead.write_introduction()

    # One after another, since each is told what the earlier ones have said.
    parts, headings, sections = [], [], []
    inherited = {"visited_urls": lead.visited_urls, "agent": lead.agent, "role": lead.role}
    for subtopic in subtopics:
        writer = GPTResearcher(subtopic, "subtopic_report", parent_query=topic, verbose=False, **inherited)
        await writer.conduct_research()
        titles = [
            each["text"] for each in lead.extract_headers(await writer.get_draft_section_titles(subtopic))
        ]
        similar = await writer.get_similar_written_contents_by_draft_section_titles(
            subtopic, titles, sections
        )
        parts.append(await writer.write_report(headings, similar))
        sections += lead.extract_sections(parts[-1])
        headings.append({"subtopic task": subtopic, "headers": lead.extract_headers(parts[-1])})

    body = "\n\n".join(parts)
    conclusion = lead.add_references(await lead.write_report_conclusion(body), lead.visited_urls)
    print(introduction, lead.table_of_contents(body), body, conclusion, sep="\n\n")


asyncio.run(main(sys.argv[1]))
