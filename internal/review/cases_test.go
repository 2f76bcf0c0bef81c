package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// A variant is one change to the base of an archive in testdata/changes, and
// the answer that it must give.
type variant struct{ name, base, head, want string }

var updating sync.Mutex

// update writes another answer into the variant's archive.
func (v variant) update(t *testing.T, answer string) {
	updating.Lock()
	defer updating.Unlock()
	archive, name, _ := strings.Cut(v.name, "/")
	file, header := testutil.Path("testdata/changes/"+archive+".txtar"), "-- = "+name+" --\n"
	data, err := os.ReadFile(file)
	if err == nil {
		err = os.WriteFile(file, []byte(strings.Replace(string(data), header+v.want, header+answer, 1)), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// variants reads the archives that match a pattern. The files before the first
// named "= NAME" are the base. That file holds the answer for the files after
// it, which are put on top of the base; and so on.
func variants(t *testing.T, pattern string) (all []variant) {
	archives, _ := filepath.Glob(testutil.Path("testdata/changes/" + pattern + ".txtar"))
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	for _, archive := range archives {
		data, err := os.ReadFile(archive)
		if err != nil {
			t.Fatal(err)
		}
		base, first := "", len(all)
		for _, f := range txtar.Parse(data).Files {
			text := fmt.Sprintf("-- %s --\n%s", f.Name, f.Data)
			if name, ok := strings.CutPrefix(f.Name, "= "); ok {
				all = append(all, variant{strings.TrimSuffix(filepath.Base(archive), ".txtar") + "/" + name, base, "", string(f.Data)})
			} else if len(all) == first {
				base += text
			} else {
				all[len(all)-1].head += text
			}
		}
	}
	return all
}

func open(t testing.TB, dir, base, head string) *roots.Pair {
	t.Helper()
	pair, err := roots.Open(t.Context(), roots.Request{Dir: dir, Base: base, Head: head, Kinds: findings.Kinds()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pair.Close)
	return pair
}

func run(t *testing.T, pair *roots.Pair) *review.Report {
	t.Helper()
	report, err := review.Run(t.Context(), pair, change.Options{Providers: providers.Embedded(), RouteLength: 64}, review.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// outline writes a report: each root with its reasons; each change with the
// ends that it reaches, directly (->) and possibly (~>); and each finding, with its moved blocks.
func outline(r *review.Report) string {
	var b strings.Builder
	for _, root := range r.Roots {
		fmt.Fprintf(&b, "%s (%s)\n", root.Dir, strings.Join(root.Reasons, ", "))
		for _, c := range root.Edits {
			fmt.Fprintf(&b, "  %s %s", c.Action, c.Ref)
			for i, results := range [][]*change.Result{c.Direct, c.Possible} {
				for j, result := range results {
					if j == 0 {
						b.WriteString([]string{" ->", " ~>"}[i])
					}
					fmt.Fprintf(&b, " %s", result.Ref)
				}
			}
			b.WriteByte('\n')
		}
		for _, p := range root.Plans {
			if len(root.Plans) > 1 {
				fmt.Fprintf(&b, "  in %s:%s\n", p.Environment, outlinePlan(p))
			}
		}
		for _, u := range root.Unresolved {
			fmt.Fprintf(&b, "  unresolved %s %v\n", u.Call, u.Inputs)
		}
		for _, f := range r.Findings[root] {
			fmt.Fprintf(&b, "  ! %s %s: %s", f.Kind, f.Object, f.Summary)
			if len(root.Plans) > 1 || !slices.Equal(root.Reached, []string{"default"}) {
				fmt.Fprintf(&b, " %v", f.Environments)
			}
			if len(f.Fix) > 0 && f.Kind != findings.Removed && f.Kind != findings.Protected {
				fmt.Fprintf(&b, "\n    in %s: %s", f.Fix.Dir(), strings.Join(strings.Fields(f.Fix.Text()), " "))
			}
			b.WriteByte('\n')
		}
	}
	for _, file := range r.Unaccounted {
		fmt.Fprintf(&b, "unaccounted %s\n", file)
	}
	if r.Fails() {
		b.WriteString("fails\n")
	}
	return b.String()
}

func outlinePlan(p *change.Plan) (text string) {
	if len(p.Unread) > 0 {
		return " not analysed, for " + p.Unread[0].Range.String()
	}
	for _, c := range p.Changes {
		text += fmt.Sprintf(" %s %s", c.Action, c.Address)
		for _, cause := range c.Causes {
			text += " (" + cause.String() + ")"
		}
	}
	return text
}

func reasons(r *change.Report) (all []string) {
	for _, root := range r.Roots {
		all = append(all, fmt.Sprint(root.Dir, root.Reasons))
	}
	return all
}

// TestVariants checks each answer, and that the working tree, the commit and
// the mere list of roots agree.
func TestVariants(t *testing.T) {
	for _, v := range variants(t, "*") {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, v.base)
			r.Write(v.head)
			uncommitted := outline(run(t, open(t, r.Dir, "HEAD", "")))
			r.Commit()
			pair := open(t, r.Dir, "HEAD^", "HEAD")
			report := run(t, pair)
			if got := outline(report); got != v.want && *testutil.Update {
				v.update(t, got)
			} else if got != v.want {
				t.Errorf("got\n%swant\n%s", got, v.want)
			} else if uncommitted != got {
				t.Errorf("the working tree gives\n%sand its commit\n%s", uncommitted, got)
			}
			for _, root := range report.Roots {
				for _, p := range root.Plans {
					if i := slices.IndexFunc(p.Actions(), func(a *change.Planned) bool { return len(a.Causes) == 0 }); i >= 0 {
						t.Errorf("%s has no cause", p.Actions()[i].Address)
					}
				}
			}
			affected, err := change.Affected(t.Context(), pair, change.Options{Providers: providers.Embedded()})
			if err != nil {
				t.Fatal(err)
			}
			if listed := reasons(affected); !slices.Equal(listed, reasons(report.Report)) {
				t.Errorf("Affected lists %v, and Compare %v", listed, reasons(report.Report))
			}
		})
	}
}

func TestSubmodule(t *testing.T) {
	const resource = "-- main.tf --\nresource \"t\" \"r\" { a = %d }\n"
	library := gittest.New(t, fmt.Sprintf(resource, 1), fmt.Sprintf(resource, 2))
	r := gittest.New(t, "-- app/main.tf --\nmodule \"m\" { source = \"../lib\" }\n")
	r.Git("submodule", "add", library.Dir, "lib")
	r.Commit()
	r.Git("-C", "lib", "checkout", "HEAD^")
	const seen = "app (module: lib)\n  changed module.m.t.r.a -> module.m.t.r.a\n  ! replaced module.m.t.r: t.r may be updated or replaced\n"
	expect := func(base, head, want string) {
		t.Helper()
		if got := outline(run(t, open(t, r.Dir, base, head))); got != want {
			t.Errorf("%s..%s: got\n%swant\n%s", base, head, got, want)
		}
	}
	expect("HEAD", "", seen)
	r.Commit()
	expect("HEAD^", "HEAD", seen)
	r.Git("submodule", "deinit", "--force", "lib")
	expect("HEAD^", "HEAD", "app (own file: app/main.tf)\n  changed module.m ~> module.m\n  unresolved module.m []\n")
}
