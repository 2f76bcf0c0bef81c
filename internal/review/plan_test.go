package review_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// TestPlanAgrees applies the base with tofu and plans the head. Each instance
// that the plan destroys must have a finding, and each finding such an
// instance. With the blocks that the findings offer, nothing is destroyed.
func TestPlanAgrees(t *testing.T) {
	for _, v := range variants(t, "plan-*") {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, v.base+"-- .gitignore --\n.terraform*\n*.tfstate*\nplan\n")
			testutil.Tofu(t, r.Dir, "init")
			testutil.Tofu(t, r.Dir, "apply", "-auto-approve")
			r.Write(v.head)
			found := findingsOf(t, open(t, r.Dir, "HEAD", ""))
			destroyed := destroyedIn(t, r.Dir)
			for _, instance := range destroyed {
				if !slices.ContainsFunc(found, func(f *findings.Finding) bool { return warnsOf(f, instance) }) {
					t.Errorf("the plan destroys %s, and no finding says so", instance)
				}
			}
			for _, f := range found {
				if !slices.ContainsFunc(destroyed, func(instance addrs.Object) bool { return warnsOf(f, instance) }) {
					t.Errorf("%s, but the plan destroys only %v", f.Summary, destroyed)
				}
			}
			if len(found) == 0 || slices.ContainsFunc(found, func(f *findings.Finding) bool { return len(f.Fix) == 0 }) {
				return
			}
			for _, f := range found {
				apply(t, r.Dir, f.Fix)
			}
			left := findingsOf(t, open(t, r.Dir, "HEAD", ""))
			if destroyed := destroyedIn(t, r.Dir); len(destroyed)+len(left) > 0 {
				t.Errorf("with the fixes, the plan destroys %v and %d findings are left", destroyed, len(left))
			}
		})
	}
}

func warnsOf(f *findings.Finding, instance addrs.Object) bool {
	names := f.Instances
	// A shift replaces instances that stay, beside any that it loses.
	if len(names) == 0 || strings.Contains(f.Summary.String(), "shifted") {
		names = []addrs.Object{f.Object}
	}
	return slices.ContainsFunc(names, func(o addrs.Object) bool {
		return o.Overlaps(instance) || o.Kind == addrs.ModuleCall && o.Module.Child(o.Name, o.Key).Contains(instance.Module)
	})
}

func destroyedIn(t *testing.T, dir string) (destroyed []addrs.Object) {
	testutil.Tofu(t, dir, "get")
	testutil.Tofu(t, dir, "plan", "-out=plan")
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	if err := json.Unmarshal(testutil.Tofu(t, dir, "show", "-json", "plan"), &plan); err != nil {
		t.Fatal(err)
	}
	for _, c := range plan.Changes {
		if slices.Contains(c.Change.Actions, "delete") {
			destroyed = append(destroyed, addrs.MustParse(c.Address).Object)
		}
	}
	return destroyed
}

func findingsOf(t *testing.T, pair *roots.Pair) []*findings.Finding {
	report := run(t, pair)
	return report.Findings[report.Roots[0]]
}

func apply(t *testing.T, dir string, fix findings.Fix) {
	for _, edit := range slices.Backward(fix) {
		name := filepath.Join(dir, edit.File)
		content, _ := os.ReadFile(name)
		if err := os.WriteFile(name, slices.Replace(content, edit.Start, edit.End, []byte(edit.NewText)...), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
