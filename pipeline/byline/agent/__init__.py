"""The XML protocol, on LangChain's AgentExecutor. It knows nothing of articles."""
