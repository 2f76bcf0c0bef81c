package globalref_test

import (
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
)

const tracedVariables = `
variable "a" {}
variable "b" {}
variable "c" {}
variable "s" { type = string }
variable "set" { type = set(object({ f = string })) }
variable "list" { type = list(object({ f = string, g = string })) }
variable "lists" { type = list(list(object({ f = string }))) }
variable "map" { type = map(object({ f = string, on = bool, tags = set(string) })) }
variable "object" { type = object({ f = string, g = string }) }
`

// Each row is an expression, the path wanted from it, and all that this reads.
var tracingRows = []struct{ expr, path, want string }{
	{`var.a.x[0]`, `.y`, `var.a.x[0].y`},
	{`var.a[var.b]`, `.y`, `var.a.# var.a[*].y var.b`},
	{`{ x = var.a, y = var.b }`, `.x.z`, `var.a.z`},
	{`{ x = var.a, x = var.b }`, `.x`, `var.b`},
	{`{ x = var.a, (var.b) = var.c }`, `.x`, `var.a var.b var.c`},
	{`{ x = var.a, (var.b) = var.c }`, `.#`, `var.b`},
	{`[var.a, var.b]`, `[1]`, `var.b`},
	{`[var.a, var.b]`, `["0"]`, `var.a`},
	{`[var.a, var.b]`, `.#`, ``},
	{`var.a ? var.b : var.c`, `.x`, `var.a var.b.x var.c.x`},
	{`var.a ? toset(var.b) : [var.c]`, `.#`, `var.a var.b var.c`},
	{`var.a[*].x`, `[0]`, `var.a.# var.a.x var.a[*].x`},
	{`var.list[*].f`, `[1]`, `var.list[1].f`},
	{`var.object[*].f`, ``, `var.object.# var.object.f`},
	{`[for x in var.a : x.f]`, `[0].y`, `var.a.# var.a[*].f.y`},
	{`[for x in var.list : x.f]`, `[1]`, `var.list.# var.list[1].f`},
	{`[for x in var.list : x.f if x.g != ""]`, `[1]`, `var.list.# var.list[*].f var.list[*].g`},
	{`[for x in var.a : x.f]`, `.#`, `var.a.#`},
	{`{ for k, v in var.map : k => v.f if v.on }`, `.key`, `var.map.# var.map.key.f var.map.key.on`},
	{`{ for k, v in var.a : v.name => v.f }`, `.key`, `var.a.# var.a[*].f var.a[*].name`},
	{`{ for k, v in var.a : upper(k) => v }`, `.key`, `var.a.# var.a[*]`},
	{`{ for v in var.a : v.name => v... }`, `.key[0].f`, `var.a.# var.a[*].f var.a[*].name`},
	{`"%{for x in var.a}${x.f}%{endfor}"`, ``, `var.a.# var.a[*].f`},
	{`merge(var.a, var.b)`, `.x`, `var.a.x var.b.# var.b.x`},
	{`merge(var.a, { x = var.b }, { y = var.c })`, `.x`, `var.b`},
	{`merge([for m in var.a : m.f]...)`, `.x`, `var.a.# var.a[*].f.# var.a[*].f.x`},
	{`coalesce(var.a, var.b)`, `.x`, `var.a.# var.a.x var.b.# var.b.x`},
	{`nonsensitive(tomap(var.a))`, `.x`, `var.a.x`},
	{`tolist(var.a)`, `[0].x`, `var.a.# var.a[*].x`},
	{`tolist(var.list)`, `[0].f`, `var.list[0].f`},
	{`lookup(var.a, "k", var.b)`, ``, `var.a.k var.b`},
	{`lookup(var.a, var.c, var.b)`, `.x`, `var.a.# var.a[*].# var.a[*].x var.b.x var.c`},
	{`element(var.a, 0)`, `.x`, `var.a[0].x`},
	{`element(var.a, 2)`, `.x`, `var.a.# var.a[*].x`},
	{`one(var.a)`, `.x`, `var.a.# var.a[*].x`},
	{`concat(var.a, var.b)`, `[0].x`, `var.a.# var.a[*].x var.b.# var.b[*].x`},
	{`values(var.a)`, `.#`, `var.a.#`},
	{`reverse(var.a)`, `[0].x`, `var.a.# var.a[*].x`},
	{`slice(var.a, var.b, 2)`, `[0].x`, `var.a.# var.a[*].x var.b`},
	{`zipmap(var.a, var.b)`, `.k.x`, `var.a var.b.# var.b[*].x`},
	{`setproduct(var.list, ["x"])`, `[3][0].f`, `var.list.# var.list[*].f`},
	{`setproduct(var.a, ["x"])`, `[3][0].f`, `var.a`},
	{`flatten([for x in var.a : [{ f = x.f, g = x.g }]])`, `[0].f`, `var.a.# var.a[*].f`},
	{`flatten(var.lists)`, `[0].f`, `var.lists.# var.lists[*].# var.lists[*][*].f`},
	{`flatten([for x in var.a : x.f])`, `[0].g`, `var.a.# var.a[*].f`},
	{`length(var.a)`, ``, `var.a.#`},
	{`keys(var.a)`, `[0]`, `var.a.#`},
	{`null != var.a.x`, ``, `var.a.x.#`},
	{`var.a == {}`, ``, `var.a.#`},
	{`can(var.a.x)`, ``, `var.a.x.#`},
	{`can(regex("x", var.a.x))`, ``, `var.a.x`},
	{`try(var.a.x, var.b)`, ``, `var.a.x var.b`},
	{`try(var.a[var.c].x, var.b)`, ``, `var.a.# var.a[*].x var.b var.c`},
	{`try({ x = var.a, y = regex("x", var.b) }, var.c)`, `.x`, `var.a var.b var.c.x`},
	{`try(length([var.a.x]), 0)`, ``, `var.a.x.#`},
	{`try(var.map.k.f, var.a)`, `.x`, `var.a.x var.map.k.f`},
	{`jsondecode(var.a)`, `.x`, `var.a`},
	{`convert(var.a, list(string))`, ``, `var.a`},
	// Declared types.
	{`length(var.set)`, ``, `var.set`},
	{`[for x in var.set : x.f]`, `[0]`, `var.set`},
	{`length(var.map.k.tags)`, ``, `var.map.k.tags`},
	{`length(var.s)`, ``, `var.s`},
	{`var.c ? var.s : var.a`, `.x`, `var.a.x var.c`},
}

