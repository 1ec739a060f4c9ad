import codecs
import copy
import json
import re

import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from intel_k8s.base import documents
from intel_k8s.base.documents import (
    Unquoted,
    as_read,
    as_text,
    dump_documents,
    line_of,
    parse_documents,
    read_documents,
    repeated_keys,
)
from intel_k8s.base.errors import SetupError

TEXT = "# café\nname: é\nscript: |\n  one\n  two\n---\n- 1\n"


def parse(text, **options):
    return parse_documents(text, "f.yaml", **options)


@pytest.mark.parametrize(
    "saved",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("---\n", "\ufeff---\n"),
        f"---\n# nothing\n---\n{TEXT}---\n",
        TEXT.rstrip(),
    ],
)
def test_files_as_people_save_them(saved):
    assert parse(saved) == [{"name": "é", "script": "one\ntwo\n"}, [1]]


@pytest.mark.parametrize("text", ["", "\n", "# only a comment", "---\n", "null"])
def test_an_empty_file_has_no_documents(text):
    assert parse(text) == []


WORDS = {
    "y": True,
    "Off": False,
    "yEs": "yEs",
    "0300": 192,
    "0880": 880.0,
    "8086": 8086,
    "0x8086": 0x8086,
    "0o7": 7,
    "0b10": 2,
    "0b40": "0b40",
    "1e10": 1e10,
    "1_000": 1000,
    "5.10": 5.1,
    "1:30": "1:30",
    "2024-01-02": "2024-01-02",
    ".inf": ".inf",
    "1e999": "1e999",
}


@pytest.mark.parametrize(("word", "value"), WORDS.items())
def test_a_word_means_what_kubernetes_takes_it_for_unless_its_spelling_is_kept(word, value):
    [[read]] = parse(f"[{word}]")
    assert (read, type(read)) == (value, type(value))
    [[kept, quoted]] = parse(f"[{word}, '{word}']", keep_spelling=True)
    assert (as_text(kept), as_read(kept), as_read(quoted)) == (word, value, word)
    assert isinstance(kept, Unquoted) != isinstance(value, str)


def test_keys_are_text_as_written():
    assert parse("{0300: a, y: b, ~: c}") == [{"0300": "a", "y": "b", "~": "c"}]


def test_tags_choose_between_text_and_number():
    assert parse("[!!str 1, !!int '1']") == [["1", 1]]


def test_lists_of_objects_are_unpacked():
    text = "kind: List\nitems: [{kind: A}, {kind: PodList, items: [{}]}]\n---\nkind: List\nitems:\n"
    assert parse(text) == [{"kind": "A"}, {"kind": "Pod"}]


def test_json_that_is_not_yaml():
    assert parse('{\n\t"a": "\\ud83d\\ude00"\n}\n{"b": 1}') == [{"a": "😀"}, {"b": 1}]


def test_aliases_are_copies_and_merges_give_way():
    [found] = parse("a: &a {x: [1], y: 2}\nb: {y: 3, <<: *a}\nc: *a")
    found["a"]["x"].append(2)
    assert (found["b"], found["c"]) == ({"x": [1], "y": 3}, {"x": [1], "y": 2})


