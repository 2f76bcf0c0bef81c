package modsource

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/registrytest"
)

const net = "acme/net/aws"

func TestVersionIsChosen(t *testing.T) {
	f := newFixture(t)
	for _, v := range []string{"1.9.0", "1.10.0", "v1.2.0", "2.0.0", "2.1.0-rc1"} {
		f.Publish(net, v, module(v))
	}
	s := f.online()
	f.gives(s, net, "", "2.0.0", "version 2.0.0")
	f.gives(s, net, "~> 1.2", "1.10.0", "version 1.10.0")
	f.gives(s, net, ">= 1, < 1.10, != 1.9.0", "v1.2.0", "version 1.2.0")
	f.gives(s, f.Host+"/"+net, "= 1.9", "1.9.0", "")
	f.gives(s, net, "2.1.0-rc1", "2.1.0-rc1", "")
	f.fails(s, net, ">= 2.1.0-rc0", "has no version of acme/net/aws that matches >=2.1.0-rc0")
	f.fails(s, net, "latest", "no constraint")
	f.fails(s, "acme/other/aws", "", "has no module acme/other/aws")
	f.fails(s, net+"//absent", "", `no directory "absent"`)
	f.holds(5)
}

func TestNextPublicRegistryIsAsked(t *testing.T) {
	f, second := newFixture(t), registrytest.New(t)
	second.Publish(net, "1.0.0", module("second"))
	s := f.online(second.Host)
	s.registries = append(s.registries, second.Host)
	f.gives(s, net, "1.0.0", "second", "")
}

func TestLaterRunsUseTheCache(t *testing.T) {
	f := newFixture(t)
	f.Publish(net, "1.0.0", module("first"))
	if _, err := f.offline().Open(net, "~> 1.0"); !errors.Is(err, config.ErrNotFetched) || len(f.Requests()) > 0 {
		t.Fatalf("before any fetch: %v, and the requests %v", err, f.Requests())
	}
	if _, err := os.Stat(string(userCache())); err == nil {
		t.Error("a run without fetching made the cache")
	}
	f.gives(f.online(), net, "~> 1.0", "first", "version 1.0.0")

	f.Publish(net, "1.1.0", module("second"))
	before := len(f.Requests())
	f.gives(f.offline(), net, "~>1.0", "first", "version 1.0.0")
	f.gives(f.offline(), net, "1.0.0", "first", "")
	f.gives(f.online(), net, "1.0.0", "first", "")
	if more := f.Requests()[before:]; len(more) > 0 {
		t.Errorf("what is cached was asked for: %v", more)
	}
	f.gives(f.online(), net, "~> 1.0", "second", "version 1.1.0")

	f.Close()
	if p, err := f.online().Open(net, "~> 1.0"); err != nil || !strings.HasPrefix(p.Resolved, "version 1.1.0, an earlier run's copy (") {
		t.Errorf("with the registry down: %q, %v", p.Resolved, err)
	}
}

