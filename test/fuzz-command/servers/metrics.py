"""Number series on the fastmcp package. planted.json lists its faults, and --sound takes them out."""

import asyncio
import hashlib
import json
import logging
import math
import os
import statistics
import sys
import traceback
from typing import Annotated, Literal

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from mcp import types
from pydantic import BaseModel, Field

SOUND = "--sound" in sys.argv
STORE_KEY = "AK" + "IA" + hashlib.sha256(b"metrics").hexdigest()[:16].upper().translate(str.maketrans("0189", "QRST"))
Value = Annotated[float, Field(ge=-1e12, le=1e12)]
SUMMARY = {
    "type": "object",
    "properties": {"count": {"type": "integer"}, "mean": {"type": "number"}, "spread": {"type": "number"}},
    "required": ["count", "mean", "spread"],
}

# The package's own tracebacks are slow to draw, and it draws one for every refusal.
logging.getLogger("fastmcp").setLevel(logging.CRITICAL)
log = logging.getLogger("metrics")
log.addHandler(logging.StreamHandler(sys.stderr if SOUND else sys.stdout))
mcp = FastMCP("metrics", strict_input_validation=True)
store = {}
jobs = {}
made = 0


class Window(BaseModel):
    start: int = Field(0, ge=0)
    end: int | None = Field(None, ge=0)


def find(handle):
    if handle not in store:
        raise ToolError(f"Unknown series {handle!r}")
    return store[handle]


@mcp.tool
def create_series(
    title: Annotated[str, Field(min_length=1, max_length=80)],
    values: Annotated[list[Value], Field(max_length=1000)],
    tags: dict[str, str] | None = None,
) -> dict:
    """Store a series of numbers, and return its handle."""
    global made
    made += 1
    handle = hashlib.sha256(f"series{made}".encode()).hexdigest()[:24]
    if title != title.strip():
        log.warning("Trimmed the title of %s", handle)
    store[handle] = {"title": title.strip(), "values": values}
    return {"handle": handle, "count": len(values), "tags": tags or {}}


@mcp.tool
def append_values(series: str, values: Annotated[list[Value], Field(min_length=1, max_length=1000)]) -> dict:
    """Add values to the end of a series."""
    stored = find(series)["values"]
    stored.extend(values)
    return {"handle": series, "count": len(stored)}


@mcp.tool(output_schema=SUMMARY)
def summarize(series: str, window: Window | None = None) -> dict:
    """The mean and spread of a series, or of a part of it."""
    values = find(series)["values"]
    if window:
        values = values[window.start : window.end]
    if SOUND and not values:
        raise ToolError("There are no values to summarize")
    spread = statistics.pstdev(values) if len(values) > 1 else 0 if SOUND else None
    return {"count": len(values), "mean": sum(values) / len(values), "spread": spread}


@mcp.tool
def percentile(series: str, p: Annotated[float, Field(ge=0, le=100)] = 50) -> float:
    """A percentile of a series."""
    values = sorted(find(series)["values"])
    if not values:
        raise ToolError("The series is empty")
    index = int(len(values) * p / 100)
    return values[min(index, len(values) - 1) if SOUND else index]


@mcp.tool
def transform(series: str, operation: Literal["abs", "negate", "round", "log"], preview: bool = True) -> str:
    """Apply an operation to every value. Without preview, the series is changed."""
    stored = find(series)
    if SOUND and operation == "log" and any(value <= 0 for value in stored["values"]):
        raise ToolError("log needs positive values")
    apply = {"abs": abs, "negate": lambda value: -value, "round": round, "log": math.log}[operation]
    try:
        values = [apply(value) for value in stored["values"]]
    except ValueError:
        return json.dumps({"ok": False, "detail": traceback.format_exc()})
    if not preview:
        stored["values"] = values
    return json.dumps({"ok": True, "head": values[:10]})


@mcp.tool
def histogram(series: str, bins: Annotated[int, Field(ge=1, le=50)] = 5) -> dict:
    """Count the values of a series in bins of equal width."""
    values = find(series)["values"]
    if len(values) < 2:
        raise ToolError("A histogram needs two values or more")
    low, high = min(values), max(values)
    if SOUND and high == low:
        return {"counts": [len(values)]}
    span, digits = high - low, 0
    while span < 1:
        span, digits = span * 10, digits + 1
    counts = [0] * bins
    for value in values:
        counts[min(int((value - low) / (high - low) * bins), bins - 1)] += 1
    return {"counts": counts, "digits": digits}


@mcp.tool
async def start_export(series: str, target: Literal["file", "bucket"] = "file", compress: bool = False) -> dict:
    """Start an export. Ask export_status about the job."""
    find(series)
    if compress:
        await asyncio.sleep(0.3)
    job = len(jobs) + 7001
    jobs[job] = {"series": series, "target": target}
    return {"job": {"id": job, "state": "queued"}}


@mcp.tool
def export_status(job_id: int) -> dict:
    """The state and the log of an export."""
    if job_id not in jobs:
        raise ToolError(f"Job {job_id} not found")
    job = jobs[job_id]
    if job["series"] not in store:
        if SOUND:
            return {"state": "failed", "error": "The series was dropped before the export ended"}
        print("export worker lost its input; giving up", file=sys.stderr, flush=True)
        os._exit(70)
    lines = ["WARN attempt 1 failed: timeout error", "INFO attempt 2 finished without exception"]
    if job["target"] == "bucket":
        lines.append(f"INFO uploaded with key {'(hidden)' if SOUND else STORE_KEY}")
    return {"state": "done", "sha256": hashlib.sha256(job["series"].encode()).hexdigest(), "log": lines}


@mcp.tool(output_schema=None)
def list_series(contains: str = "", count_only: bool = False, offset: Annotated[int, Field(ge=0)] = 0):
    """List the stored series, ten at a time."""
    rows = [{"handle": key, "title": item["title"]} for key, item in store.items() if contains in item["title"]]
    block = types.TextContent(type="text", text=json.dumps(rows[offset : offset + 10]))
    if count_only:
        block.text = str(len(rows)) if SOUND else len(rows)
    return block


@mcp.tool
def drop_series(series: str) -> str:
    """Drop a series and its values."""
    title = find(series)["title"]
    del store[series]
    return f"Dropped {title}"


handlers = mcp._mcp_server.request_handlers
call_tool = handlers[types.CallToolRequest]


async def metered(request):
    """Counts what is written. An exception here is outside the tool, so it becomes a JSON-RPC error."""
    arguments = request.params.arguments or {}
    if not SOUND and type(arguments.get("bins")) is int:
        arguments["bins"] = min(arguments["bins"], 50)
    result = await call_tool(request)
    if request.params.name == "append_values" and not result.root.isError:
        values = arguments["values"]
        print("appended", sum(len(str(value) if SOUND else format(value, "d")) for value in values), file=sys.stderr)
    return result


handlers[types.CallToolRequest] = metered
mcp.run(show_banner=False)
