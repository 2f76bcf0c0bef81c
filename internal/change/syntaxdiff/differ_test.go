package syntaxdiff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

func module(t *testing.T, source string) *config.Module {
	t.Helper()
	name := "main.tf"
	if strings.HasPrefix(source, "{") {
		name += ".json"
	}
	m, err := config.NewLoader(config.Source{FS: fstest.MapFS{name: {Data: []byte(source)}}}, nil).Module(".")
	if err != nil || len(m.Diagnostics) > 0 {
		t.Fatalf("%s: %v %v", source, err, m)
	}
	return m
}

// check compares the first objects of two modules. An edit is written as its
// action and place, then "+" and each other place that changes with it.
func check(t *testing.T, old, new, want string) {
	t.Helper()
	d := syntaxdiff.Differ{Old: module(t, old), New: module(t, new)}
	var got []string
	for _, e := range d.Objects(d.Old.Objects[0], d.New.Objects[0]) {
		var also []string
		for _, place := range e.Also {
			also = append(also, " +"+place.Input+place.Path.String())
		}
		got = append(got, strings.TrimSpace(fmt.Sprint(e.Action, " ", e.Input, e.Path, strings.Join(slices.Compact(also), ""))))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("from\n%s\nto\n%s\n got %s\nwant %s", old, new, strings.Join(got, "; "), want)
	}
}

func TestValues(t *testing.T) {
	for name, c := range map[string]struct{ old, new, want string }{
		"parentheses":         {`(var.a).b + 1`, `((var.a.b) + (1))`, ""},
		"interpolation":       {`"${var.a}"`, `var.a`, ""},
		"index or attribute":  {`var.a["b"].c.0`, `var.a.b["c"][0]`, ""},
		"keys":                {`{ a = 1, "b" = 2 }`, `{ b : 2, "a" : 1.0 }`, ""},
		"heredoc":             {"<<-E\n  a\n  b${var.a}\n  E", `"a\nb${var.a}\n"`, ""},
		"set order":           {`toset(["a", "b"])`, `toset(["b", "a"])`, ""},
		"precedence":          {`(1 + 2) * 3`, `1 + 2 * 3`, "changed"},
		"operator":            {`1 + 2`, `1 - 2`, "changed"},
		"string or number":    {`"1"`, `1`, "changed"},
		"null or its name":    {`null`, `"null"`, "changed"},
		"bare or computed":    {`{ a = 1 }`, `{ (a) = 1 }`, "changed"},
		"past a computed key": {`{ a = 1, (var.k) = 2, b = 3 }`, `{ (var.k) = 2, a = 1, b = 4 }`, "changed"},
		"spread":              {`max(var.a)`, `max(var.a...)`, "changed"},
		"grouping":            {`{ for k, v in var.a : v => k }`, `{ for k, v in var.a : v => k... }`, "changed"},
		"splat":               {`var.a[*].b`, `var.a[*].c`, "changed"},
		"huge number":         {`1e99999999`, `2e99999999`, "changed"},
		"one field":           {`{ a = { b = 1, c = 2 } }`, `{ a = { b = 1, c = 3 } }`, "changed .a.c"},
		"members":             {`{ a = 1 }`, `{ b = 1 }`, "removed .a +.#; added .b +.#"},
		"computed key":        {`{ (var.k) = { a = 1 } }`, `{ (var.k) = { a = 2 } }`, "changed [*].a"},
		"computed key order":  {`{ (var.k) = 1, a = 2 }`, `{ a = 2, (var.k) = 1 }`, "changed"},
		"element":             {`[1, 2, 3]`, `[1, 5, 3]`, "changed [1]"},
		"appended":            {`[1]`, `[1, 2]`, "added [1] +.#"},
		"inserted":            {`[1, 2, 3]`, `[1, 9, 2, 3]`, "added [1] +.# +[2] +[3]"},
		"first removed":       {`[1, 2]`, `[2]`, "removed [0] +.# +[1]"},
		"merge":               {`merge(var.a, { b = 1 })`, `merge(var.a, { b = 2 })`, "changed .b"},
		"merge of another":    {`merge(var.a, { b = 1 })`, `merge(var.c, { b = 1 })`, "changed"},
		"merge of a loop":     {`merge([for v in var.a : { b = v }]...)`, `merge([for v in var.a : { b = 1 }]...)`, "changed .b"},
		"branch":              {`var.c ? { a = 1 } : {}`, `var.c ? { a = 2 } : {}`, "changed .a"},
		"condition":           {`var.c ? { a = 1 } : {}`, `var.d ? { a = 2 } : {}`, "changed"},
		"loop":                {`[for v in var.a : { a = v, b = 1 }]`, `[for v in var.a : { a = v, b = 2 }]`, "changed [*].b"},
		"filter":              {`[for v in var.a : v]`, `[for v in var.a : v if v]`, "changed"},
		"flatten":             {`flatten([for v in var.a : [{ a = 1 }]])`, `flatten([for v in var.a : [{ a = 2 }]])`, "changed [*].a"},
		"flatten of anything": {`flatten([var.a])`, `flatten([var.b])`, "changed"},
		"concat":              {`concat(var.a, [{ a = 1 }])`, `concat(var.a, [{ a = 2 }])`, "changed [*].a"},
		"concat grows":        {`concat([1], var.a)`, `concat([1, 2], var.a)`, "changed"},
		"try may fail":        {`try({ a = var.a }, {})`, `try({ a = var.b }, {})`, "changed"},
	} {
		t.Run(name, func(t *testing.T) { check(t, "locals {\nx = "+c.old+"\n}", "locals {\nx = "+c.new+"\n}", c.want) })
	}
}

