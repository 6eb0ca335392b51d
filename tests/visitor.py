"""A visitor with no browser: it speaks Streamlit's websocket protocol to a loopback server."""

import asyncio
import time
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from likelihood.dashboard.sharing.links import link

PATIENCE = 150


def query_for(state):
    return urlsplit(link("/", state)).query


@asynccontextmanager
async def visitor(server, page="", query=""):
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options = {"max_size": None, "ping_interval": None, "compression": None, "proxy": None}
    async with connect(address, open_timeout=PATIENCE, close_timeout=1, **options) as socket:
        yield Visitor(socket, page, query)


class Visitor:
    """Like a browser, it follows the address, and names fragments and cached messages."""

    def __init__(self, socket, page, query):
        self.socket, self.page, self.query = socket, page, query
        self.fields, self.cached, self._lasting = {}, {}, {}
        self.endings = []
        self.elements = []
        """What the last run drew."""

    async def ask(self, field=None, value=None):
        """Start a run, with a new number or text in the field that has this key."""
        message = BackMsg()
        asked = message.rerun_script
        asked.query_string, asked.page_name = self.query, self.page
        asked.cached_message_hashes.extend(self.cached)
        if field:
            kind = "string_value" if isinstance(value, str) else "double_value"
            identity, asked.fragment_id = self.fields[field]
            asked.widget_states.widgets.add(id=identity, **{kind: value})
        await self.socket.send(message.SerializeToString())

    async def run(self, field=None, value=None):
        """Seconds from asking until the run has finished."""
        start = time.perf_counter()
        await self.ask(field, value)
        await self.listen()
        assert not self.of_kind("exception"), "The page raised an exception."
        return time.perf_counter() - start

    def of_kind(self, kind):
        return [getattr(e, kind) for e in self.elements if e.WhichOneof("type") == kind]

    def boards(self):
        """All that the page's charts were sent, as text."""
        return "".join(c.bytes.decode() for c in self.of_kind("bidi_component"))

    async def listen(self, until=None):
        """To the end of a whole run, or to the first element of a kind."""
        async with asyncio.timeout(PATIENCE):
            await self._listen(until)

    async def _listen(self, until):
        self.elements, used = [], {}
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            if message.ref_hash:
                message = self.cached[message.ref_hash]
            if message.metadata.cacheable:
                used[message.hash] = message
            kind = message.WhichOneof("type")
            if kind == "page_info_changed":
                self.query = message.page_info_changed.query_string
            elif kind == "delta" and message.delta.HasField("new_element"):
                self._note(message.delta.new_element, message.delta.fragment_id)
                if message.delta.new_element.WhichOneof("type") == until:
                    return
            elif kind == "script_finished":
                self.endings.append(ForwardMsg.ScriptFinishedStatus.Name(message.script_finished))
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    self._lasting = used
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    self.cached = self._lasting | used
                    return
        raise ConnectionError("The server closed the connection.")

    def _note(self, element, fragment):
        self.elements.append(element)
        kind = element.WhichOneof("type")
        if kind in ("number_input", "text_area"):
            identity = getattr(element, kind).id
            self.fields[identity.split("-", 2)[2].partition("--")[0]] = identity, fragment
