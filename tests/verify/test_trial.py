"""What a run of checks leaves in the cluster."""

import asyncio

import pytest

from intel_k8s.kube.kinds import POD
from intel_k8s.verify.checks import all_checks
from intel_k8s.verify.pod import JOB, Template
from intel_k8s.verify.trial import Trial
from tests.kube.support import connect
from tests.verify.test_checks import node

SPEC = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "any"}]}


async def test_a_signal_during_the_removal_does_not_cut_it_short(api, monkeypatch):
    namespace, present = api.namespace(), []

    def objects():
        return [each for kind in (POD, JOB) for each in api.client.list(kind.path(namespace))]

    async with connect(api.kubeconfig) as client:
        delete = client.delete

        async def delete_after_a_signal(*arguments):
            if not present:
                present.extend(objects())
                work.cancel()
            return await delete(*arguments)

        monkeypatch.setattr(client, "delete", delete_after_a_signal)
        trial = Trial(client, Template(namespace, {}, SPEC), timeout=0)
        work = asyncio.create_task(trial.run_all(all_checks([node()], []), 1, lambda check: None))
        with pytest.raises(asyncio.CancelledError):
            await work
    assert len(present) == 2
    assert not objects()