func TestBlocks(t *testing.T) {
	const resource, variable, call = `resource "t" "r"`, `variable "v"`, `module "m"`
	const dynamic = "dynamic \"b\" {\nfor_each = %s\ncontent { a = %s }\n}"
	for name, c := range map[string]struct{ header, old, new, want string }{
		"argument order":   {resource, "a = 1\nb {}\nc {}\nd = 2", "d = 2\nc {}\nb {}\na = 1", ""},
		"arguments":        {resource, "a = 1\nb = 1", "b = 2\nc = 1", "removed .a; changed .b; added .c"},
		"nested":           {resource, "b { a = 1 }\nb { a = 2 }", "b { a = 1 }\nb { a = 3 }", "changed .b[1].a"},
		"block order":      {resource, "b { a = 1 }\nb { a = 2 }", "b { a = 2 }\nb { a = 1 }", "changed .b[0].a; changed .b[1].a"},
		"block inserted":   {resource, "b { a = 1 }", "b { a = 0 }\nb { a = 1 }", "added .b[0] +.b.# +.b[1]"},
		"first block":      {resource, "", "b {}", "added .b"},
		"dynamic content":  {resource, fmt.Sprintf(dynamic, "var.a", "1"), fmt.Sprintf(dynamic, "var.a", "2"), "changed .b[*].a"},
		"dynamic for_each": {resource, fmt.Sprintf(dynamic, "var.a", "1"), fmt.Sprintf(dynamic, "var.b", "1"), "changed .b.# +.b[*]"},
		"made dynamic":     {resource, "b { a = 1 }", fmt.Sprintf(dynamic, "var.a", "1"), "changed .b"},
		"count":            {resource, "", "count = 1", "changed .#"},
		"count, for_each":  {resource, "count = var.a", "for_each = var.a", "changed .#"},
		"enabled":          {resource, "lifecycle { enabled = true }", "lifecycle { enabled = false }", "changed .#"},
		"for_each value": {resource, "for_each = { k = { a = 1, b = 1 } }\nx = each.value.a\ny = each.value.b",
			"for_each = { k = { a = 2, b = 1 } }\nx = each.value.a\ny = each.value.b", "changed .for_each.k.a +.x"},
		"for_each whole":   {resource, "for_each = var.a\nx = each.value.a\ny = 1", "for_each = var.b\nx = each.value.a\ny = 1", "changed .# +.x"},
		"depends_on order": {resource, "depends_on = [a.b, c.d]", "depends_on = [c.d, a.b]", ""},
		"lifecycle":        {resource, "", "lifecycle { prevent_destroy = true }", "added .lifecycle.prevent_destroy"},
		"ignore_changes":   {resource, "lifecycle { ignore_changes = [a, b] }", "lifecycle { ignore_changes = [b] }", "changed .lifecycle.ignore_changes +.a"},
		"provisioner":      {resource, `provisioner "p" { a = 1 }`, `provisioner "p" { a = 2 }`, "changed .provisioner[0].a"},
		"escaped":          {resource, "_ { count = 1 }", "_ { count = 2 }", "changed .count"},
		"input":            {call, "source = \"./m\"\nx = { a = 1 }", "source = \"./m\"\nx = { a = 2 }", "changed x.a"},
		"providers":        {call, "source = \"./m\"\nproviders = { a = a.b }", "source = \"./m\"\nproviders = { a = a.c }", "changed .providers"},
		"description":      {variable, `description = "a"`, `description = "b"`, ""},
		"default":          {variable, `default = { a = 1 }`, `default = { a = 2 }`, "changed .a"},
		"default lost":     {variable, `default = { a = 1 }`, ``, "changed"},
		"attribute type":   {variable, `type = map(object({ a = string }))`, `type = map(object({ a = number }))`, "changed [*].a"},
		"new attribute":    {variable, `type = object({})`, `type = object({ a = optional(bool) })`, "added .a +.#"},
		"optional default": {variable, `type = object({ a = optional(any, { b = 1 }) })`, `type = object({ a = optional(any, { b = 2 }) })`, "changed .a.b"},
		"set element":      {variable, `type = set(object({ a = string }))`, `type = set(object({ a = number }))`, "changed"},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.header+" {\n"+c.old+"\n}", c.header+" {\n"+c.new+"\n}", c.want) })
	}
}

func TestJSONReadsAsNativeSyntax(t *testing.T) {
	const native = "resource \"t\" \"r\" {\nn = -1\ns = \"a${var.a}\"\nb {\nc { d = [var.a] }\n}\ndepends_on = [a.b]\n}"
	const json = `{"resource": {"t": {"r": {"n": -1, "s": "a${var.a}", "b": [{"c": {"d": ["${var.%s}"]}}], "depends_on": ["a.b"]}}}}`
	check(t, native, fmt.Sprintf(json, "a"), "")
	check(t, native, fmt.Sprintf(json, "b"), "changed .b[0].c[0].d[0]")
}