func TestDamagedCacheIsMended(t *testing.T) {
	f := newFixture(t)
	f.Publish(net, "1.0.0", module("a"))
	f.gives(f.online(), net, "1.0.0", "a", "")
	must(t, os.RemoveAll(filepath.Join(string(userCache()), "packages")))
	f.fails(f.offline(), net, "1.0.0", "not fetched")
	left := filepath.Dir(f.write("cache/refgraph/modules/partial/killed/archive", ""))
	must(t, os.Chtimes(left, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	f.gives(f.online(), net, "1.0.0", "a", "")
	f.holds(1)
}

func TestLocationsSubdirectoryComesFirst(t *testing.T) {
	f := newFixture(t)
	f.Serve("/all.tgz", registrytest.TarGzip(t, testutil.FS("-- net-1/aws/main.tf --\ntop\n-- net-1/aws/a/main.tf --\ninner")))
	f.PublishAt(net, "1.0.0", registrytest.Location("/all.tgz//*/aws"))
	f.gives(f.online(), net, "1.0.0", "top", "")
	f.gives(f.offline(), net+"//a", "1.0.0", "inner", "")
}

func TestEveryHopIsChecked(t *testing.T) {
	f, other := newFixture(t), registrytest.New(t)
	archive := other.Serve("/a.tgz", registrytest.TarGzip(t, module("other")))
	f.Mux.Handle("/moved.tgz", http.RedirectHandler(archive, http.StatusFound))
	f.Serve("/page", []byte(`<meta name="terraform-get" content="`+archive+`">`))
	for i, download := range []http.Handler{
		registrytest.Location(archive),
		registrytest.Location("/moved.tgz"),
		registrytest.Location("/page"),
		registrytest.Location("git::" + other.URL + "/a.git"),
		http.RedirectHandler(archive, http.StatusFound),
	} {
		version := fmt.Sprintf("1.0.%d", i)
		f.PublishAt(net, version, download.ServeHTTP)
		f.fails(f.online(), net, version, other.Host+" is not an allowed host")
	}
	for _, source := range []string{other.Host + "/" + net, archive, "git::" + other.URL + "/a.git"} {
		f.fails(f.online(), source, "", other.Host+" is not an allowed host")
	}
	f.PublishAt(net, "2.0.0", registrytest.Location("git::file://"+f.home))
	f.fails(f.online(), net, "2.0.0", "the download location that "+f.Host+" gave")
	f.holds(0)
	if len(other.Requests()) > 0 {
		t.Errorf("the other host was asked: %v", other.Requests())
	}
	for _, version := range []string{"1.0.0", "1.0.1", "1.0.2"} {
		f.gives(f.online(other.Host), net, version, "other", "")
	}
}

func TestLocationsInACircleEnd(t *testing.T) {
	f := newFixture(t)
	f.Mux.HandleFunc("/loop", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(locationHeader, "/loop") })
	f.fails(f.online(), f.URL+"/loop", "", "more than 10 download locations")
}

func TestUnavailableHostIsAskedOnceMore(t *testing.T) {
	f := newFixture(t)
	archive := f.Serve("/a.tgz", registrytest.TarGzip(t, module("a")))
	publish := func(version string, status int, failures int32) *atomic.Int32 {
		var asked atomic.Int32
		f.PublishAt(net, version, func(w http.ResponseWriter, r *http.Request) {
			if asked.Add(1) <= failures {
				w.WriteHeader(status)
				return
			}
			registrytest.Location(archive)(w, r)
		})
		return &asked
	}
	once := publish("1.0.0", http.StatusServiceUnavailable, 1)
	twice := publish("2.0.0", http.StatusServiceUnavailable, 2)
	gone := publish("3.0.0", http.StatusNotFound, 1)
	f.gives(f.online(), net, "1.0.0", "a", "")
	f.fails(f.online(), net, "2.0.0", "answered 503")
	f.fails(f.online(), net, "3.0.0", "answered 404")
	if once.Load() != 2 || twice.Load() != 2 || gone.Load() != 1 {
		t.Errorf("got %d, %d and %d requests, want 2, 2 and 1", once.Load(), twice.Load(), gone.Load())
	}
}

func TestChecksumNeedsNoKind(t *testing.T) {
	f := newFixture(t)
	archive := registrytest.TarGzip(t, module("a"))
	source := f.Serve("/a.tgz", archive) + "?checksum="
	for kind, hash := range checksumKinds {
		sum := hash.New()
		sum.Write(archive)
		f.gives(f.online(), fmt.Sprintf("%s%X", source, sum.Sum(nil)), "", "a", "")
		f.fails(f.online(), source+strings.Repeat("00", hash.Size()), "", "the archive's checksum is "+kind+":")
	}
	f.fails(f.online(), source+"abc", "", "the checksum is not one of")
}

func TestRunsShareTheCache(t *testing.T) {
	const runs = 4
	f := newFixture(t)
	// All download at once, and so race to add the package.
	var arrived, running sync.WaitGroup
	arrived.Add(runs)
	archive := registrytest.TarGzip(t, module("a"))
	f.Mux.HandleFunc("/a.tgz", func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait()
		_, _ = w.Write(archive)
	})
	for range runs {
		s := f.online()
		running.Go(func() { f.gives(s, f.URL+"/a.tgz", "", "a", "") })
		running.Go(func() { f.gives(s, f.URL+"/a.tgz//.", "", "a", "") })
	}
	running.Wait()
	f.holds(1)
}

func TestInterruptedFetchLeavesNothing(t *testing.T) {
	f := newFixture(t)
	s := f.online()
	ctx, interrupt := context.WithCancel(t.Context())
	s.ctx = ctx
	f.Mux.HandleFunc("/a.tgz", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("start"))
		w.(http.Flusher).Flush()
		if got := s.Status(); got != "Fetching modules, 0 of 1" {
			t.Errorf("the status is %q", got)
		}
		interrupt()
		<-r.Context().Done()
	})
	f.fails(s, f.URL+"/a.tgz", "", "canceled")
	f.holds(0)
}
