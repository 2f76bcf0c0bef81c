package modsource

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// publicRegistries are asked in turn for a module whose source names no host.
var publicRegistries = []string{"registry.opentofu.org", "registry.terraform.io"}

// publicForges includes the hosts to which GitHub redirects downloads.
var publicForges = []string{
	"github.com", "api.github.com", "codeload.github.com",
	"objects.githubusercontent.com", "raw.githubusercontent.com", "release-assets.githubusercontent.com",
	"gitlab.com", "bitbucket.org",
}

// maxHops bounds redirects, and download locations.
const maxHops = 10

var (
	defaultPorts = map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418"}
	hostAndPort  = regexp.MustCompile(`^([a-z0-9_][a-z0-9._-]*|\[[0-9a-f:.]+\])(:[0-9]+)?$`)
)

// CheckHost reports whether a name can be one of [Options.Hosts].
func CheckHost(name string) error {
	if !hostAndPort.MatchString(strings.ToLower(name)) {
		return errors.New("give a host name, as in git.example.com or git.example.com:8443")
	}
	return nil
}

// hostOf returns a URL's host, with its port unless that is the usual one.
func hostOf(u *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(u.Host), ":"+defaultPorts[u.Scheme])
}

func (s *Store) checkAllowed(u *url.URL) error {
	host := hostOf(u)
	allowed := slices.ContainsFunc(s.hosts, func(name string) bool {
		return strings.EqualFold(name, host) || strings.EqualFold(name, host+":"+defaultPorts[u.Scheme])
	})
	if !allowed {
		return fmt.Errorf("%s is not an allowed host; if you trust it, add it with --fetch-host", host)
	}
	return nil
}
