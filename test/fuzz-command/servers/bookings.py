"""Room bookings on the official SDK's FastMCP. planted.json lists its faults, and --sound takes them out."""

import asyncio
import base64
import hashlib
import os
import sys
import traceback
from datetime import date, timedelta
from typing import Annotated, Literal, TypedDict

from mcp import McpError, types
from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from pydantic import Field

SOUND = "--sound" in sys.argv
SMTP_PASSWORD = base64.b32encode(hashlib.sha256(b"bookings").digest()).decode()[:20].title()
Day = Annotated[str, Field(description="A day, as YYYY-MM-DD", json_schema_extra={"format": "date"})]
Hour = Annotated[int, Field(ge=0, le=23)]

mcp = FastMCP("bookings")
rooms = {"room-1": {"name": "Library", "seats": 8}}
bookings = {}


class Usage(TypedDict):
    hours: int
    busiest_day: str


def find(table, key):
    if key not in table:
        raise ToolError(f"{'Room' if table is rooms else 'Booking'} '{key}' does not exist")
    return table[key]


def parse_day(text):
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day.isoformat() != text or not 1900 <= day.year <= 2999:
        raise ToolError("day must be a date from 1900 to 2999, as YYYY-MM-DD")
    return day


@mcp.tool(annotations=types.ToolAnnotations(destructiveHint=False))
def add_room(
    name: Annotated[str, Field(min_length=1, max_length=60)],
    seats: Annotated[int, Field(ge=0, le=500)] = 6,
    equipment: list[Literal["screen", "whiteboard", "phone"]] | None = None,
) -> str:
    """Add a meeting room."""
    if equipment and len(set(equipment)) < len(equipment):
        print("ignoring repeated equipment", file=sys.stderr if SOUND else sys.stdout, flush=True)
    room_id = f"room-{len(rooms) + 1}"
    rooms[room_id] = {"name": name, "seats": seats}
    return f"Added {name} with ID {room_id}."


@mcp.tool(annotations=types.ToolAnnotations(readOnlyHint=True), structured_output=False)
def list_rooms(limit: int = 20) -> str:
    """List the rooms."""
    if limit <= 0:
        raise ToolError("limit must be positive")
    shown = list(rooms.items())[: min(limit, 100)]
    return "\n".join(f"- {room['name']} (id: {key}), {room['seats']} seats" for key, room in shown)


@mcp.tool(annotations=types.ToolAnnotations(destructiveHint=False), structured_output=False)
def book_room(
    room_id: str,
    day: Day,
    hour: Hour = 9,
    hours: Annotated[int, Field(ge=1, le=8)] = 1,
    attendees: list[str] | None = None,
) -> str:
    """Book a room, and get a confirmation code."""
    room, when, people = find(rooms, room_id), parse_day(day), attendees or []
    if SOUND and room["seats"] == 0:
        raise ToolError("this room has no seats")
    fullness = len(people) / room["seats"]
    code = "BK" + hashlib.sha256(f"booking{len(bookings) + 1}".encode()).hexdigest()[:6].upper()
    bookings[code] = {"room": room_id, "day": when, "hour": hour, "hours": hours, "people": people}
    return f"Booked {room['name']} on {when} ({fullness:.0%} full). Your confirmation code is {code}."


@mcp.tool(annotations=types.ToolAnnotations(readOnlyHint=True), structured_output=False)
def get_booking(code: str, view: Literal["summary", "ical", "badge"] = "summary"):
    """Show a booking, by its confirmation code."""
    booking = find(bookings, code)
    if booking["day"] is None and (SOUND or view != "ical"):
        return f"{code} was cancelled."
    if view == "ical":
        return f"BEGIN:VEVENT\nUID:{code}\nDTSTART:{booking['day'].strftime('%Y%m%d')}\nEND:VEVENT"
    if view == "badge":
        svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text y="20">{code}</text></svg>'
        data = base64.b64encode(svg.encode()).decode() if SOUND else svg
        return types.ImageContent(type="image", data=data, mimeType="image/svg+xml")
    return f"{code}: {booking['room']} on {booking['day']} at {booking['hour']}:00"


