package change_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// manyEnvironments returns a root of 200 instances, with a var file for each of n environments.
func manyEnvironments(n int, code, value string) string {
	var b strings.Builder
	b.WriteString("-- main.tf --\nvariable \"sizes\" { type = map(number) }\n")
	for i := range 20 {
		fmt.Fprintf(&b, "resource \"terraform_data\" \"r%d\" {\n  for_each = var.sizes\n  input = { size = each.value, name = \"%s-${each.key}\" }\n}\n", i, code)
	}
	for i := range n {
		fmt.Fprintf(&b, "-- envs/e%03d.tfvars --\nsizes = { a = %s, b = 1, c = 1, d = 1, e = 1, f = 1, g = 1, h = 1, i = 1, j = 1 }\n", i, value)
		value = "1"
	}
	return b.String()
}

// BenchmarkEnvironments reports the time for 100 environments as a multiple of
// that for one, where one var file is edited and where the code is.
func BenchmarkEnvironments(b *testing.B) {
	for name, edit := range map[string][2]string{"values": {"old", "2"}, "code": {"new", "1"}} {
		b.Run(name, func(b *testing.B) {
			var dirs []string
			for _, n := range []int{1, 100} {
				dirs = append(dirs, gittest.New(b, manyEnvironments(n, "old", "1"), manyEnvironments(n, edit[0], edit[1])).Dir)
			}
			var spent [2]time.Duration
			for b.Loop() {
				for i, dir := range dirs {
					start := time.Now()
					if report := compare(b, lastCommit(b, dir)); report.Roots[0].Plans[0].Empty() {
						b.Fatal("nothing is planned")
					}
					spent[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "times-one-environment")
		})
	}
}
