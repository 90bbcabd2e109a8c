"""The first argument is the framework: mcp, fastmcp or gradio. With a port as the second, it serves HTTP."""

import sys

framework = sys.argv[1]
port = int(sys.argv[2]) if len(sys.argv) > 2 else None


def count_words(note: str, limit: int | None = None) -> int:
    """Count the words of a note."""
    return len(note.split()[:limit])


def first() -> str:
    """The first note."""
    return "Buy milk."


def shorten(note: str) -> str:
    """Ask for a shorter note."""
    return f"Shorten this: {note}"


def register(server):
    server.tool()(count_words)
    server.resource("notes://first")(first)
    server.prompt()(shorten)
    return server


if framework == "mcp":
    from mcp.server.fastmcp import FastMCP

    register(FastMCP("notes", port=port or 0)).run("streamable-http" if port else "stdio")
elif framework == "fastmcp":
    from fastmcp import FastMCP

    register(FastMCP("notes")).run(**({"transport": "http", "port": port} if port else {}))
else:
    import gradio

    with gradio.Blocks() as app:
        gradio.api(count_words)
        gradio.api(gradio.mcp.resource("notes://first")(first))
        gradio.api(gradio.mcp.prompt()(shorten))
    app.launch(mcp_server=True, server_port=port)
