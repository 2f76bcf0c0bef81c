package modsource

import (
	"io/fs"
	"net/url"
	"strings"
	"testing"
)

var addresses = []struct{ source, constraint, key, subdir string }{
	{"acme/net/aws", "", "registry/acme/net/aws@any", "."},
	{"Acme/net/aws//modules/a/", "= 1.2", "registry/acme/net/aws@1.2.0", "modules/a"},
	{"acme/net/aws", ">= 1.2, < 2", "registry/acme/net/aws@>=1.2,<2", "."},
	{"Example.com:8443/acme/net/aws", "v1.0.0-rc1", "example.com:8443/acme/net/aws@1.0.0-rc1", "."},
	{"gitlab.com/acme/net/aws", "1.0.0", "gitlab.com/acme/net/aws@1.0.0", "."},
	{"tfr:///acme/net/aws//a?version=1.0.0", "", "registry/acme/net/aws@1.0.0", "a"},
	{"tfr://example.com/acme/net/aws?version=1.0.0", "", "example.com/acme/net/aws@1.0.0", "."},
	{"github.com/acme/net", "", "https://github.com/acme/net@", "."},
	{"github.com/acme/net/modules/a", "", "https://github.com/acme/net@", "modules/a"},
	{"git::github.com/acme/net.git//a?depth=1&ref=team%2Fx", "", "https://github.com/acme/net@team/x", "a"},
	{"bitbucket.org/acme/net?ref=v1", "", "https://bitbucket.org/acme/net@v1", "."},
	{"git@github.com:acme/net.git//a?ref=v1", "", "ssh://github.com/acme/net@v1", "a"},
	{"git::ssh://git@example.com:7999/acme/net.git", "", "ssh://example.com:7999/acme/net@", "."},
	{"git::https://oauth2:s3cret@example.com:443/My%20Team/_git/net", "", "https://example.com/My Team/_git/net@", "."},
	{"https://u:s3cret@example.com/net.tar.gz//*", "", "https://example.com/net.tar.gz#tar.gz", "*"},
	{"https://example.com/get?z=1&archive=zip&a=%7e", "", "https://example.com/get?z=1&a=%7e#zip", "."},
}

var refusedSources = map[string]string{
	"":                            "no registry address",
	"/srv/modules/net":            "no registry address",
	"file:///srv/net":             "no registry address",
	"git::/srv/net":               "no registry address",
	"git::file:///srv/net":        "no registry address",
	"git::ext::true":              "no registry address",
	"git::--version":              "no registry address",
	"git::file://github.com/a/b":  "must begin with https://",
	"git::other://github.com/a/b": "must begin with https://",
	"ext::true":                   "ext:: sources are not fetched",
	"s3::https://example.com/a":   "s3:: sources are not fetched",

	"git::ssh://-v/a/b":                            "malformed",
	"git::ssh://-v@github.com/a/b":                 "malformed",
	"git::ssh://a%2F@github.com/a/b":               "malformed",
	"git@github.com:-v":                            "malformed",
	"git::ssh://github.com/a@[b.test]/c":           "malformed",
	"git::https://github.com/a/../../b":            "malformed",
	"git::https://github.com/a/%2e%2e/b":           "malformed",
	"git::https://github.com/a%0Ab":                "malformed",
	"github.com/a/b?ref=v1;depth=1":                "malformed",
	"github.com/a/b?ref=--version":                 "the ref is not",
	"github.com/a/b?ref=main:refs/x":               "the ref is not",
	"github.com/a/b?ref=refs/*":                    "the ref is not",
	"github.com/a/b//../c":                         "leads out",
	"acme/net/aws//..":                             "leads out",
	"https://example.com/a.tar.xz":                 "only zip",
	"https://example.com/a.zip?checksum=file:sums": "not one of md5,",
}

func TestParseSource(t *testing.T) {
	for _, c := range addresses {
		a, err := parseSource(c.source, c.constraint)
		if err != nil {
			t.Errorf("%s: %v", c.source, err)
		} else if a.key() != c.key || a.subdir != c.subdir {
			t.Errorf("%s: got %s and %s, want %s and %s", c.source, a.key(), a.subdir, c.key, c.subdir)
		}
	}
	for source, want := range refusedSources {
		if _, err := parseSource(source, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one with %q", source, err, want)
		}
	}
}

func TestAllowedHosts(t *testing.T) {
	s := NewStore(t.Context(), Options{Hosts: []string{"Git.Example.com", "ssh.example.com:7999", "tls.example.com:443"}})
	for address, want := range map[string]bool{
		"https://registry.opentofu.org/": true, "https://registry.terraform.io/": true, "ssh://git@GitHub.com:22/": true,
		"https://gitlab.com:443/": true, "https://bitbucket.org/": true,
		"https://git.example.com/": true, "ssh://ssh.example.com:7999/": true, "https://tls.example.com/": true,
		"https://github.com:8443/": false, "https://github.com.example.com/": false, "https://github.com@example.com/": false,
		"https://pages.gitlab.com/": false, "ssh://ssh.example.com/": false, "https://localhost/": false,
	} {
		u, err := url.Parse(address)
		must(t, err)
		if err := s.checkAllowed(u); (err == nil) != want {
			t.Errorf("%s: got %v, want allowed: %v", address, err, want)
		}
	}
}

// FuzzParseSource checks that what git would be given names the host that was checked, and no option.
func FuzzParseSource(f *testing.F) {
	for _, c := range addresses {
		f.Add(c.source, c.constraint)
	}
	for source := range refusedSources {
		f.Add(source, "")
	}
	f.Fuzz(func(t *testing.T, source, constraint string) {
		a, err := parseSource(source, constraint)
		if err != nil {
			return
		}
		if name := entryName(a.key(), ""); !fs.ValidPath(a.subdir) || !fs.ValidPath(name) || strings.Contains(name, "/") {
			t.Fatalf("the subdirectory is %q and the entry %q", a.subdir, name)
		}
		r, ok := a.origin.(repository)
		if !ok {
			return
		}
		again, err := url.Parse(r.url.String())
		if err != nil || again.Host != r.url.Host || defaultPorts[again.Scheme] == "" || strings.ContainsAny(again.Path, "@[:\\\n") {
			t.Fatalf("git would get %q: %v", r.url.String(), err)
		}
		for _, argument := range []string{r.ref, r.scp, r.url.Host} {
			if strings.HasPrefix(argument, "-") || strings.Contains(argument, "\n") {
				t.Fatalf("git would get %q", argument)
			}
		}
	})
}
