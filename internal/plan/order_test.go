package plan_test

import (
	"slices"
	"testing"

	"github.com/refgraph/refgraph/internal/plan"
)

func TestCreateBeforeDestroyIsInherited(t *testing.T) {
	const (
		replaced = `DATA "r" { triggers_replace = «1¦2» }; `
		first    = `lifecycle { create_before_destroy = true }; `
		module   = `module "m" {; source = "./m"; `
	)
	for _, c := range []struct {
		rule, source string
		want         bool
	}{
		{"not unasked", replaced + `DATA "z" { input = data_.r.id }`, false},
		{"by a reference", replaced + `DATA "z" {; input = data_.r.id; ` + first + `}`, true},
		{"through a local and a resource", replaced + `locals { l = data_.r.id }; DATA "y" { input = local.l }; DATA "z" {; depends_on = [data_.y]; ` + first + `}`, true},
		{"from a block with no instance", replaced + `DATA "z" {; count = 0; input = data_.r.id; ` + first + `}`, true},
		{"whatever it says itself", `DATA "r" {; triggers_replace = «1¦2»; lifecycle { create_before_destroy = false }; }; DATA "z" {; input = data_.r.id; ` + first + `}`, true},
		{"not from what it reads", `DATA "r" { triggers_replace = [«1¦2», data_.z.id] }; DATA "z" {; ` + first + `}`, false},
		{"through a variable", replaced + module + `a = data_.r.id; }; -- m/main.tf --; variable "a" {}; DATA "z" {; input = var.a; ` + first + `}`, true},
		{"not through another", replaced + module + `a = data_.r.id; }; -- m/main.tf --; variable "a" {}; DATA "z" {; ` + first + `}`, false},
		{"through a call's depends_on", replaced + module + `depends_on = [data_.r]; }; -- m/main.tf --; DATA "z" {; ` + first + `}`, true},
		{"through a whole module", module + `}; DATA "z" {; depends_on = [module.m]; ` + first + `}; -- m/main.tf --; ` + replaced, true},
		{"not through another output", module + `}; DATA "z" {; input = module.m.o; ` + first + `}; -- m/main.tf --; output "o" { value = 1 }; ` + replaced, false},
	} {
		changes := planOf(t, c.source).Changes
		r := changes[slices.IndexFunc(changes, func(c *plan.Change) bool { return c.Address.Name == "r" })]
		if r.CreateBeforeDestroy != c.want {
			t.Errorf("%s: got %v, want %v, for %s", c.rule, r.CreateBeforeDestroy, c.want, c.source)
		}
	}
}
