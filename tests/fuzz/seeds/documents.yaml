%YAML 1.1
---
base: &base {a: 0300, b: [y, ~, 1e3, 0x1F, 1_0], "c": !!str 1}
copy:
  <<: *base
  text: |
    two
    lines
  ? key
  : "\u00e9\n"
---
{"kind": "NodeList", "items": [{"a": 1.5}, null]}
