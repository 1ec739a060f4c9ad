"""The real webhook on a free loopback port, and a client for it."""

import http.client
import json
import ssl

from tests.admission.pods import EPC, container, pod, review
from tests.support import eventually, free_port, http_get

SGX_POD = pod(container({EPC: "1Mi"}))
SGX_REVIEW = json.dumps(review(SGX_POD)).encode()


class Webhook:
    def __init__(self, start, *flags, authority=None, command=("webhook",), port=None, **options):
        self.port, self.metrics = port or free_port(), free_port()
        self.authority = authority
        address = ["--bind-address", "127.0.0.1", "--port", self.port]
        health = ["--metrics-bind-address", f"127.0.0.1:{self.metrics}"]
        self.process = start(*command, *flags, *address, *health, **options)

    def ready(self):
        eventually(lambda: http_get(self.metrics, "/readyz")[0] == 200 or not self.process.running)
        assert self.process.running, self.process.log
        return self

    def connect(self, trusting=None):
        context = trusting or ssl.create_default_context(cafile=self.authority.cert)
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=60)
        connection.connect()
        return connection

    def certificate(self, trusting=None):
        """What a new connection is shown, as DER."""
        connection = self.connect(trusting)
        try:
            return connection.sock.getpeercert(binary_form=True)
        finally:
            connection.close()

    def post(self, path, body, content_type="application/json"):
        connection = self.connect()
        try:
            connection.request("POST", path, body, {"Content-Type": content_type})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()

    def ask(self, path, subject, **request):
        status, text = self.post(path, json.dumps(review(subject, **request)))
        assert status == 200, text
        return json.loads(text)["response"]


def file_flags(pair):
    return "-tls-cert-file", pair.cert, "-tls-private-key-file", pair.key
