"""Raw-socket, VXI-11 and HiSLIP servers on loopback, which put a simulated instrument behind a bad network.

Each has just enough of its protocol for pyvisa-py. VXI-11 has no port mapper, so the address gives the port.
"""

import itertools
import socket
import struct
import threading
import time
from contextlib import suppress

from segbench_fixtures.virtual.server import LOOPBACK


class _LanServer:
    """Each request is a step. `mishap(step, request)` may spoil it, which ends the use of that connection.

    It returns None, or "reset", "close", "stall" (silence) or "garble" (what is not the protocol).
    """

    def __init__(self, instrument):
        self.instrument, self.steps, self.mishap = instrument, 0, lambda step, request: None
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port, self._closing, self._talks = self._listener.getsockname()[1], False, []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def close(self):
        self._closing = True
        with socket.create_connection((LOOPBACK, self.port)):
            self._acceptor.join()
        self._listener.close()
        for client, talker in self._talks:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)
            talker.join()

    def _accept(self):
        while (client := self._listener.accept()[0]) and not self._closing:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            talker = threading.Thread(target=self._talk, args=[client], daemon=True)
            self._talks.append((client, talker))
            talker.start()
        client.close()

    def _talk(self, client):
        with client, client.makefile("rb") as requests, suppress(OSError, struct.error):
            reply_to = self._session()
            while request := self._request(requests):
                step, self.steps = self.steps, self.steps + 1
                match self.mishap(step, request):
                    case None:
                        client.sendall(reply_to(request))
                        continue
                    case "reset":
                        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    case "stall":
                        requests.read()
                    case "garble":
                        client.sendall(self.GARBLED)
                        while self._request(requests):
                            client.sendall(self.GARBLED)
                return


class SocketServer(_LanServer):
    GARBLED = b"\xff\xfe\n"

    @property
    def address(self):
        return f"TCPIP::{LOOPBACK}::{self.port}::SOCKET"

    def _request(self, requests):
        return requests.readline()

    def _session(self):
        return lambda request: self.instrument.obey(request.decode()) or b""


class Vxi11Server(_LanServer):
    """ONC RPC records, each with one call to the core channel."""

    GARBLED = struct.pack(">7I", 0x8000_0018, 0, 1, 0, 0, 0, 5)  # the RPC status for a system error
    _CREATE_LINK, _WRITE, _READ = 10, 11, 12
    _TIMED_OUT, _STOP_AT_CHARACTER = 15, 0x80

    @property
    def address(self):
        return f"TCPIP::{LOOPBACK},{self.port}::INSTR"

    def _request(self, requests):
        (mark,) = struct.unpack(">I", requests.read(4))
        return requests.read(mark & 0x7FFF_FFFF)

    def _session(self):
        unread, interrupted = b"", False

        def write(message):
            nonlocal unread, interrupted
            # IEEE 488.2: a message that comes before the last answer is read discards it, with an error.
            interrupted = (interrupted or bool(unread)) and message != "*CLS"
            if interrupted and message == ":SYST:ERR?":
                unread, interrupted = b'-410,"Query INTERRUPTED"\n', False
            else:
                unread = self.instrument.obey(message) or b""

        def read(size, milliseconds, flags, character):
            nonlocal unread
            if not unread:
                time.sleep(milliseconds / 1000)
                return struct.pack(">3I", self._TIMED_OUT, 0, 0)
            stop = unread.find(character, 0, size) + 1 if flags & self._STOP_AT_CHARACTER else 0
            data, unread = unread[: stop or size], unread[stop or size :]
            reason = (len(data) == size) | bool(stop) << 1 | (not unread) << 2
            return struct.pack(">3I", 0, reason, len(data)) + data + bytes(-len(data) % 4)

        def reply_to(request):
            call, procedure, arguments = request[:4], int.from_bytes(request[20:24]), request[40:]
            result = bytes(4)  # no error
            if procedure == self._CREATE_LINK:
                result += struct.pack(">3I", 1, 0, 4096)
            elif procedure == self._WRITE:
                length = int.from_bytes(arguments[16:20])
                write(arguments[20 : 20 + length].decode().strip())
                result += arguments[16:20]
            elif procedure == self._READ:
                _, size, milliseconds, _, flags, character = struct.unpack(">6I", arguments)
                result = read(size, milliseconds, flags, character)
            record = call + struct.pack(">5I", 1, 0, 0, 0, 0) + result
            return struct.pack(">I", 0x8000_0000 | len(record)) + record

        return reply_to


class HislipServer(_LanServer):
    """A client makes two connections, and each is served alike."""

    GARBLED = b"no HiSLIP header"
    prefers_overlap = False
    _HEADER = struct.Struct(">2sBBIQ")
    _INITIALIZE, _DATA, _DATA_END, _MESSAGE_SIZE = 0, 6, 7, 15
    _LONGEST_PAYLOAD = 4000
    _sessions = itertools.count(1)

    @property
    def address(self):
        return f"TCPIP::{LOOPBACK}::hislip0,{self.port}::INSTR"

    def _request(self, requests):
        header = requests.read(self._HEADER.size)
        return header + requests.read(self._HEADER.unpack(header)[-1])

    def _session(self):
        return self._reply_to

    def _reply_to(self, request):
        _, kind, _, number, _ = self._HEADER.unpack_from(request)
        payload = request[self._HEADER.size :]
        if kind == self._INITIALIZE:
            version_and_session = 0x0100_0000 | next(self._sessions) & 0xFFFF
            return self._message(kind + 1, version_and_session, control=self.prefers_overlap)
        if kind != self._DATA_END:
            return self._message(kind + 1, 0, payload if kind == self._MESSAGE_SIZE else b"")
        answer, size = self.instrument.obey(payload.decode()) or b"", self._LONGEST_PAYLOAD
        return b"".join(
            self._message(
                self._DATA if start + size < len(answer) else self._DATA_END,
                number,
                answer[start : start + size],
            )
            for start in range(0, len(answer), size)
        )

    def _message(self, kind, parameter, payload=b"", control=0):
        return self._HEADER.pack(b"HS", kind, control, parameter, len(payload)) + payload


TRANSPORTS = {"socket": SocketServer, "vxi11": Vxi11Server, "hislip": HislipServer}
