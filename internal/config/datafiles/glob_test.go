package datafiles_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
)

func TestGlobFollowsLinks(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	files := &datafiles.Reader{Root: "repo", Boundary: "repo", Source: config.Source{FS: fstest.MapFS{
		"secret/s": {}, "repo/extra/b": {},
		"repo/in/a": {}, "repo/in/more": link("../extra"), "repo/in/broken": link("nowhere"),
		"repo/out/a.txt": {}, "repo/out/away": link("../../secret"),
		"repo/round/a": {}, "repo/round/again": link("."),
	}}}
	for _, test := range []struct {
		pattern, want string
		isPartial     bool
	}{
		{"in/**", "in/a in/more/b", false},
		{"in/*/*", "in/more/b", false},
		{"in/*", "in/a", false},
		{"out/**", "out/a.txt", true},
		{"out/*.txt", "out/a.txt", false},
		{"round/**", "round/a round/again/a", true},
		{"round/*/*/a", "round/again/again/a", false},
	} {
		names, err := files.Glob(test.pattern)
		if got := strings.Join(names, " "); got != test.want || (err != nil) != test.isPartial {
			t.Errorf("%s: got %q and %v, want %q, partial: %t", test.pattern, got, err, test.want, test.isPartial)
		}
	}
}
