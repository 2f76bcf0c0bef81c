package modsource

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/refgraph/refgraph/internal/config"
)

// maxReply bounds a reply that is no archive.
const maxReply = 32 << 20

// A registryModule is the versions of a module that a call accepts.
type registryModule struct {
	host string // "" for the public registries
	path string // namespace/name/system
	// One version is wanted, or else any that meets the constraints.
	exact       *version.Version
	constraints version.Constraints
}

func newRegistryModule(p tfaddr.ModulePackage, hasHost bool, constraint string) (m registryModule, err error) {
	m.path = p.ForRegistryProtocol()
	if hasHost {
		m.host = string(p.Host)
	}
	constraint = strings.TrimSpace(constraint)
	m.exact = config.ExactVersion(constraint)
	if m.exact != nil || constraint == "" {
		return m, nil
	}
	m.constraints, err = version.NewConstraint(constraint)
	if err != nil {
		return m, errors.New(`the version is no constraint, such as "1.2.0" or "~> 1.2"`)
	}
	return m, nil
}

func (m registryModule) wanted() string {
	if m.exact != nil {
		return m.exact.String()
	}
	return cmp.Or(strings.ReplaceAll(m.constraints.String(), " ", ""), "any")
}

func (m registryModule) key() string {
	return strings.ToLower(cmp.Or(m.host, "registry")+"/"+m.path) + "@" + m.wanted()
}

func (m registryModule) accepts(v *version.Version) bool {
	if m.exact != nil {
		return v.Equal(m.exact) && (m.exact.Metadata() == "" || m.exact.Metadata() == v.Metadata())
	}
	return v.Prerelease() == "" && m.constraints.Check(v)
}

func (m registryModule) fetch(s *Store, hops int) (record, error) {
	hosts := s.registries
	if m.host != "" {
		hosts = []string{m.host}
	}
	var first error
	for _, host := range hosts {
		l, err := s.listings.Try([2]string{host, m.path}, func() (listing, error) { return s.list(host, m.path) })
		best := m.highest(l.versions)
		switch {
		case err != nil:
			first = cmp.Or(first, err)
		case best == nil:
			first = cmp.Or(first, fmt.Errorf("%s has no version of %s that matches %s", host, m.path, m.wanted()))
		case m.exact != nil:
			return s.downloadVersion(l, best, hops)
		default:
			r, err := s.find(registryModule{host: m.host, path: m.path, exact: best})
			r.Resolved, r.Pinned = "version "+best.String(), false
			return r, err
		}
	}
	return record{}, first
}

func (m registryModule) highest(versions []*version.Version) (best *version.Version) {
	for _, v := range versions {
		if m.accepts(v) && (best == nil || v.GreaterThan(best)) {
			best = v
		}
	}
	return best
}

// A listing is what a registry has of one module.
type listing struct {
	host     string
	url      *url.URL // the module's, under the service's base
	versions []*version.Version
}

func (s *Store) list(host, module string) (listing, error) {
	registry, err := s.services.Try(host, func() (service, error) { return s.findService(host) })
	if err != nil {
		return listing{}, err
	}
	l := listing{host: registry.host, url: registry.base.JoinPath(module)}
	var reply struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	err = s.get(l.url.JoinPath("versions"), access{tokenHost: l.host}, func(resp *http.Response) error { return decode(resp, &reply) })
	if failed, ok := errors.AsType[*statusError](err); ok && failed.status == http.StatusNotFound {
		return l, fmt.Errorf("%s has no module %s, or shows it only to those with a token", host, module)
	}
	if err != nil || len(reply.Modules) == 0 {
		return l, withTokenAdvice(err, l.host)
	}
	for _, listed := range reply.Modules[0].Versions { // any others are its dependencies
		if v, err := version.NewVersion(listed.Version); err == nil {
			l.versions = append(l.versions, v)
		}
	}
	return l, nil
}

// A service is where a host keeps its module registry.
type service struct {
	host string // whose token is used
	base *url.URL
}

// findService follows a host block of the CLI's configuration, and else asks the host.
func (s *Store) findService(host string) (service, error) {
	c, err := s.cliConfig()
	if err != nil {
		return service{}, err
	}
	written, hasBlock := c.modules[host]
	if !hasBlock {
		base, err := s.discover(host)
		return service{host, base}, err
	}
	base, err := discoveryURL(host).Parse(written)
	if err != nil || written == "" {
		return service{}, fmt.Errorf("the host block for %s in the CLI's configuration has no URL for modules.v1", host)
	}
	return service{hostOf(base), base}, nil
}

func discoveryURL(host string) *url.URL {
	return &url.URL{Scheme: "https", Host: host, Path: "/.well-known/terraform.json"}
}

// discover returns the base URL of a host's module registry.
func (s *Store) discover(host string) (base *url.URL, err error) {
	err = s.get(discoveryURL(host), access{tokenHost: host}, func(resp *http.Response) error {
		var services struct {
			Modules string `json:"modules.v1"`
		}
		if err := decode(resp, &services); err != nil {
			return err
		}
		base, err = resp.Request.URL.Parse(services.Modules)
		if err != nil || services.Modules == "" {
			return fmt.Errorf("%s is no module registry", host)
		}
		return nil
	})
	return base, withTokenAdvice(err, host)
}

func (s *Store) downloadVersion(l listing, v *version.Version, hops int) (record, error) {
	var from *url.URL
	var reply struct{ Location string }
	err := s.get(l.url.JoinPath(v.Original(), "download"), access{tokenHost: l.host}, func(resp *http.Response) error {
		from, reply.Location = resp.Request.URL, resp.Header.Get(locationHeader)
		if reply.Location != "" || resp.StatusCode == http.StatusNoContent {
			return nil
		}
		return decode(resp, &reply)
	})
	if err != nil {
		return record{}, withTokenAdvice(err, l.host)
	}
	r, err := s.follow(from, reply.Location, l.host, hops)
	r.Resolved, r.Pinned = "", true
	return r, err
}

func decode(resp *http.Response, into any) error {
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxReply)).Decode(into); err != nil {
		return fmt.Errorf("the reply of %s is not a registry's: %w", resp.Request.URL.Host, err)
	}
	return nil
}

func withTokenAdvice(err error, host string) error {
	failed, ok := errors.AsType[*statusError](err)
	if !ok || failed.status != http.StatusUnauthorized && failed.status != http.StatusForbidden {
		return err
	}
	return fmt.Errorf("%w; set TF_TOKEN_%s to a valid token, or run `tofu login %s`", err, strings.NewReplacer("-", "__", ".", "_").Replace(host), host)
}
