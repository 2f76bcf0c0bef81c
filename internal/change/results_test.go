package change_test

import (
	"testing"

	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

func TestWhatOnlyTheBaseHasKeepsItsInstances(t *testing.T) {
	const kept = "-- main.tf --\nresource \"terraform_data\" \"kept\" {}\n"
	root := compare(t, lastCommit(t, gittest.New(t, kept+`resource "terraform_data" "gone" { count = 3 }`, kept).Dir)).Roots[0]
	if len(root.Results) == 0 {
		t.Fatal("no results")
	}
	for _, r := range root.Results {
		if r.Instances != 3 {
			t.Errorf("%s has %d instances, want 3", r.Ref, r.Instances)
		}
	}
}

func TestAnInvalidValueInBothRevisionsIsNotNew(t *testing.T) {
	files := func(input string) string {
		return "-- terraform.tfvars --\nn = \"text\"\n-- main.tf --\nvariable \"n\" { type = number }\n" +
			`resource "terraform_data" "a" { input = "` + input + `" }`
	}
	root := compare(t, lastCommit(t, gittest.New(t, files("a"), files("b")).Dir)).Roots[0]
	if len(root.Results) == 0 || len(root.NewDiagnostics) > 0 {
		t.Errorf("got %d results and the new diagnostics %v, want some results and none", len(root.Results), root.NewDiagnostics)
	}
}