def test_mappings_know_their_line_and_repeated_keys_and_are_still_plain_data():
    [found] = parse("# note\na: 1\nb:\n  c: 0644\na: 2\n")
    assert (line_of(found), line_of(found["b"]), line_of({})) == (2, 4, None)
    assert (repeated_keys(found), repeated_keys(found["b"])) == (("a",), ())
    assert json.loads(msgspec.json.encode(copy.deepcopy(found))) == {"a": 2, "b": {"c": 420}}


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
BAD = {
    "indentation": ("a: 1\n b: 2\n", "line 2"),
    "tab": ("a:\n\tb: 1\n", "line 2.*tabs"),
    "fence": ("```yaml\na: 1\n```\n", "line 1.*Markdown"),
    "no-break space": ("a:\xa01\nb: 2\n", "no-break space"),
    "comment in JSON": ('// note\n{"a": 1}\n', "remove the comment"),
    "open quote": ("a: 1\nb: 'x\n", "from line 2"),
    "latin-1": (b"a: 1\nb: \xe9\n", "line 2.*UTF-8"),
    "control character": ("a: 1\nb: \0\n", "line 2.*control"),
    "bare template": ("a: {{ .x }}\n", "line 1.*quote"),
    "python tag": ("a: !!python/name:os.getcwd x\n", "unknown tag"),
    "alias of itself": ("a: &a [*a]\n", "no finished anchor"),
    "merged text": ("<<: x\n", "only mappings"),
    "alias bomb": (ALIAS_BOMB, "aliases expand"),
    "deep": ("[" * 101 + "]" * 101, "100 levels"),
    "very deep": ("[" * 50000 + "]" * 50000, "nest"),
    "deep by alias": (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "100 levels"),
    "deep in a stream": ("{}" + "[" * 5000 + "]" * 5000, "line 1"),
    "half a surrogate pair": ('{"a": "\\ud83d"}', "line 1"),
    "large": (b" " * (documents.MAX_BYTES + 1), "larger than 16 MiB"),
}


@pytest.mark.parametrize(("text", "message"), BAD.values(), ids=BAD.keys())
def test_bad_input_names_file_line_and_fix(text, message):
    with pytest.raises(SetupError, match=r"^f\.yaml") as caught:
        parse(text)
    assert re.search(message, f"{caught.value.cause}; {caught.value.fix}")


def test_the_number_of_values_is_limited(monkeypatch):
    monkeypatch.setattr(documents, "MAX_VALUES", 3)
    with pytest.raises(SetupError, match="more than 3 values"):
        parse("[a, b, c]")


@pytest.mark.parametrize("name", ["missing.yaml", "."])
def test_an_unreadable_file_is_named(tmp_path, name):
    with pytest.raises(SetupError, match=f"cannot read {tmp_path}"):
        read_documents(tmp_path / name)


@pytest.mark.parametrize("word", ["y", "n", "0b40", "1e3", "0300", "0o7", "0880", "1_0", "~", "", "2024-1-2"])
def test_words_that_look_like_something_else_are_quoted(word):
    assert dump_documents([{"a": word}]) == f'a: "{word}"\n'


def test_dumps_have_blocks_and_no_anchors():
    shared = ["x"]
    text = dump_documents([{"b": shared, "a": shared}, {"script": "one\ntwo\n"}])
    assert text == "b:\n- x\na:\n- x\n---\nscript: |\n  one\n  two\n"


texts = st.text(max_size=6) | st.text("019abenoxy_.-+:~<= \n\t#'\"\x85\u2028\ufeff", max_size=5)
scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e30, 1e30) | texts
data = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=8)


@given(st.dictionaries(texts, data, max_size=3))
def test_a_dump_reads_back_the_same(document):
    text = dump_documents([document, document])
    assert parse(text) == list(yaml.safe_load_all(text)) == [document, document]


@given(st.text("ab01:-[]{},&*!|>'\"#%?<. \n\t", max_size=20) | st.binary(max_size=10))
def test_any_input_is_read_or_explained(text):
    try:
        outcome = parse(text)
    except SetupError as error:
        outcome = error.cause
    assert isinstance(outcome, list) or outcome.startswith("f.yaml, line ")


@pytest.mark.parametrize("keep_spelling", [False, True])
def test_json_objects_in_a_row_read_as_each_does_alone(keep_spelling):
    text = f'{{"a": [8086, 1.50, true, null, "", {10**30}, {10**400}]}}'
    [alone] = parse_documents(text, "one", keep_spelling=keep_spelling)
    first, _ = parse_documents(text * 2, "two", keep_spelling=keep_spelling)
    assert first == alone
    assert list(map(type, first["a"][:-1])) == list(map(type, alone["a"][:-1]))


def test_json_objects_in_a_row_are_under_the_limit_on_values():
    with pytest.raises(SetupError, match="more than 1,000,000 values"):
        parse_documents("{}\n" * 1_000_001, "many")