func TestTracingTable(t *testing.T) {
	for _, row := range tracingRows {
		a := load(t, tracedVariables+"output \"o\" { value = "+row.expr+" }")
		wantWords(t, row.expr+" at "+row.path, reached(deps(t, a, "output.o"+row.path), graph.Direct, addrs.Variable), row.want)
	}
}

const blocks = `
variable "a" {}
variable "b" {}
variable "c" {}
variable "rules" {}
resource "x" "r" {
  name  = var.a
  fixed = "${var.b}!"
  lone { f = var.a }
  pair { f = var.a }
  pair { f = var.b }
  named "p" { f = var.a }
  named "q" { f = var.b }
  mixed { f = var.a }
  dynamic "mixed" {
    for_each = var.rules
    content {
      f = mixed.value.f
      g = mixed.key
      dynamic "inner" {
        for_each = mixed.value.ports
        iterator = mixed
        labels   = [mixed.value.label]
        content { port = mixed.value.number }
      }
    }
  }
  mixed { f = var.c }
}
`

func TestPathsIntoBodies(t *testing.T) {
	const all = "var.a var.b var.c var.rules.# var.rules[*].f var.rules[*].ports.# var.rules[*].ports[*].label var.rules[*].ports[*].number"
	for _, row := range []struct {
		expr, direct string
		computed     bool
	}{
		{`x.r.fixed`, `var.b`, false},
		{`x.r.name`, `var.a`, true},
		{`x.r.id`, ``, true},
		{`x.r.lone[0].f`, `var.a`, true},
		{`x.r.lone.f`, `var.a`, true},
		{`x.r.lone[0].unset`, ``, true},
		{`x.r.pair[1].f`, `var.b`, true},
		{`tolist(x.r.pair)[1].f`, `var.a var.b`, true},
		{`x.r.named["q"].f`, `var.b`, true},
		{`x.r.mixed[0].f`, `var.a`, true},
		{`x.r.mixed[1].f`, `var.c var.rules.# var.rules[*].f`, true},
		{`x.r.mixed[1].inner["k"].port`, `var.rules.# var.rules[*].ports.# var.rules[*].ports[*].label var.rules[*].ports[*].number`, true},
		{`x.r`, all, false},
	} {
		results := deps(t, load(t, blocks+"output \"o\" { value = "+row.expr+" }"), "output.o")
		wantWords(t, row.expr, reached(results, graph.Direct, addrs.Variable), row.direct)
		if possible := reached(results, graph.Possible, addrs.Variable); (len(possible) > 0) != row.computed {
			t.Errorf("%s possibly reads %v; want some: %v", row.expr, possible, row.computed)
		}
	}
}

func TestPathsThatGrowWithoutEndAreWidened(t *testing.T) {
	a := loadWith(t, `
variable "v" {}
locals {
  a = merge(local.b.x, local.b.y, local.b.z, var.v)
  b = local.a
}
resource "x" "r" { f = local.a.k }`, globalref.Options{})
	wantWords(t, "impact", reached(impact(t, a, "var.v.k"), graph.Direct, addrs.Resource), "x.r.f")
}
