package glob_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
	"github.com/refgraph/refgraph/internal/text/glob"
)

const config = `
-- main.tf --
resource "iam_policy" "p" { count = 2 }
resource "bucket" "b" { policy = "" }
module "m" {
  source   = "./m"
  for_each = toset(["a", "b*"])
}
-- m/main.tf --
resource "iam_role" "r" {}
`

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{`a.b[*].c`: false, `a.b["*?"]`: false, `a.b["\"*"]`: false, `a.*[0]`: true, `a.b?`: true} {
		if glob.Is(text) != want {
			t.Errorf("Is(%s) = %t", text, !want)
		}
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		pattern string
		expand  bool
		want    string
	}{
		{"iam_*", false, "iam_policy.p module.m.iam_role.r"},
		{"*policy*", false, "iam_policy.p"},
		{"b*.b.policy", false, "bucket.b"},
		{"module.?", false, "module.m.iam_role.r"},
		{"iam_*.p[1]", false, "iam_policy.p"},
		{"iam_*.p[1]", true, "iam_policy.p[1]"},
		{"iam_*.p[*]", true, "iam_policy.p[0] iam_policy.p[1]"},
		{"iam_*.p", true, "iam_policy.p[0] iam_policy.p[1]"},
		{`module.m["b*"].*`, true, `module.m["b*"].iam_role.r`},
		{"module.m.iam_*", true, `module.m["a"].iam_role.r module.m["b*"].iam_role.r`},
		{"role*", false, ""},
		{"(*[", false, ""},
	} {
		var found []string
		for _, n := range glob.Find(picturetest.Graph(t, config, c.expand), c.pattern) {
			if n.Object.Addr.Kind == addrs.Resource {
				found = append(found, n.Object.Addr.String())
			}
		}
		if got := strings.Join(slices.Compact(found), " "); got != c.want {
			t.Errorf("%s, expand %t: got %q, want %q", c.pattern, c.expand, got, c.want)
		}
	}
}
