package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A sample is a generated module of terraform_data resources. Every sample is valid.
type sample struct {
	locals    [2]expression
	resources []resource
	spelling  int  // chooses among the spellings of every expression
	ephemeral bool // whether var.secret is
	checked   int  // the resource that a data source's condition reads, or -1
}

// An expression is a form and its operands. A form's spellings, which all give
// one value, are separated by ¦, and take operands as fmt does.
type expression struct {
	form     string
	operands []expression
	// A reference has no form, but an attribute of an earlier resource.
	resource  int
	attribute string
}

type expansion int

const (
	single expansion = iota
	counted
	keyed
)

type resource struct {
	name           string
	expansion      expansion
	size           int // chooses the count or the for_each
	boxed          bool
	mapped         bool // its input is always a map
	input, trigger expression
	ignore         string
	replacedBy     int // an earlier resource, or -1
	replacedAt     string

	gone, forgotten bool
	moves           int // 0: no moved block; 1: one for each key; 2: one for the whole
}

var (
	counts   = []string{"0", "1", "2", "3", "var.n", "var.flag ? 1 : 0", "length(var.names)"}
	forEachs = []string{"{}", `toset(["a"])`, `{ a = 1, b = 2 }`, `toset(["a", "b", "c"])`, "toset(var.names)", `var.flag ? { b = 1 } : {}`, `{ for n in var.names : n => 1 if n != "a" }`}
	keysOf   = map[expansion][]string{single: {""}, counted: {"[0]", "[1]", "[2]"}, keyed: {`["a"]`, `["b"]`, `["c"]`}}

	texts = []string{`"x"¦lower("X")`, `"y"¦"${"y"}"`, `"8"¦tostring(4 + 4)`, "var.text", `upper(var.text)`, "§key", "§local", "§id"}
	// composed holds forms that make a string of strings, and structures those that make anything.
	composed = []string{`"${%s}-${%s}"¦format("%%s-%%s", %s, %s)¦join("-", [%s, %s])`, `(var.flag ? %s : %s)¦(!var.flag ? %[2]s : %[1]s)`, `jsonencode({ a = %s, b = %s })¦jsonencode({ b = %[2]s, a = %[1]s })`}
	// blind holds those in which a real plan does not see through what is known only after apply.
	blind = []string{
		`try({ a = %s, b = %s }, {}).a`, `(can(%s) ? %s : "no")`, `compact([%s, %s])[0]`, `(%s != "" ? %[2]s : %[2]s)`,
		`[for x in [%s, %s] : x if x != ""][0]`, `[for x in [%s, %s] : x if x != null][0]`, `(try(%s, null) == null ? "no" : %s)`,
		`lookup({ a = %s, b = %s }, "a", "")`, `coalesce(%s, %s)`, `matchkeys([%s, %s], [1, 2], [1])[0]`,
	}
	// typed holds values whose type is all that tells them apart, or comes from another branch.
	typed = []string{
		"null", "tostring(null)", "tonumber(null)", "(var.flag ? 8 : null)", `(var.flag ? "8" : null)`, "{ a = null }", "{ a = tostring(null) }",
		`(var.flag ? var.n : "none")`, "(var.flag ? var.n : 0)", `(var.flag ? ["a"] : ["b"])`, `(var.flag ? ["a"] : [])`, `(var.flag ? var.names : [])`,
		"ephemeralasnull(var.secret)", "ephemeralasnull({ a = var.secret, b = 1 })", `ephemeralasnull(var.flag ? "a" : var.secret)`,
	}
	mappings   = []string{`tomap({ a = %s, b = %s })`, `tomap({ a = "${%s}-${%s}", b = "b" })`}
	structures = []string{`{ a = %s, b = %s }¦merge({ a = %s }, { b = %s })`, `[%s, %s]¦concat([%s], [%s])`, `{ a = %s, b = [%s] }`}
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// text returns a string that may read the resources before one, or none and no local where that is -1.
func (g generator) text(before, depth int) expression {
	if depth > 0 && g.IntN(3) == 0 {
		return expression{form: pick(g, pick(g, composed, blind)...), operands: []expression{g.text(before, depth-1), g.text(before, depth-1)}}
	}
	switch form := pick(g, texts...); {
	case form == "§id" && before > 0:
		return expression{resource: g.IntN(before), attribute: "first id"}
	case form == "§local" && before >= 0:
		return expression{form: pick(g, "local.l0", "local.l1")}
	case form == "§key" && before >= 0, !strings.HasPrefix(form, "§"):
		return expression{form: form}
	}
	return g.text(before, 0)
}

func (g generator) value(before int) expression {
	switch n := g.IntN(12); {
	case n >= 10:
		return expression{form: pick(g, typed...)}
	case n == 0:
		return expression{form: pick(g, "null", "8", "var.n", "var.names", `tolist(["a"])`, `["a"]`)}
	case n < 4 && before > 0:
		return expression{resource: g.IntN(before), attribute: pick(g, "id", "input", "output")}
	case n < 7:
		return expression{form: pick(g, structures...), operands: []expression{g.text(before, 1), g.text(before, 1)}}
	}
	return g.text(before, 2)
}

// input returns a value for the input of a resource.
func (g generator) input(r resource, i int) expression {
	switch {
	case !r.mapped:
		return g.value(i)
	case g.IntN(3) == 0:
		return expression{form: `tomap({ b = "b" })`}
	}
	return expression{form: pick(g, mappings...), operands: []expression{g.text(i, 0), g.text(i, 0)}}
}

func (g generator) resource(i int) resource {
	r := resource{name: fmt.Sprint("r", i), expansion: pick(g, single, single, counted, keyed), size: g.IntN(len(counts)), mapped: g.IntN(6) == 0, trigger: expression{form: "null"}}
	r.input = g.input(r, i)
	if g.IntN(3) == 0 {
		r.trigger = g.value(i)
	}
	g.lifecycle(&r, i)
	return r
}

func (g generator) lifecycle(r *resource, i int) {
	r.ignore = pick(g, "", "", "", "", "[input]", "[input.a]", "[triggers_replace]", "all")
	if r.mapped {
		r.ignore = pick(g, "[input.a]", `[input["a"]]`)
	}
	r.replacedBy, r.replacedAt = -1, pick(g, "", "", ".id", ".input", ".output")
	if i > 0 && g.IntN(3) == 0 {
		r.replacedBy = g.IntN(i)
	}
}

// pair returns a sample, and the same with up to three edits.
func (g generator) pair() (base, head sample) {
	base.locals = [2]expression{g.text(-1, 1), g.text(-1, 1)}
	for i := range 2 + g.IntN(4) {
		base.resources = append(base.resources, g.resource(i))
	}
	base.ephemeral = g.IntN(2) == 0
	base.checked = pick(g, -1, -1, g.IntN(len(base.resources)))
	head = base
	head.resources = slices.Clone(base.resources)
	for range 1 + g.IntN(3) {
		g.edit(&head)
	}
	return base, head
}

func (g generator) edit(s *sample) {
	i := g.IntN(len(s.resources))
	switch r := &s.resources[i]; g.IntN(14) {
	case 0, 1:
		r.input = g.input(*r, i)
	case 2:
		r.trigger = g.value(i)
	case 3:
		s.locals[g.IntN(2)] = g.text(-1, 1)
	case 4:
		r.size = g.IntN(len(counts))
	case 5:
		r.expansion, r.moves = pick(g, single, counted, keyed), g.IntN(3)
	case 6:
		r.name, r.moves = fmt.Sprint("renamed", i), g.IntN(3)
	case 7:
		r.boxed, r.moves = true, pick(g, 0, 1, 1)
	case 8:
		s.spelling++
	case 9:
		r.gone, r.forgotten = true, g.IntN(2) == 0
	case 10:
		s.resources = append(s.resources, g.resource(len(s.resources)))
	case 11:
		g.lifecycle(r, i)
	case 12:
		s.ephemeral = !s.ephemeral
	case 13: // which makes it known only after apply to all its readers
		s.resources[0].trigger = expression{form: `"anew"`}
	}
}

func (r resource) block() string {
	if r.boxed {
		return "module." + r.name
	}
	return "terraform_data." + r.name
}

func (r resource) instance(key string) string {
	if r.boxed {
		return r.block() + key + ".terraform_data.this"
	}
	return r.block() + key
}

func (s sample) write(e expression, in expansion) string {
	switch {
	case e.form == "§key":
		return [...]string{`"0"`, "tostring(count.index)", "each.key"}[in]
	case e.form != "":
		spellings := strings.Split(e.form, "¦")
		var operands []any
		for _, operand := range e.operands {
			operands = append(operands, s.write(operand, in))
		}
		return fmt.Sprintf(spellings[s.spelling%len(spellings)], operands...)
	}
	r := s.resources[e.resource]
	attribute, first := strings.CutPrefix(e.attribute, "first ")
	switch {
	case r.gone:
		return `"gone"`
	case r.expansion == single:
		return r.block() + "." + attribute
	case first:
		return fmt.Sprintf(`try(%s%s.%s, "none")`, r.block(), keysOf[r.expansion][0], attribute)
	case r.expansion == counted && s.spelling%2 == 0:
		return r.block() + "[*]." + attribute
	}
	return fmt.Sprintf("[for x in %s : x.%s]", r.block(), attribute)
}

const sampleVariables = `variable "text" { type = string }
variable "n" { type = number }
variable "flag" { type = bool }
variable "names" { type = list(string) }
`

const box = `variable "input" {}
variable "triggers_replace" {}
resource "terraform_data" "this" {
  input            = var.input
  triggers_replace = var.triggers_replace
}
output "id" { value = terraform_data.this.id }
output "input" { value = terraform_data.this.input }
output "output" { value = terraform_data.this.output }
`

// checkedRead has a data source that only its condition orders after a resource.
const checkedRead = `locals { checked = %s }
data "terraform_remote_state" "checked" {
  backend = "local"
  config  = { path = "empty.tfstate" }
  lifecycle {
    precondition {
      condition     = local.checked != "never"
      error_message = "Never."
    }
  }
}
resource "terraform_data" "reader" { input = data.terraform_remote_state.checked.outputs }
`

// source writes the sample, with the moved and removed blocks that lead to it from base.
func (s sample) source(base sample) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%slocals {\n  l0 = %s\n  l1 = %s\n}\n", sampleVariables, s.write(s.locals[0], single), s.write(s.locals[1], single))
	fmt.Fprintf(&b, "variable \"secret\" {\n  default = \"s\"\n  ephemeral = %t\n}\n", s.ephemeral)
	if s.checked >= 0 {
		fmt.Fprintf(&b, checkedRead, s.write(expression{resource: s.checked, attribute: "first id"}, single))
	}
	for i, r := range s.resources {
		if !r.gone {
			b.WriteString(s.declare(r))
		}
		if i < len(base.resources) {
			b.WriteString(refactoring(base.resources[i], r))
		}
	}
	return b.String()
}

