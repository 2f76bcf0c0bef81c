package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
)

// An installed module is an entry of modules.json.
type installed struct{ Key, Source, Version, Dir string }

// readManifest returns the installed modules by key. A missing file holds none.
func (l *Loader) readManifest(root, dataDir string) (map[string]installed, []Diagnostic) {
	dir, err := l.Join(root, dataDir)
	if err != nil {
		return nil, nil
	}
	name := path.Join(dir, "modules", "modules.json")
	data, err := l.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var manifest struct{ Modules []installed }
	if d, ok := notText(data, name); ok {
		err = errors.New(d.Detail)
	} else if err == nil {
		err = json.Unmarshal(Text(data), &manifest)
	}
	if err != nil {
		return nil, []Diagnostic{Warningf("unreadable", StartOf(name), "Cannot read modules.json: %v", err).
			Because("Delete it, and run `tofu get` or `terraform get`.").Unread()}
	}
	byKey := map[string]installed{}
	for _, m := range manifest.Modules {
		byKey[m.Key] = m
	}
	return byKey, nil
}

// matches reports whether the installed module is the one that a call asks for.
func (m installed) matches(source, constraint string) bool {
	if plainSource(m.Source) != plainSource(source) {
		return false
	}
	want, errWant := version.NewConstraint(constraint)
	have, errHave := version.NewVersion(m.Version)
	return errWant != nil || errHave != nil || want.Check(have)
}

var sourceDecoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w+::)?(\w+://)?(git@)?|\.git\b`)
})

// plainSource drops what the installer adds to a source as it normalises it.
func plainSource(source string) string {
	source, query, _ := strings.Cut(sourceDecoration().ReplaceAllString(strings.ToLower(source), ""), "?")
	query, subdir, _ := strings.Cut(query, "//")
	source += "/" + subdir
	parameters, _ := url.ParseQuery(query)
	words := strings.FieldsFunc(WithoutRegistry(source), func(r rune) bool { return r == '/' || r == ':' })
	return path.Join(words...) + "?" + parameters.Encode()
}
