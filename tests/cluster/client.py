"""A small synchronous client for the Kubernetes API, apart from the product's so that it can judge it.

A `target` is an API path, or an object with `apiVersion`, `kind` and as much `metadata` as is needed.
"""

import http.client
import json
import select
import threading
import urllib.parse

from tests.cluster.processes import PATIENCE, wait_for

USER_AGENT = "cluster-tests"
_PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "json": "application/json-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "apply": "application/apply-patch+yaml",
}


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status
        self.message = message


class Client:
    """Keyword arguments become the query: `labelSelector="a=b"`, `dryRun="All"`. Threads may share one."""

    def __init__(self, url, ssl_context, token=None):
        self._address = urllib.parse.urlsplit(url).netloc
        self._ssl_context = ssl_context
        self._headers = {"User-Agent": USER_AGENT} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._connections = {}  # by thread
        self._resources = {}  # by API version and kind

    def get(self, target, **query):
        """The object, or None if there is none."""
        return self._unless_missing("GET", target, query)

    def list(self, target, **query):
        return self.request("GET", self.collection(target), **query)["items"]

    def create(self, obj, path=None, **query):
        return self.request("POST", path or self.collection(obj), obj, **query)

    def replace(self, obj, **query):
        return self.request("PUT", self.path(obj), obj, **query)

    def apply(self, *objects, **query):
        """Apply objects, or lists of them, server-side and in order. Returns the last as stored."""
        query = {"fieldManager": USER_AGENT, "force": "true"} | query
        stored = None
        for obj in objects:
            if not isinstance(obj, dict):
                stored = self.apply(*obj, **query)
                continue
            stored = self.patch(obj, obj, kind="apply", **query)
            if obj["kind"] == "CustomResourceDefinition" and "dryRun" not in query:
                self._wait_until_served(obj)
        return stored

    def patch(self, target, patch, kind="merge", subresource=None, **query):
        """`kind` is merge, json, strategic or apply."""
        path = self.path(target) + (f"/{subresource}" if subresource else "")
        return self.request("PATCH", path, patch, content_type=_PATCH_TYPES[kind], **query)

    def delete(self, target, **query):
        """Delete an object or a whole collection. None if it was not there."""
        return self._unless_missing("DELETE", target, query)

    def watch(self, target, timeout=PATIENCE, **query):
        """An iterator over a collection's events, open from this call until `timeout` seconds later."""
        query = {"watch": "true", "timeoutSeconds": int(timeout)} | query
        connection = self._connect(timeout + PATIENCE)
        response = self._send(connection, "GET", self.collection(target), query)

        def events():
            try:
                yield from map(json.loads, response)
            finally:
                connection.close()

        return events()

    def request(self, method, path, body=None, content_type="application/json", **query):
        """The decoded answer, or text if it is not JSON. Raises ApiError."""
        response = self._send(self._kept_connection(), method, path, query, body, content_type)
        answer = response.read()
        is_json = response.getheader("Content-Type") == "application/json"
        return json.loads(answer) if is_json else answer.decode(errors="replace")

    def path(self, target):
        if isinstance(target, str):
            return target
        return f"{self.collection(target)}/{target['metadata']['name']}"

    def collection(self, target):
        if isinstance(target, str):
            return target
        version, kind = target["apiVersion"], target["kind"]
        root = f"/apis/{version}" if "/" in version else f"/api/{version}"
        resource = self._resources.get((version, kind)) or self._discover(version, kind)
        if not resource:
            raise ApiError(404, f"the server has no {kind} in {version}")
        metadata = target.get("metadata", {})
        default_namespace = "default" if metadata.keys() & {"name", "generateName"} else None
        namespace = resource["namespaced"] and metadata.get("namespace", default_namespace)
        return (
            f"{root}/namespaces/{namespace}/{resource['name']}" if namespace else f"{root}/{resource['name']}"
        )

    def close(self):
        while self._connections:
            self._connections.popitem()[1].close()

    def _discover(self, version, kind):
        served = self.get(f"/apis/{version}" if "/" in version else f"/api/{version}")
        for resource in served["resources"] if served else ():
            if resource["kind"] == kind and "/" not in resource["name"]:
                self._resources[version, kind] = resource
                return resource
        return None

    def _wait_until_served(self, crd):
        spec = crd["spec"]
        versions = [f"{spec['group']}/{version['name']}" for version in spec["versions"] if version["served"]]
        wait_for(
            lambda: all(self._discover(version, spec["names"]["kind"]) for version in versions),
            f"{crd['metadata']['name']} to be established",
        )

    def _unless_missing(self, method, target, query):
        try:
            return self.request(method, self.path(target), **query)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _connect(self, timeout=PATIENCE):
        return http.client.HTTPSConnection(self._address, context=self._ssl_context, timeout=timeout)

    def _kept_connection(self):
        thread = threading.get_ident()
        if thread not in self._connections:
            self._connections[thread] = self._connect()
        connection = self._connections[thread]
        if connection.sock:
            poll = select.poll()
            poll.register(connection.sock, select.POLLIN)
            if poll.poll(0):  # an idle connection is readable only when the server has left
                connection.close()
        return connection

    def _send(self, connection, method, path, query, body=None, content_type="application/json"):
        if query:
            path += ("&" if "?" in path else "?") + urllib.parse.urlencode(query)
        data = None if body is None else json.dumps(body).encode()
        try:
            connection.request(method, path, data, self._headers | {"Content-Type": content_type})
            response = connection.getresponse()
        except BaseException:
            connection.close()
            raise
        if response.status >= 400:
            message = response.read().decode(errors="replace")
            if response.getheader("Content-Type") == "application/json":
                message = json.loads(message).get("message", message)
            raise ApiError(response.status, message)
        return response
