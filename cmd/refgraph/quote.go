package main

import (
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/output/query"
)

// newQuoter returns a quoter of the files of source, named from dir.
func newQuoter(source config.Source, dir string) *query.Quoter {
	return query.NewQuoter(source, dir, providerLibrary().For(nil).Resource)
}

// quoterFor returns a quoter of the files on disk.
func quoterFor(dir string) *query.Quoter {
	source, inSource, err := config.Disk(dir)
	if err != nil {
		return nil
	}
	return newQuoter(source, inSource)
}
