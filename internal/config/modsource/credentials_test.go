package modsource

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil/registrytest"
)

func TestTokenGoesToItsHostOnly(t *testing.T) {
	f, other := newFixture(t), registrytest.New(t)
	f.write(".terraform.d/credentials.tfrc.json", fmt.Sprintf(`{"credentials": {%q: {"token": "s3cret"}, %q: {"token": "unasked"}}}`, f.Host, other.Host))
	f.Mux.Handle("/moved.tgz", http.RedirectHandler(other.Serve("/a.tgz", registrytest.TarGzip(t, module("a"))), http.StatusFound))
	f.PublishAt(net, "1.0.0", registrytest.Location("/moved.tgz"))
	f.gives(f.online(other.Host), net, "1.0.0", "a", "")
	for _, r := range f.Requests() {
		if r.Authorization != "Bearer s3cret" {
			t.Errorf("the registry got %v", r)
		}
	}
	// A source cannot choose the request that a token goes with.
	f.gives(f.online(other.Host), f.URL+"/moved.tgz", "", "a", "")
	for _, r := range append(other.Requests(), f.Requests()[len(f.Requests())-1]) {
		if r.Authorization != "" {
			t.Errorf("a token went with %v", r)
		}
	}
	f.PublishAt(net, "2.0.0", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	f.fails(f.online(), net, "2.0.0", "answered 401 Unauthorized; set TF_TOKEN_127_0_0_1")
}

// everyBlock is valid HCL 1, and with its quoted names no HCL 2.
const everyBlock = `
plugin_cache_dir   = "$HOME/x"
disable_checkpoint = true
provider_installation {
  dev_overrides {
    "acme/cloud" = "/home/dev/cloud"
  }
  direct { exclude = ["acme/*"] }
}
credentials_helper "vault" { args = [] }
credentials "other.example.com" { token = "another's" }
`

func TestTokenIsFoundAsTheCLIFindsIt(t *testing.T) {
	const host = "my-team.example.com"
	f := newFixture(t)
	finds := func(want string) {
		t.Helper()
		if got, err := f.online().token(host); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	block := func(token string) string { return fmt.Sprintf("credentials %q {\n token = %q\n}", host, token) }
	t.Setenv("TF_TOKEN_example_com", "another's")
	finds("")
	f.write(".terraformrc", strings.ReplaceAll(everyBlock+block("rc"), "\n", "\r\n"))
	finds("rc")
	f.write(".tofurc", block("tofu's"))
	finds("tofu's")
	f.write(".terraform.d/credentials.tfrc.json", "\ufeff"+`{"credentials": {"My-Team.example.com": {"token": "login"}, "b.example.com": {"token": "b"}}}`)
	finds("login")
	f.write(".terraform.d/team.tfrc", block("later"))
	f.write(".terraform.d/team.tfrc.bak", block("backup"))
	finds("later")
	t.Setenv("TF_CLI_CONFIG_FILE", f.write("chosen", ""))
	finds("")
	f.write("chosen", block("chosen"))
	finds("chosen")
	f.write("chosen", `credentials "my-team.example.com" { token = s3cret }`)
	if _, err := f.online().token(host); err == nil || !strings.Contains(err.Error(), "chosen:1") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a broken file gave %v", err)
	}
	t.Setenv("TF_TOKEN_my__team_example_com", "variable")
	finds("variable")
}

func TestHostBlockTakesThePlaceOfDiscovery(t *testing.T) {
	for name, text := range map[string]string{
		".terraformrc": everyBlock + `
host %[1]q {
  services = { "modules.v1" = "https://%[2]s/v1/modules/", "login.v1" = { client = "cli" } }
}
credentials %[1]q { token = "s3cret" }
credentials %[2]q { token = "own" }`,
		".terraform.d/mirror.tfrc.json": `{
"host": {%[1]q: {"services": {"modules.v1": "https://%[2]s/v1/modules/"}}},
"credentials": {%[1]q: {"token": "s3cret"}, %[2]q: {"token": "own"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			f, mirror := newFixture(t), registrytest.New(t)
			mirror.Publish(net, "1.0.0", module("mirrored"))
			f.write(name, fmt.Sprintf(text, f.Host, mirror.Host))
			f.fails(f.online(), net, "1.0.0", mirror.Host+" is not an allowed host")
			f.gives(f.online(mirror.Host), net, "1.0.0", "mirrored", "")
			if len(f.Requests()) > 0 {
				t.Errorf("the host was asked: %v", f.Requests())
			}
			for _, r := range mirror.Requests() {
				if r.Authorization != "Bearer own" || strings.Contains(r.Path, "well-known") {
					t.Errorf("the mirror got %v", r)
				}
			}
		})
	}
}

func TestHostBlockWithoutModules(t *testing.T) {
	f := newFixture(t)
	f.write(".tofurc", fmt.Sprintf(`host %q { services = { "providers.v1" = "/p/" } }`, f.Host))
	f.fails(f.online(), net, "", "has no URL for modules.v1")
}

func TestNetrcLoginGoesToItsHostOnly(t *testing.T) {
	f, other := newFixture(t), registrytest.New(t)
	basic := func(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }
	f.write(".netrc", "# logins\r\nmachine "+f.Host+"\r\n  login robot\r\n  password s3cret\r\ndefault login any password any\r\n")
	f.Mux.Handle("/moved.tgz", http.RedirectHandler(other.Serve("/a.tgz", registrytest.TarGzip(t, module("a"))), http.StatusFound))
	f.PublishAt(net, "1.0.0", registrytest.Location("/moved.tgz"))

	f.gives(f.online(other.Host), net, "1.0.0", "a", "")
	f.gives(f.online(other.Host), "https://me:written@"+f.Host+"/moved.tgz", "", "a", "")
	t.Setenv("NETRC", f.write("chosen", "machine "+f.Host+" login other password chosen"))
	f.gives(f.online(other.Host), f.URL+"/moved.tgz", "", "a", "")
	var got []string
	for _, r := range slices.Concat(f.Requests(), other.Requests()) {
		got = append(got, r.Authorization)
	}
	// The registry's three requests, the three for the archive, and their redirects.
	if want := []string{"", "", "", basic("robot:s3cret"), basic("me:written"), basic("other:chosen"), "", "", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	f.write("chosen", "machine a\ns3cret")
	f.fails(f.online(), f.URL+"/moved.tgz?again", "", "chosen:2: this is not a valid netrc file")
}
