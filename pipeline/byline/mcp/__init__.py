"""`byline mcp`: the jobs service as tools for another agent."""