func (s sample) declare(r resource) string {
	text := fmt.Sprintf("resource \"terraform_data\" %q {\n", r.name)
	if r.boxed {
		text = fmt.Sprintf("module %q {\n  source = \"../box\"\n", r.name)
	}
	text += [...]string{"", "  count = " + counts[r.size] + "\n", "  for_each = " + forEachs[r.size] + "\n"}[r.expansion]
	text += fmt.Sprintf("  input = %s\n  triggers_replace = %s\n", s.write(r.input, r.expansion), s.write(r.trigger, r.expansion))
	if r.boxed {
		return text + "}\n"
	}
	text += "  lifecycle {\n"
	if r.ignore != "" {
		text += "    ignore_changes = " + r.ignore + "\n"
	}
	if r.replacedBy >= 0 {
		if by := s.resources[r.replacedBy]; by.expansion == single && !by.boxed && !by.gone {
			text += "    replace_triggered_by = [" + by.block() + r.replacedAt + "]\n"
		}
	}
	return text + "  }\n}\n"
}

func refactoring(was, is resource) (text string) {
	const moved = "moved {\n  from = %s\n  to = %s\n}\n"
	switch same := was.block() == is.block(); {
	case is.gone && is.forgotten:
		return fmt.Sprintf("removed {\n  from = %s\n  lifecycle { destroy = false }\n}\n", was.block())
	case is.gone || is.moves == 0 || same && was.expansion == is.expansion:
	case is.moves == 2 && !same && !is.boxed:
		return fmt.Sprintf(moved, was.block(), is.block())
	default:
		from, to := keysOf[was.expansion], keysOf[is.expansion]
		for i := range min(len(from), len(to)) {
			text += fmt.Sprintf(moved, was.instance(from[i]), is.instance(to[i]))
		}
	}
	return text
}
