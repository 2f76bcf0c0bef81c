package globalref_test

import (
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/synthetic"
)

func BenchmarkChain(b *testing.B) {
	for _, kind := range synthetic.Chains {
		for _, n := range []int{3_000, 30_000} {
			b.Run(fmt.Sprint(kind, "/", n), func(b *testing.B) {
				fsys := synthetic.Chain(kind, n)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := globalref.LoadFS(fsys, ".", globalref.Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkImpact(b *testing.B) {
	a, err := globalref.LoadFS(synthetic.Chain("modules", 3_000), ".", globalref.Options{})
	for err == nil && b.Loop() {
		_, err = a.Impact(addrs.MustParse("var.v"))
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkDirectory is for profiling the root module that REFGRAPH_BENCH_DIR names.
func BenchmarkDirectory(b *testing.B) {
	dir := os.Getenv("REFGRAPH_BENCH_DIR")
	if dir == "" {
		b.Skip("REFGRAPH_BENCH_DIR is not set")
	}
	b.ReportAllocs()
	for b.Loop() {
		a, err := globalref.Load(dir, globalref.Options{})
		if err == nil {
			err = export.JSON(io.Discard, a.Graph())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
