# ruff: noqa: E501 (a case reads best with its answer on the same line)
import copy
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intel_k8s.gotemplate import Template
from intel_k8s.gotemplate.functions import FUNCTIONS
from intel_k8s.gotemplate.limits import TemplateError

DATA = {
    "pci": {"device": [{"vendor": "8086", "class": "0300"}, {"vendor": "15b3", "class": "0200"}], "none": []}
}


def table(text):
    return [tuple(map(str.strip, line.split(" ==> "))) for line in text.strip().split("\n")]


def render(template):
    return Template(template)(DATA)


# Go's text/template and Sprig give these same answers.
LANGUAGE = table(r"""
a {{- 1 -}} b {{/* c */}} d {{- /* e */ -}} f ==> a1b  df
{{-3}} {{ 0x1F }} {{ 017 }} {{ 1_000 }} {{ 1.50 }} {{ 1e6 }} {{ 'a' }} {{ true }} ==> -3 31 15 1000 1.5 1e+06 97 true
{{ "\x41\u00e9\"}}" }} {{ `\n` }} ==> Aé"}} \n
{{ .pci.device }} ==> [map[class:0300 vendor:8086] map[class:0200 vendor:15b3]]
{{ if .pci.none }}a{{ else if 0 }}b{{ else if "x" }}c{{ else }}d{{ end }} ==> c
{{ with .pci.none }}a{{ else with .pci }}{{ len . }}{{ len $ }}{{ end }} ==> 21
{{ range $i, $d := .pci.device }}{{ $i }}{{ $d.class }}{{ .vendor }};{{ end }} ==> 003008086;1020015b3;
{{ range $k, $v := first .pci.device }}{{ $k }}={{ $v }},{{ end }} ==> class=0300,vendor=8086,
{{ range .pci.none }}a{{ else }}b{{ end }} ==> b
{{ range 9 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }} ==> 02
{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ $x }}{{ end }}{{ $x }} ==> 32
{{ template "t" 1 }}{{ template "t" }}{{ define "t" }}<{{ $ }}>{{ end }} ==> <1><<no value>>
{{ block "b" 3 }}{{ . }}{{ if . }}{{ template "b" sub . 1 }}{{ end }}{{ end }} ==> 3210
{{ (index .pci.device 1).vendor | printf "%s-%s" "a" | len }} ==> 6
{{ and 1 0 .missing }} {{ or "" "x" .missing }} {{ 2 | and 1 }} {{ not 0 }} ==> 0 x 2 true
{{ eq 1 2 1 }} {{ ne "a" "a" }} {{ lt "a" "b" }} {{ le 1 1 }} {{ gt 1.5 2.5 }} {{ ge 2 1 }} ==> true false true true false true
[{{ index .pci.device 0 "none" }}] {{ index .pci "x" }} {{ index "a" 0 }} {{ len "é" }} ==> [] [] 97 2
{{ print 1 2 "a" 3 nil }}|{{ println 1 "a" | len }} ==> 1 2a3 <nil>|4
{{ html "<a&'>" }} {{ js "a'<" }} {{ urlquery "a b/é" }} ==> &lt;a&amp;&#39;&gt; a\'\u003C a+b%2F%C3%A9
{{ printf "%03d|%-4s|%+d|%#x|%X|%o|%b|%c|%U|%%" 7 "a" 1 255 "é" 8 5 65 65 }} ==> 007|a   |+1|0xff|C3A9|10|101|A|U+0041|%
{{ printf "%.2f|%6.1e|%g|%v|%t|%q|%.1s|%T" 1.005 1234.5 0.5 (list 1 "a") true "a\n" "éa" 1 }} ==> 1.00|1.2e+03|0.5|[1 a]|true|"a\n"|é|int
{{ printf "%[2]s%[1]d" 1 "a" }} {{ printf "%*d" 3 1 }} {{ printf "%02d" (list 1 2) }} ==> a1   1 [01 02]
{{ printf "%d %s" "a" }} {{ printf "" 1 }} {{ printf "%[3]d%" 1 }} ==> %!d(string=a) %!s(MISSING) %!(EXTRA int=1) %!d(BADINDEX)%!(NOVERB)
""")

