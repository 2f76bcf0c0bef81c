package config

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
)

// ExactVersion returns the one version that a constraint names, or nil for an open one.
func ExactVersion(constraint string) *version.Version {
	exact, _ := version.NewVersion(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(constraint), "=")))
	return exact
}

// A tag that holds a whole version is taken to stay where it is; v1 may move.
var fixedRef = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+|^[0-9a-fA-F]{7,64}$`) })

// IsPinned reports whether a remote source and its constraint, as written, name
// one release: an exact version, a commit, a tag that holds a whole version, or
// a checksum. Otherwise what was deployed depends on when `init` ran.
func IsPinned(source, constraint string) bool {
	if constraint != "" {
		return ExactVersion(constraint) != nil
	}
	_, query, _ := strings.Cut(source, "?")
	query, _, _ = strings.Cut(query, "//")
	parameters, _ := url.ParseQuery(query) // what is malformed is then absent
	switch {
	case parameters.Has("checksum"), parameters.Has("digest"):
		return true
	case strings.HasPrefix(source, "tfr://"):
		return ExactVersion(parameters.Get("version")) != nil
	}
	return fixedRef().MatchString(parameters.Get("ref"))
}
