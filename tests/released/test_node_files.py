"""The files that a release kept on a node open whole."""

import pytest

from intel_k8s.devices.views.pools import RECORD, encode_record
from intel_k8s.node.checkpoint import BACKUP, FILE
from tests.kubelet.pod_resources import serve_pod_resources
from tests.released import RELEASES, node
from tests.roles.device_plugin.kubelet import Kubelet
from tests.roles.dra_driver.support import CARD0, SimulatedNode, listed_pod
from tests.support import eventually, free_port

WITH_FILES = [release for release in RELEASES if (release / node.FILES).exists()]


@pytest.mark.parametrize("release", WITH_FILES, ids=lambda release: release.name)
def test_a_node_goes_on_where_the_release_left_off(release, api, short_dir):
    with serve_pod_resources() as answers, Kubelet(short_dir / "plugins") as kubelet:
        machine = SimulatedNode(api, short_dir, answers)
        uid, name = node.restore(machine, release)
        claim = {"metadata": dict(zip(("namespace", "name", "uid"), [*name.split("/"), uid], strict=True))}
        answers.pods = [listed_pod("running", claim=claim, device=CARD0)]

        def health(resource):
            return [each.health for each in kubelet.plugin(resource).devices.values()]

        def files():
            """Leave out an unfinished one, which an agent that is killed as it writes leaves behind."""
            return {path.name for path in short_dir.glob("plugins/intel-k8s/*") if path.suffix != ".part"}

        away = api.write_kubeconfig(
            short_dir / "away", {"token": "any"}, url=f"https://127.0.0.1:{free_port()}"
        )
        for _ in range(2):  # from the release's files, and then from what replaced them
            kubelet.restart()
            with node.agent(machine, release, f"--kubeconfig={away}"):
                assert len(health("dsa.intel.com/wq-user-shared")) % 3 == 0
                assert set(health("qat.intel.com/cy")) == {"Unhealthy"}  # the cordon
                assert health("npu.intel.com/accel") == ["Unhealthy"]  # it was declared wedged
                eventually(lambda: any("fpga.intel.com/region" in each for each in list(kubelet.plugins)))
                eventually(machine.socket().exists)
                assert "gpu.intel.com/i915" not in kubelet.plugins
                eventually(lambda: files() == {FILE, BACKUP})
            machine.socket().unlink()

        machine.annotate(RECORD, encode_record(node.POOLS))
        with node.agent(machine, release):
            assert f"the claim {name} holds" in machine.prepare(machine.claim(CARD0)).error
            assert not machine.unprepare(claim).error
        assert not list(short_dir.glob("cdi/*-claim-*"))
