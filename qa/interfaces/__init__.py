"""The command line, the web page, the HTTP API and the MCP server."""
