"""The user's functions as tools, and tools as the model reads of them."""

from typing import Any

from langchain_core.tools import BaseTool, StructuredTool


def as_tool(tool: Any) -> BaseTool:
    if isinstance(tool, BaseTool):
        return tool
    return StructuredTool.from_function(tool, description=tool.__doc__ or tool.__name__)


def described(tool: BaseTool) -> str:
    return f"{tool.name}({', '.join(tool.args)}): {tool.description}"