CALLS = table(r"""
trim " a " | upper ==> A
"xxaxx" | trimAll "x" | repeat 2 ==> aa
"0300" | trimPrefix "0" | trimSuffix "0" ==> 30
list (title "a b-c") (untitle "A B") (swapcase "aB") (lower "É") ==> [A B-C a b Ab é]
list (snakecase "HTTPServer") (kebabcase "FirstName") (camelcase "http_server") ==> [http_server first-name HttpServer]
list (substr 1 3 "abcd") (substr 2 -1 "abcd") (trunc 2 "abcd") (trunc -1 "abcd") ==> [bc cd ab d]
list (abbrev 5 "hello world") (abbrevboth 5 10 "1234 5678 9123") (initials "a b") (nospace "a b") ==> [he... ...5678... ab ab]
list (wrap 3 "aa bbbb c" | quote) (wrapWith 3 "|" "aa bbbb c") (nindent 1 "a\nb" | quote) ==> ["aa\nbbbb\nc" aa|bbb|b c "\n a\n b"]
list (contains "b" "abc") (hasPrefix "b" "abc") (hasSuffix "c" "abc") (plural "a" "b" 2) ==> [true false true b]
cat (quote 1 nil) (squote "a") (replace "a" "b" "aa") ==> "1" 'a' bb
splitList "," "b,a" | sortAlpha | join "_" ==> a_b
list (split "." "a.b")._1 (splitn "." 2 "a.b.c")._1 (splitList "" "ab") ==> [b b.c [a b]]
sha256sum "" | trunc 8 ==> e3b0c442
list (regexMatch "^a" "ab") (regexFind "[0-9]+" "a12") (regexFindAll "[0-9]" "123" 2) ==> [true 12 [1 2]]
list (regexReplaceAll "(?P<n>a)(b)" "ab" "${n}$2x$$") (regexReplaceAllLiteral "x*" "axb" "$1") ==> [a$ $1a$1b$1]
list (regexSplit "-+" "a--b-c" 2) (regexQuoteMeta "1.2-") ==> [[a b-c] 1\.2-]
list (add 1 "2" "0x10") (add1 1) (sub 1 3) (mul 2 3) (div -7 2) (mod -7 2) (max 1 "5") (min 1 2) ==> [19 2 -2 6 -3 -1 5 1]
add 9223372036854775807 1 ==> -9223372036854775808
list (floor 1.5) (ceil 1.5) (round 1.255 1) (until 2) (untilStep 5 0 -2) (seq 3) (seq 0 2 4) ==> [1 2 1.3 [0 1] [5 3 1] 1 2 3 0 2 4]
list (atoi "0300") (int "0300") (int "x") (float64 "1.5") (toDecimal "17") (toString 1 | len) ==> [300 192 0 1.5 15 1]
list (first list) (last (list 1 2)) (rest (list 1 2)) (initial (list 1 2)) (reverse (list 1 2)) ==> [<nil> 2 [2] [1] [2 1]]
concat (append (list 1) 2) (prepend (list "2") 1) | uniq | toJson ==> [1,2,"2"]
list (without (list 1 2) 1) (has "1" (list 1)) (compact (list 0 "" 3)) (chunk 2 (until 3)) (slice (until 3) 1) ==> [[2] false [3] [[0 1] [2]] [1 2]]
list (get (dict "a" 1) "a") (hasKey dict "a") (set dict "b" 2) (unset (dict "a" 1) "a") ==> [1 false map[b:2] map[]]
list (pick (dict "a" 1 "b" 2) "a") (omit (dict "a" 1) "a") (pluck "a" dict (dict "a" 1)) (dig "a" "b" 0 (dict "a" (dict "b" 5))) ==> [map[a:1] map[] [1] 5]
list (merge (dict "a" 1) (dict "a" 2 "b" 2)) (mergeOverwrite (dict "a" 1) (dict "a" 2)) ==> [map[a:1 b:2] map[a:2]]
list (default "d" "") (default "d" 1) (empty list) (coalesce 0 "" 3) (all 1 0) (any 1 0) (ternary 1 2 false) ==> [d 1 true 3 false true 2]
list (fromJson "NaN") ==> [<nil>]
list (fromJson `{"a":[1,"<"]}` | toJson) (toRawJson "<") (fromJson "{") (mustFirst (list 1)) ==> [{"a":[1,"\u003c"]} "<" <nil> 1]
list (semver "v1.2").Minor (semver "1.2.3-rc.1") (semver "1.10" | (semver "1.9").Compare) ==> [2 1.2.3-rc.1 -1]
list (semverCompare ">=5.4, <6" "5.15.0") (semverCompare ">=5.4" "5.15.0-91") (semverCompare ">=5.4-0" "5.15.0-91") ==> [true false true]
list (semverCompare "^0.2" "0.3.0") (semverCompare "~1.2 || 2.x" "2.9") (semverCompare "1.2 - 1.4" "1.4.9") ==> [false true true]
""")


