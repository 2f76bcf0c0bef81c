package terragrunt

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/testutil"
)

func TestModuleIsKeptOnlyWhereOutputsFeedNothingButInputs(t *testing.T) {
	const dependency = "dependency \"s\" { config_path = \"../state\" }\n"
	const fed = "inputs = { a = \"${dependency.s.outputs.id}-1\" }\n"
	options := Options{Outputs: func(string) (cty.Value, bool) {
		return cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("x")}), true
	}}
	for _, c := range []struct {
		name, unit string
		isKept     bool
	}{
		{"an input", dependency + fed, true},
		{"an input that becomes null", dependency + "inputs = { a = dependency.s.outputs.id == \"x\" ? null : 1 }\n", false},
		{"a generated file", dependency + fed + "generate \"g\" {\npath = \"g.tf\"\nif_exists = \"overwrite\"\ncontents = \"# ${dependency.s.outputs.id}\"\n}\n", false},
		{"a function that is not known", dependency + "inputs = { a = later(dependency.s.outputs.id) }\n", false},
		{"an included file", "include { path = \"../shared.hcl\" }\n" + fed + "-- live/shared.hcl --\n" + dependency, false},
		{"a file that is read", dependency + fed + "locals { other = read_terragrunt_config(\"../unit/other.hcl\") }\n-- live/unit/other.hcl --\n" + dependency + fed, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := testutil.FS("-- live/unit/terragrunt.hcl --\n" + source + c.unit + module + neighbours)
			r := &Repository{Loader: config.NewLoader(config.Source{FS: files}, nil), Top: "."}
			alone, err := r.SharedRoot("live/unit", Options{})
			if err != nil {
				t.Fatal(err)
			}
			kept, isKept := alone.WithOutputs(options)
			if isKept != c.isKept {
				t.Fatalf("kept = %v, want %v", isKept, c.isKept)
			}
			if !isKept {
				return
			}
			if got := kept.givenOnce()["a"].Value; !eval.Same(got, cty.StringVal("x-1")) {
				t.Errorf("var.a is %#v, want x-1", got)
			}
			if alone.givenOnce()["a"].Value.IsKnown() {
				t.Error("the root without outputs knows var.a")
			}
		})
	}
}