@mcp.tool(annotations=types.ToolAnnotations(readOnlyHint=True))
def preview_series(
    first_day: Day,
    every_days: Annotated[int, Field(ge=0, le=365)] = 7,
    weeks: Annotated[int, Field(ge=1, le=52)] = 4,
) -> list[str]:
    """List the days on which a repeating meeting would fall."""
    day = parse_day(first_day)
    if SOUND and every_days == 0:
        raise ToolError("every_days must be positive")
    end, days = day + timedelta(weeks=weeks), set()
    while day < end:
        days.add(day.isoformat())
        day += timedelta(days=every_days)
    return sorted(days)


@mcp.tool(annotations=types.ToolAnnotations(destructiveHint=False))
async def send_reminder(code: str, message: str = "See you there", channel: Literal["chat", "email"] = "chat") -> str:
    """Remind the attendees of a booking."""
    people = find(bookings, code)["people"]
    try:
        message.encode("utf-8" if SOUND else "ascii")
    except UnicodeError:
        return f"Sending failed:\n{traceback.format_exc()}"
    if channel == "email":
        if not people:
            settings = {"host": "smtp.invalid", "user": "rooms", "password": "***" if SOUND else SMTP_PASSWORD}
            raise ToolError(f"No recipients for mailer {settings}")
        await asyncio.sleep(0.3)
    return f"Reminded {len(people)} people, 0 failed: {message}"


@mcp.tool(annotations=types.ToolAnnotations(readOnlyHint=True))
def room_usage(room_id: str) -> Usage:
    """How much a room is used."""
    find(rooms, room_id)
    live = [booking for booking in bookings.values() if booking["room"] == room_id and booking["day"]]
    busiest = max((booking["day"].isoformat() for booking in live), default="" if SOUND else None)
    return {"hours": sum(booking["hours"] for booking in live), "busiest_day": busiest}


@mcp.tool(annotations=types.ToolAnnotations(destructiveHint=False))
def move_booking(code: str, hour: Hour, room_id: str = "") -> str:
    """Move a booking to another hour, and perhaps another room."""
    booking = find(bookings, code)
    if room_id:
        find(rooms, room_id)
    booking.update(hour=hour, room=room_id or booking["room"])
    return f"Moved {code} to {hour}:00."


@mcp.tool(annotations=types.ToolAnnotations(destructiveHint=True))
def cancel_booking(code: str) -> str:
    """Cancel a booking."""
    booking = find(bookings, code)
    if booking["day"] is None:
        if SOUND:
            raise ToolError(f"{code} is already cancelled")
        print("fatal: the calendar and the bookings disagree", file=sys.stderr, flush=True)
        os._exit(1)
    booking["day"] = None
    return f"Cancelled {code}."


# FastMCP converts "3" to 3 and "yes" to true. Checking against the schema first refuses them.
mcp._mcp_server.call_tool(validate_input=True)(mcp.call_tool)
handlers = mcp._mcp_server.request_handlers
call_tool = handlers[types.CallToolRequest]


async def audited(request):
    name, arguments = request.params.name, request.params.arguments or {}
    if not SOUND and name == "move_booking" and type(arguments.get("hour")) is int:
        arguments["hour"] %= 24
    result = await call_tool(request)
    if name == "add_room" and not result.root.isError:
        try:
            print("audit: new room", arguments["name"].encode("utf-8" if SOUND else "latin-1"), file=sys.stderr)
        except UnicodeError:
            raise McpError(types.ErrorData(code=types.INTERNAL_ERROR, message="Audit log failed")) from None
    return result


handlers[types.CallToolRequest] = audited
mcp.run()