@pytest.mark.parametrize(
    ("template", "expected"), LANGUAGE + [(f"{{{{ {call} }}}}", out) for call, out in CALLS]
)
def test_output(template, expected):
    assert render(template) == expected


def test_keys_and_values_come_in_order_so_that_labels_do_not_flap():
    assert render('{{ $d := dict "b" 1 "a" 2 }}{{ keys $d }}{{ values $d }}') == "[a b][2 1]"


def test_a_character_cut_in_half_is_replaced():
    assert render('{{ trunc 1 "é" }}{{ slice "abc" 1 2 }}') == "\ufffdb"


@pytest.mark.parametrize(
    ("template", "message"),
    table(r"""
{{ env "HOME" }} ==> the function 'env' is not available
{{ expandenv "$HOME" }} ==> 'expandenv'
{{ getHostByName "a" }} ==> 'getHostByName'
{{ randAlpha 3 }} ==> 'randAlpha'
{{ now }} ==> 'now'
{{ uper "a" }} ==> did you mean 'upper'?
{{ trim }} ==> trim takes 1 argument, not 0
{{ 1 | eq }} ==> eq takes at least 2 arguments, not 1
{{ 1 | 2 }} ==> only a function can follow
{{ 1 2 }} ==> 1 is not a function
{{ }} ==> a value is missing
{{ . ==> not closed
{{ "a }} ==> a quote is not closed
{{ "\q" }} ==> not a valid string
{{ 08 }} ==> not a valid number
{{ 1i }} ==> not a valid number
{{ .a-b }} ==> `index . "name"`
{{/* a */ }} ==> a comment must end
{{ range . }} ==> {{ end }} is missing
{{ else }} ==> unexpected {{ else }}
{{ break }} ==> outside {{ range }}
{{ if 1 }}{{ $x := 1 }}{{ end }}{{ $x }} ==> $x is not declared
{{ template "t" }} ==> no template is defined as 't'
{{ define "t" }}a{{ end }}{{ define "t" }}b{{ end }} ==> defined twice
"""),
)
def test_what_cannot_run_is_refused_at_once(template, message):
    with pytest.raises(TemplateError, match=f"^line 2: .*{re.escape(message)}"):
        Template(f"\n{template}")


