"""The socket that a server listens on. Private."""

import socket

from vidanimator.errors import InputError

LOOPBACK = "127.0.0.1"


def listen(port: int | None, usual: int = 0, host: str = LOOPBACK) -> socket.socket:
    """Without a port, the usual one or else any that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, usual if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(0, host=host)
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(f"Port {port} cannot be used on {host} ({reason}); choose another.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    return listener
