"""A loopback TCP proxy whose connections can go silent, as they do when a cable or a NAT entry is lost."""

import contextlib
import socket
import threading


class TcpProxy:
    """Use as `with TcpProxy(api.port) as proxy`, and point a kubeconfig at `proxy.url`."""

    def __init__(self, port):
        self._upstream = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"https://127.0.0.1:{self._listener.getsockname()[1]}"
        self.accepting = True  # while False, new connections are closed at once
        self._sockets = []
        self._silent = set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def silence(self):
        """The connections that are open now stay open and carry nothing more."""
        self._silent.update(self._sockets)

    def cut(self):
        while self._sockets:
            end = self._sockets.pop()
            with contextlib.suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.socket()
                self._sockets += [near, far]
                if not self.accepting or far.connect_ex(self._upstream):
                    near.shutdown(socket.SHUT_RDWR)
                    continue
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, destination):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source not in self._silent:
                    destination.sendall(data)
        if source not in self._silent:
            with contextlib.suppress(OSError):
                destination.shutdown(socket.SHUT_RDWR)
