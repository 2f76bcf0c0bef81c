package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
)

const choosers = `variable "env" { type = string }; variable "on" { type = bool }; variable "any" {}; `

// byChoice also counts the plans beside the first.
func byChoice(base, head plan.Input) (p *plan.Plan, cases int) {
	p = plan.ByChoice(base, head, func(chosen eval.Chosen) (plan.Input, plan.Input, bool) {
		cases++
		before, after := base, head
		before.Values.Chosen = chosen
		after.Values.Chosen = chosen
		return before, after, true
	})
	return p, cases
}

func TestChoices(t *testing.T) {
	const teams = "\n-- teams/b.json --\n{\"groups\": [\"dev\"]}\n-- teams/a.json --\n"
	const grants = `DATA "r" { for_each = toset(jsondecode(file("teams/${var.env}.json")).groups) }`
	var many []string
	for i := range 40 {
		many = append(many, fmt.Sprintf("k%d = 1", i))
	}
	for _, r := range []row{
		{"a branch has its real keys", `DATA "r" { count = var.on ? «3¦2» : 1 }`, "-?r[2]"},
		{"a key has its real keys", `DATA "r" { count = { a = «1¦2», b = 1 }[var.env] }`, "+?r[1]"},
		{"a key in a template", `DATA "r" { count = { x-a = «1¦2», y-a = «1¦5» }["x-${var.env}"] }`, "+?r[1]"},
		{"a conditional becomes a lookup", `DATA "r" { input = «var.env == "a" ? 3 : 1¦lookup({ a = 3 }, var.env, 1)» }`, ""},
		{"a comparison becomes contains", `DATA "r" { count = «var.env == "a" || var.env == "b"¦contains(["b", "a"], var.env)» ? 1 : 0 }`, ""},
		{"the default of a lookup is a choice", `DATA "r" { count = lookup({ a = 3 }, var.env, «1¦2») }`, "+?r[1]"},
		{"so is that of try", `DATA "r" { count = try({ a = 3 }[var.env], «1¦0») }`, "-?r[0]"},
		{"and a condition that is no bool", `DATA "r" { input = try(var.any ? 1 : 2, «3¦4») }`, "~?r"},
		{"a key may have been a number", `DATA "r" { input = [{ "1" = 1 }[var.any], «var.any¦tostring(var.any)»] }`, "~?r"},
		{"a branch that no value takes", `DATA "r" { input = var.env == "a" ? (var.env == "b" ? «1¦2» : 3) : 4 }`, ""},
		{"a new key", `DATA "r" { count = { a = 1«¦, b = 2» }[var.env] }; DATA "other" {}`, "+?r[0] +?r[1]"},
		{"a key goes", `DATA "r" { count = { a = 1«, b = 2¦» }[var.env] }`, "-?r[0] -?r[1] +?r[*] evaluation-failed"},
		{"a certain change stays so", `DATA "c" { input = «1¦2» }; DATA "r" { count = var.on ? «1¦0» : 0 }`, "~c -?r[0]"},
		{"only the branch that replaces", `DATA "r" {; input = var.on ? «1¦2» : 0; triggers_replace = «var.on ? 1 : 0¦!var.on && true ? 0 : 1»; }`, "~?r"},
		{"a data source chooses", `data "x" "y" {}; DATA "r" { count = { a = «1¦2», b = 1 }[data.x.y.region] }`, "+?r[1]"},
		{"what is known only after apply does not", `DATA "k" { triggers_replace = «1¦2» }; DATA "r" { input = { a = 1, b = 1 }[data_.k.id] }`, "!k ~r"},
		{"nor does the key of a loop", `DATA "r" {; for_each = var.any; input = { a = «1¦2» }[each.key]; }`, "~?r[*]"},
		{"nor a sensitive map", `DATA "r" { input = [sensitive({ a = «1¦2» })[var.env], var.env] }`, "~?r"},
		{"too many keys", `DATA "r" { count = { ` + strings.Join(many, ", ") + `, a = «1¦2» }[var.env] }`, "-?r[*] +?r[*]"},
		{"a file has its real keys", grants + teams + `{"groups": ["ops"«, "admins"¦»]}`, `-?r["admins"]`},
		{"a key of a file that nothing reads", grants + teams + `{"groups": ["ops"], "by": "«ann¦bo»"}`, ""},
		{"a file that may be missing", `DATA "r" { count = fileexists("teams/${var.env}.json") ? 1 : «0¦2» }` + teams + "{}", "+?r[0] +?r[1]"},
		{"files that are not committed", `DATA "r" { input = [file("keys/${var.env}.pem"), var.env == "a" ? «1¦2» : 0] }`, "~?r evaluation-failed"},
	} {
		t.Run(r.rule, func(t *testing.T) {
			p, _ := byChoice(inputsOf(t, choosers+r.source, "teams/a.json"))
			if got := summary(p); got != r.want {
				t.Errorf("%s\n got %s\nwant %s", r.source, got, r.want)
			}
			for _, c := range p.Changes {
				if !c.Certain && len(c.Unknowns) == 0 {
					t.Errorf("%s names no unknown", c.Address)
				}
			}
		})
	}
}

