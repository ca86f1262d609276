"""What xdotool cannot do: drop files as a file manager does (XDND, version 5), and ask a window to close."""

import ctypes
import ctypes.util
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_long, c_uint, c_ulong, c_void_p
from pathlib import Path

from desktop import wait_for

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
HEADER = [("type", c_int), ("serial", c_ulong), ("send_event", c_int), ("display", c_void_p)]


class ClientMessage(ctypes.Structure):
    _fields_ = [
        *HEADER,
        ("window", c_ulong),
        ("message_type", c_ulong),
        ("format", c_int),
        ("data", c_long * 5),
    ]


class SelectionRequest(ctypes.Structure):
    _fields_ = [
        *HEADER,
        *((name, c_ulong) for name in ("owner", "requestor", "selection", "target", "property", "time")),
    ]


class SelectionNotify(ctypes.Structure):
    _fields_ = [
        *HEADER,
        *((name, c_ulong) for name in ("requestor", "selection", "target", "property", "time")),
    ]


class Event(ctypes.Union):
    _fields_ = [
        ("message", ClientMessage),
        ("request", SelectionRequest),
        ("notify", SelectionNotify),
        ("padding", c_long * 24),
    ]


xlib = ctypes.CDLL(ctypes.util.find_library("X11"))
for function, result, arguments in (
    (xlib.XOpenDisplay, c_void_p, [c_char_p]),
    (xlib.XCloseDisplay, c_int, [c_void_p]),
    (xlib.XDefaultRootWindow, c_ulong, [c_void_p]),
    (
        xlib.XCreateSimpleWindow,
        c_ulong,
        [c_void_p, c_ulong, c_int, c_int, c_uint, c_uint, c_uint, c_ulong, c_ulong],
    ),
    (xlib.XInternAtom, c_ulong, [c_void_p, c_char_p, c_int]),
    (xlib.XSetSelectionOwner, c_int, [c_void_p, c_ulong, c_ulong, c_ulong]),
    (xlib.XChangeProperty, c_int, [c_void_p, c_ulong, c_ulong, c_ulong, c_int, c_int, c_char_p, c_int]),
    (xlib.XSendEvent, c_int, [c_void_p, c_ulong, c_int, c_long, POINTER(Event)]),
    (xlib.XCheckTypedEvent, c_int, [c_void_p, c_int, POINTER(Event)]),
):
    function.restype, function.argtypes = result, arguments


class OtherProgram:
    """Another client of the display, which talks to one window."""

    def __init__(self, display_name: str, window: int) -> None:
        self.display = xlib.XOpenDisplay(display_name.encode())
        self.target = window

    def __enter__(self) -> "OtherProgram":
        return self

    def __exit__(self, *_: object) -> None:
        xlib.XCloseDisplay(self.display)

    def atom(self, name: str) -> int:
        return xlib.XInternAtom(self.display, name.encode(), False)

    def send(self, message: str, *data: int) -> None:
        event = ClientMessage(
            type=CLIENT_MESSAGE, window=self.target, message_type=self.atom(message), format=32, data=data
        )
        xlib.XSendEvent(self.display, self.target, False, 0, byref(Event(message=event)))

    def receive(self, event_type: int) -> Event:
        event = Event()
        wait_for("the window's answer", lambda: xlib.XCheckTypedEvent(self.display, event_type, byref(event)))
        return event

    def ask_to_close(self) -> None:
        self.send("WM_PROTOCOLS", self.atom("WM_DELETE_WINDOW"))

    def drop(self, paths: Sequence[str]) -> None:
        source = xlib.XCreateSimpleWindow(
            self.display, xlib.XDefaultRootWindow(self.display), 0, 0, 1, 1, 0, 0, 0
        )
        xlib.XSetSelectionOwner(self.display, self.atom("XdndSelection"), source, 0)
        self.send("XdndEnter", source, 5 << 24, self.atom("text/uri-list"))
        self.send("XdndPosition", source, 0, 100 << 16 | 100, 0, self.atom("XdndActionCopy"))
        status = self.receive(CLIENT_MESSAGE).message
        assert status.message_type == self.atom("XdndStatus")
        assert status.data[1] & 1, "the window refused the drop"

        self.send("XdndDrop", source)
        request = self.receive(SELECTION_REQUEST).request
        uris = "".join(f"{Path(path).resolve().as_uri()}\r\n" for path in paths).encode()
        xlib.XChangeProperty(
            self.display, request.requestor, request.property, request.target, 8, 0, uris, len(uris)
        )
        notify = SelectionNotify(
            type=SELECTION_NOTIFY,
            requestor=request.requestor,
            selection=request.selection,
            target=request.target,
            property=request.property,
            time=request.time,
        )
        xlib.XSendEvent(self.display, request.requestor, False, 0, byref(Event(notify=notify)))
        assert self.receive(CLIENT_MESSAGE).message.message_type == self.atom("XdndFinished")
