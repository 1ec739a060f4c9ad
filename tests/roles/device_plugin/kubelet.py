"""The kubelet's side of the plugin protocol, for faults and timings that a real one cannot give on demand."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from intel_k8s.kubelet.protocols import deviceplugin_pb2 as api
from tests.support import eventually


class Plugin:
    """A connection to one resource's socket. `lists` holds each list received, with its time of arrival."""

    def __init__(self, socket):
        self._channel = grpc.insecure_channel(f"unix:{socket}", [("grpc.use_local_subchannel_pool", 1)])
        self.options = self._call("GetDevicePluginOptions", api.Empty(), api.DevicePluginOptions)
        self.lists = []
        self._stream = self._channel.unary_stream("/v1beta1.DevicePlugin/ListAndWatch")(b"")
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def devices(self):
        """The latest list by ID, or None before the first."""
        return {device.ID: device for device in self.lists[-1][1].devices} if self.lists else None

    def allocate(self, *containers):
        """Each argument is one container's IDs. Returns the containers' answers."""
        request = api.AllocateRequest(container_requests=[{"devices_ids": ids} for ids in containers])
        return list(self._call("Allocate", request, api.AllocateResponse).container_responses)

    def prefer(self, available, size, must_include=()):
        wish = {
            "available_deviceIDs": available,
            "must_include_deviceIDs": must_include,
            "allocation_size": size,
        }
        request = api.PreferredAllocationRequest(container_requests=[wish])
        reply = self._call("GetPreferredAllocation", request, api.PreferredAllocationResponse)
        return list(reply.container_responses[0].deviceIDs)

    def close(self):
        self._stream.cancel()
        self._channel.close()

    def _call(self, method, request, reply):
        call = self._channel.unary_unary(f"/v1beta1.DevicePlugin/{method}")
        return reply.FromString(call(request.SerializeToString(), timeout=60))

    def _follow(self):
        with contextlib.suppress(grpc.RpcError):
            for message in self._stream:
                self.lists.append((time.monotonic(), api.ListAndWatchResponse.FromString(message)))


class Kubelet:
    """Use as `with Kubelet(directory) as kubelet`. Like the real one, it dials a plugin before it answers."""

    def __init__(self, directory):
        self.directory = Path(directory)
        self.plugins = {}
        self.registrations = []  # (time, RegisterRequest)
        self.before_answering = lambda request, context: None
        self._server = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self.directory.mkdir(parents=True, exist_ok=True)
        for socket in self.directory.glob("*.sock"):
            socket.unlink(missing_ok=True)
        register = grpc.unary_unary_rpc_method_handler(self._register, api.RegisterRequest.FromString)
        handler = grpc.method_handlers_generic_handler("v1beta1.Registration", {"Register": register})
        self._server = grpc.server(ThreadPoolExecutor(8), handlers=[handler])
        self._server.add_insecure_port(f"unix:{self.directory}/kubelet.sock")
        self._server.start()

    def stop(self):
        self._server.stop(None).wait()
        while self.plugins:
            self.plugins.popitem()[1].close()

    def restart(self):
        self.stop()
        self.start()

    def plugin(self, resource):
        """The resource's plugin, once it has registered and sent a list."""
        return eventually(
            lambda: (plugin := self.plugins.get(resource)) and plugin.lists and plugin, interval=0.005
        )

    def _register(self, request, context):
        self.before_answering(request, context)
        plugin = Plugin(self.directory / request.endpoint)
        if previous := self.plugins.get(request.resource_name):
            previous.close()
        self.registrations.append((time.monotonic(), request))
        self.plugins[request.resource_name] = plugin
        return b""