func TestChoicesNameWhatChooses(t *testing.T) {
	p, _ := byChoice(inputsOf(t, choosers+`DATA "r" { count = var.on ? «3¦2» : 1 }`))
	if named := p.Changes[0].Unknowns; len(named) != 1 || named[0].Name != "var.on" {
		t.Errorf("got %v, want var.on", named)
	}
}

func TestChoicesCostNothingWithoutAMaybe(t *testing.T) {
	for _, source := range []string{
		`DATA "r" { count = var.on ? 1 : 0 }; DATA "c" { input = «1¦2» }`,
		`DATA "r" { count = var.on ? 1 : 0 }; DATA "c" { input = «var.env¦var.any» }`,
	} {
		if _, cases := byChoice(inputsOf(t, choosers+source)); cases > 0 {
			t.Errorf("%s takes %d more plans", source, cases)
		}
	}
}

// A picker makes a random number that unknowns pick, with some edits.
type picker struct{ *rand.Rand }

func (p picker) among(texts ...string) string { return texts[p.IntN(len(texts))] }

func (p picker) number(depth int) string {
	if depth == 0 {
		return p.among("0", "1", "2", "1", "2", "«1¦2»", "«2¦0»")
	}
	a, b := p.number(p.IntN(depth)), p.number(p.IntN(depth))
	key := p.among(`"a"`, `"b"`, `"c"`, `«"a"¦"b"»`)
	return p.among(
		fmt.Sprintf(`(var.env %s %s ? %s : %s)`, p.among("==", "!="), key, a, b),
		fmt.Sprintf(`(%s ? %s : %s)`, p.among("var.on", "!var.on", `var.on && var.env == "a"`, `contains(["a", "c"], var.env)`), a, b),
		fmt.Sprintf(`lookup({ %s = %s }, var.env, %s)`, key, a, b),
		fmt.Sprintf(`try({ "x-a" = %s }["x-${var.env}"], %s)`, p.number(0), p.number(0)),
		fmt.Sprintf(`{ a = %s, b = %s, c = 1 }[var.env]`, a, b),
		fmt.Sprintf(`try(tonumber(trimspace(file("n/${var.env}.txt"))), %s)`, p.number(0)),
	)
}

// Choice by choice, a plan lists just what the plans of all the unknowns' values do.
func TestChoicesAgreeWithEachValue(t *testing.T) {
	const samples = 80
	narrowed := 0
	for seed := range samples {
		p := picker{rand.New(rand.NewPCG(uint64(seed), 0))}
		source := choosers + fmt.Sprintf(`locals { n = %s }; DATA "a" { count = local.n }; DATA "b" { input = %s }; DATA "c" { triggers_replace = local.n }`, p.number(2), p.number(2)) +
			"\n-- n/a.txt --\n" + p.number(0) + "\n-- n/b.txt --\n1"
		base, head := inputsOf(t, source, "n/a.txt")
		var want, tolerated []string
		for _, env := range []string{"a", "b", "c", "other"} {
			for _, on := range []bool{true, false} {
				before, after := base, head
				before.Values.Given = map[string]eval.Given{"env": {Value: cty.StringVal(env)}, "on": {Value: cty.BoolVal(on)}}
				after.Values.Given = before.Values.Given
				one := plan.New(before, after)
				if one.Base.HasFailed() || one.Head.HasFailed() {
					tolerated = append(tolerated, env)
				} else {
					want = append(want, actionsIn(one)...)
				}
			}
		}
		whole, _ := byChoice(base, head)
		got := actionsIn(whole)
		want = slices.Compact(slices.Sorted(slices.Values(want)))
		misses := slices.ContainsFunc(want, func(action string) bool { return !slices.Contains(got, action) })
		if misses || tolerated == nil && !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", source, got, want)
		}
		if !slices.Equal(got, actionsIn(plan.New(base, head))) {
			narrowed++
		}
	}
	if narrowed < samples/4 {
		t.Errorf("choices narrow only %d of %d samples", narrowed, samples)
	}
}

func actionsIn(p *plan.Plan) (actions []string) {
	for _, c := range p.Changes {
		actions = append(actions, signs[c.Action]+c.Address.String())
	}
	slices.Sort(actions)
	return actions
}
