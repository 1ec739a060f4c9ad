"""The least that labelling takes: list the NodeFeatures in pages, then send each node one patch.

Arguments: the API server's URL, its authority, and a client certificate with its key.
"""

import asyncio
import ssl
import sys

import aiohttp
import msgspec
import uvloop

PAGE_SIZE, PARALLELISM = 100, 10  # the master's defaults


class Metadata(msgspec.Struct):
    name: str = ""
    following: str = msgspec.field(default="", name="continue")


class Spec(msgspec.Struct):
    labels: dict[str, str]


class NodeFeature(msgspec.Struct):
    metadata: Metadata
    spec: Spec


class Page(msgspec.Struct):
    metadata: Metadata
    items: list[NodeFeature]


async def main(url, authority, certificate, key):
    async def patch():
        while found:
            item = found.pop()
            labels = {f"feature.node.kubernetes.io/{key}": value for key, value in item.spec.labels.items()}
            body = msgspec.json.encode({"metadata": {"labels": labels}})
            async with session.patch(f"/api/v1/nodes/{item.metadata.name}", data=body) as reply:
                await reply.read()

    tls = ssl.create_default_context(cafile=authority)
    tls.load_cert_chain(certificate, key)
    headers = {"Accept-Encoding": "identity", "Content-Type": "application/merge-patch+json"}
    connector = aiohttp.TCPConnector(ssl=tls)
    async with aiohttp.ClientSession(
        url, connector=connector, headers=headers, raise_for_status=True
    ) as session:
        found, following = [], ""
        while following or not found:
            query = {"limit": PAGE_SIZE, "continue": following}
            async with session.get("/apis/nfd.k8s-sigs.io/v1alpha1/nodefeatures", params=query) as reply:
                page = msgspec.json.decode(await reply.read(), type=Page)
            found += page.items
            following = page.metadata.following
        await asyncio.gather(*(patch() for _ in range(PARALLELISM)))


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
