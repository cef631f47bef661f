"""The tools that the writer researches with, and the ledger of what they found."""
