"""Values made at random from the model's schema, so that a new value is tested without an edit here."""

import random
import re

from intel_k8s.manifests.values.documents import json_schema

# Valid as a name, a key and a label's value, but YAML reads most of them as something else.
WORDS = ("a", "y", "no", "true", "null", "123", "0300", "0x1f", "1e3", "2026-01-02", "kube-x", "intel-k8s")
AWKWARD = (
    *(
        "",
        " x ",
        "a: b # c",
        "{{ .Values.x }}",
        "<no value>",
        "%s 100% %namespace%",
        "$(NODE_NAME) $$",
        "'\"\\n",
    ),
    *("two\nlines\n", "\n\n  deep\n\n", "a\n---\nb", "a\r\n\tb", "- [x], {y}: &z *w !v |", "~", "=", "1:30"),
    *("Zürich 東京 🙂", "\x00\x1b\x7f\x85\xa0\u2028\ufeff", "long words " * 20),
)
SHAPED = (
    "host:5000/a/b:3.27.0",
    "kata:4.1",
    "kata:3.1.0",
    "/var/lib/k0s/kubelet",
    "/x",
    "0x56c0,0x56c1",
    "1Gi",
    "sym;asym",
    "0x56a5",
    "0000:03:00.0",
)
# Kubernetes allows no free text below these.
PLAIN = re.compile("nodeSelector|tolerations|affinity|ecurityContext|topologySpread|updateStrategy|issuerRef")
# Where any value of the right type would mostly be refused, or would hide the rest.
CHOSEN = {
    "enabled": [True] * 19 + [False],
    "part": ["default", "agent", "agent", "agent", "epc-register", "nfd", "none"],
    "topologyUpdater.enabled": [True, False, False],
    "transport": ["nodefeature"] * 15 + ["grpc"],
    "image": [
        *SHAPED[:2],
        {"repository": "host:5000/a/b", "pullPolicy": "Always"},
        {"repository": "a/b", "tag": "1.10", "pullPolicy": "Never"},
        {"repository": "a/b", "tag": None, "digest": f"sha256:{'0' * 64}"},
        {"repository": "a/b", "tag": "v1", "digest": f"sha256:{'0' * 64}", "pullPolicy": "IfNotPresent"},
    ],
    "kata.image": SHAPED[:3],
    "kata.shims": [["qemu", "clh", "fc"], ["fc", "qemu-tdx", "qemu", "fc"], ["qemu-tdx"], ["clh"]],
    "aesmd": [{}],  # it goes with few other values, so `generated_values` adds it
    "webhook.port": [443, 8080, 9443, 10250, 10260, 10260],
}
AMOUNTS = {
    "requests": [{"cpu": 0.5}, {"cpu": None, "memory": "1Mi"}],
    "limits": [{"cpu": 2}, {"memory": None}],
}


def generated_values(seed):
    chance = random.Random(seed)
    values = generated(chance, json_schema(), "") | {"part": CHOSEN["part"][seed % len(CHOSEN["part"])]}
    if values["part"] in ("nfd", "epc-register") and chance.random() < 0.8:
        values |= {"startupTaints": [], "cleanUpFailedPods": False}
        values |= {"plugins": {}, "nfd": {}} | ({"rules": {}} if values["part"] != "nfd" else {})
        values |= {"transport": "grpc"} if values["part"] == "nfd" and chance.random() < 0.5 else {}
    if values["part"] in ("epc-register", "none") and chance.random() < 0.8:
        values |= {"topologyUpdater": {}}
    if values["part"] in ("default", "agent") and seed % 2:
        values["devices"] = ["sgx", *(values.get("devices") or ())]
        values["aesmd"] = {
            "image": SHAPED[0],
            "pccsUrl": "https://[::1]:1/v4/",
            "caSecret": chance.choice(["", "123"]),
        }
    # A config's keys are checked, so the made-up ones go where any key may.
    if isinstance(values.get("workerConfig"), dict):
        values["workerConfig"] = {"core": {"klog": values["workerConfig"]}}
    if isinstance(values.get("masterConfig"), dict):
        values["masterConfig"] = values["masterConfig"] and {"klog": values["masterConfig"]}
    for pool in ((values.get("plugins") or {}).get("qat") or {}).values():
        if devices := pool.get("provisioning", {}).get("devices"):
            pool["provisioning"]["devices"] = {
                f"0000:6b:0{n}.0": each for n, each in enumerate(devices.values())
            }
    return values


def generated(chance, schema, path):
    def below(schema, step):
        return generated(chance, schema, f"{path}.{step}".lstrip("."))

    if path in CHOSEN:
        return chance.choice(CHOSEN[path])
    if path.startswith("resources.") and (name := path.rpartition(".")[2]) in AMOUNTS:
        return chance.choice(AMOUNTS[name])
    if "$ref" in schema:
        return generated(chance, json_schema()["$defs"][schema["$ref"].rpartition("/")[2]], path)
    if "anyOf" in schema:
        return generated(chance, chance.choice(schema["anyOf"]), path)
    if "enum" in schema or "const" in schema:
        return chance.choice(schema.get("enum") or [schema["const"]])
    match schema.get("type") or chance.choice(["string", "string", "integer", "number", "boolean", "object"]):
        case "object" if "properties" in schema:
            required = [*schema.get("required", ()), *(["name"] if path.endswith("issuerRef") else [])]
            may_be_null = "[]" not in path and path.count(".") < 2
            return {
                name: None
                if may_be_null and name not in required and chance.random() < 0.05
                else below(each, name)
                for name, each in schema["properties"].items()
                if name in required or chance.random() < 0.65
            }
        case "object":
            each = {} if (each := schema.get("additionalProperties", True)) is True else each
            return {key: below(each, key) for key in chance.sample(WORDS, chance.randint(0, 2))}
        case "array":
            return [below(schema["items"], "[]") for _ in range(chance.randint(0, 3))]
        case "string" if "pattern" in schema:
            return chance.choice(
                [text for text in (*WORDS, *SHAPED, "") if re.search(schema["pattern"], text)]
            )
        case "string":
            return chance.choice(WORDS if PLAIN.search(path) else (*WORDS, *AWKWARD, *AWKWARD))
        case "integer":
            numbers = (0, 1, 2, 3, 7, 2_000_000)
            return chance.choice(
                [n for n in numbers if schema.get("minimum", 0) <= n <= schema.get("maximum", n)]
            )
        case "number":
            return chance.choice([0.5, 2.0])
        case "boolean":
            return chance.random() < 0.6
    return None
