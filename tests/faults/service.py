"""What a Kubernetes Service does for the masters' gRPC port: each connection goes to any one of them."""

import contextlib
import random
import select
import socket
import socketserver
import threading


@contextlib.contextmanager
def service(ports):
    """Yields a loopback port."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            backend = ("127.0.0.1", random.choice(ports))
            with contextlib.suppress(OSError), socket.create_connection(backend) as far:
                peers = {self.request: far, far: self.request}
                while data := (end := select.select(peers, (), ())[0][0]).recv(65536):
                    peers[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