@pytest.mark.parametrize(
    ("template", "message"),
    table(r"""
{{ .usb }} ==> there is no .usb here, only .pci
{{ .pci.device.vendor }} ==> use `range` or `index`
{{ .pci.__class__ }} ==> there is no .__class__
{{ (semver "1").__class__ }} ==> a version has no __class__
{{ call .pci }} ==> is not a function
{{ .pci 1 }} ==> takes no arguments
{{ index .pci.device 2 }} ==> out of range
{{ range "a" }}{{ end }} ==> cannot range over string
{{ gt (first .pci.device).class 1 }} ==> convert the string with `atoi`
{{ upper 1 }} ==> upper: expected a string, got int
{{ div 1 0 }} ==> division by zero
{{ regexMatch "(" "" }} ==> bad regexp
{{ semverCompare "soon" "1" }} ==> not a version constraint
{{ set (first .pci.device) "vendor" "x" }} ==> expected a dict
{{ repeat 2000000000 "a" }} ==> larger than 1 MiB
{{ until 2000000000 }} ==> larger than 1 MiB
{{ seq 2000000000 }} ==> larger than 1 MiB
{{ indent 2000000000 "a" }} ==> larger than 1 MiB
{{ printf "%999999999d" 1 }} ==> larger than 1 MiB
{{ printf "%.*f" 2000000000 1.0 }} ==> larger than 1 MiB
{{ printf "%999999d" (until 9999) }} ==> more than 16 MiB
{{ $s := repeat 99999 "a" }}{{ replace "a" $s $s }} ==> larger than 1 MiB
{{ $s := repeat 9999 "a" }}{{ join $s (until 9999) }} ==> larger than 1 MiB
{{ $s := repeat 9999 "a" }}{{ regexReplaceAll "" $s $s }} ==> larger than 1 MiB
{{ $s := "a" }}{{ range 64 }}{{ $s = print $s $s }}{{ end }} ==> larger than 1 MiB
{{ $l := list }}{{ range 64 }}{{ $l = list $l $l }}{{ end }} ==> larger than 1 MiB
{{ $d := dict }}{{ set $d "a" $d }} ==> nested more than 50
{{ repeat 9999 "[" | fromJson }} ==> nested more than 50
{{ range 99 }}{{ $_ := repeat 999999 "a" }}{{ end }} ==> more than 16 MiB
{{ range 99 }}{{ regexMatch (print .) "" }}{{ end }} ==> more than 64 different regexps
{{ $s := repeat 9999 "a" }}{{ range 999 }}{{ $s }}{{ end }} ==> the output is larger
{{ range 9999999999 }}{{ end }} ==> more than 200,000 steps
{{ block "t" . }}{{ template "t" . }}{{ end }} ==> more than 100 levels deep
"""),
)
def test_a_run_that_fails_or_runs_away_is_stopped_with_its_line(template, message):
    run = Template(f"\n{template}")
    for _ in range(2):  # the second answer is remembered
        with pytest.raises(TemplateError, match=f"^line 2: .*{re.escape(message)}"):
            run(DATA)


@pytest.mark.parametrize(
    ("template", "message"),
    [("é" * 32769, "64 KiB"), ("{{ if 1 }}" * 51, "50 levels"), ("{{" + "(" * 5000 + "}}", "50 levels")],
    ids=["size", "blocks", "brackets"],
)
def test_size_and_nesting_are_limited(template, message):
    with pytest.raises(TemplateError, match=message):
        Template(template)


def test_a_remembered_answer_follows_the_data():
    run, data = Template("{{ (first .pci.device).vendor }}"), copy.deepcopy(DATA)
    assert run(data) == "8086"
    data["pci"]["device"][0]["vendor"] = "10de"
    assert (run(data), run(DATA)) == ("10de", "8086")


def outcome(template):
    data = copy.deepcopy(DATA)
    try:
        result = Template(template)(data)
    except TemplateError as error:
        result = str(error)
    assert data == DATA
    return result


ARGUMENTS = (
    '.|.pci.device|(first .pci.device)|nil|true|0|-1|3|9223372036854775807|1e308|""|"%v %*d"|"é b"|"\\xff"'
    '|list|(list nil 1.5)|(dict "pci" dict)|(dict "pci" .pci)|(semver "1")'
)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if not name.startswith("must")])
@settings(max_examples=10)
@given(st.lists(st.sampled_from(ARGUMENTS.split("|")), min_size=4, max_size=4))
def test_no_function_crashes_or_changes_the_data(name, arguments):
    count = len(FUNCTIONS[name].parameters.rstrip("*"))
    assert outcome(f"<{{{{ {name} {' '.join(arguments[:count])} }}}}").startswith(("<", "line 1: "))


PIECES = "{{|}}|{{ | }}|-| |.|.a|$|$x|:=|,|(|)|if |range |else|end|define |block |\"|'|`|/*|*/|1|len |\n|\\"


@given(st.lists(st.sampled_from([*PIECES.split("|"), "|"]), max_size=12))
def test_any_text_runs_or_is_explained(pieces):
    assert outcome("<{{" + "".join(pieces) + "}}").startswith(("<", "line "))
