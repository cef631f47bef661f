"""A front desk that hands each reader's message to a specialist, who has the last word.

python examples/agents/triage.py "I was charged twice this month."
"""

import sys

from byline import Agent

billing = Agent(name="billing", instructions="You answer readers on subscriptions. Promise no refund.")
corrections = billing.clone(
    name="corrections", instructions="You take reports of errors. Ask for the article and the sentence."
)
triage = Agent(
    instructions="Pass the reader's message to the right desk. If none fits, say so.",
    tools=[
        billing.as_tool(description="Payments and subscriptions.", ends_run=True),
        corrections.as_tool(description="Errors in an article.", ends_run=True),
    ],
)

if __name__ == "__main__":
    result = triage.invoke(sys.argv[1])
    print(f"{result.output}\n({result.usage.model_calls} model calls)")
