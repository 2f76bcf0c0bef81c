package repo

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// InParallel returns what work gives for each item, in the items' order.
func InParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // the work cannot fail
	return results
}
