"""Run at the start of every Python under wine, so that asyncio loses no wake-up there.

A thread wakes an event loop by sending a byte through a socket pair. Under wine, that send can fail as if the
socket were full, although it is empty. asyncio takes a full socket to mean that the loop is awake already, so
the loop sleeps for ever, and so does the Zarr call that waits for it. A blocking send does not fail so.
"""

import socket

_socketpair = socket.socketpair


class _AlwaysBlocking(socket.socket):
    def setblocking(self, flag: bool) -> None:
        pass


def _pair_with_a_blocking_writer(*arguments: int) -> tuple[socket.socket, socket.socket]:
    reader, writer = _socketpair(*arguments)
    return reader, _AlwaysBlocking(fileno=writer.detach())


socket.socketpair = _pair_with_a_blocking_writer
