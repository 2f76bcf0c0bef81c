package study

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Dummy settings. No sample uses them, so a planned value that holds one came
// from the provider's configuration, and is no default.
const (
	dummyProject = "dummy-project"
	dummyRegion  = "eu-north-1"
	dummyID      = "00000000-0000-0000-0000-00000000d00d"
)

const azureSettings = `{"features": {}, "subscription_id": "` + dummyID + `", "tenant_id": "` + dummyID + `", "use_cli": false,
	"use_msi": true, "msi_endpoint": "STUB/token", "resource_provider_registrations": "none", "skip_provider_registration": true}`

// configurations holds, as JSON, what lets each provider start with no cloud.
// STUB stands for the stub's URL and PORT for its port. A version takes the
// arguments that it has.
var configurations = map[string]string{
	"aws": `{"region": "` + dummyRegion + `", "access_key": "dummy", "secret_key": "dummy", "max_retries": 1, "endpoints": {"dynamodb": "STUB"},
		"skip_credentials_validation": true, "skip_metadata_api_check": "true", "skip_requesting_account_id": true}`,
	"google":     `{"project": "` + dummyProject + `", "region": "` + dummyRegion + `", "zone": "` + dummyRegion + `-a", "access_token": "dummy"}`,
	"azurerm":    azureSettings,
	"azuread":    azureSettings,
	"github":     `{"owner": "` + dummyProject + `", "base_url": "STUB/"}`,
	"grafana":    `{"auth": "dummy", "retries": 0, "cloud_access_policy_token": "dummy", "sm_access_token": "dummy", "oncall_access_token": "dummy"}`,
	"helm":       `{"kubernetes": {"host": "STUB"}}`,
	"keycloak":   `{"client_id": "dummy", "client_secret": "dummy", "initial_login": false}`,
	"postgresql": `{"host": "127.0.0.1", "port": PORT, "sslmode": "disable"}`,
	"vault":      `{"token": "dummy", "skip_child_token": true, "skip_get_vault_version": true, "max_retries": 0}`,
}

// Any provider's arguments of these names say where its API is, and who calls it.
var (
	addressArguments = []string{"address", "api_url", "base_url", "endpoint", "host", "server_url", "url"}
	tokenArguments   = []string{"api_key", "api_token", "token"}
)

// offlineConfiguration returns a value for the provider's own block.
func offlineConfiguration(name string, block *field, stub *stub) (cty.Value, error) {
	given := map[string]any{}
	for _, m := range block.members {
		switch {
		case m.Type != cty.String:
		case slices.Contains(addressArguments, m.name):
			given[m.name] = stub.url
		case m.required || configurations[name] == "" && slices.Contains(tokenArguments, m.name):
			given[m.name] = dummyProject
		}
	}
	if text := configurations[name]; text != "" {
		text = strings.NewReplacer("STUB", stub.url, "PORT", stub.url[strings.LastIndex(stub.url, ":")+1:]).Replace(text)
		if err := json.Unmarshal([]byte(text), &given); err != nil {
			return cty.NilVal, err
		}
	}
	if block.Block.Field("resource_provider_registrations") != nil {
		delete(given, "skip_provider_registration") // its successor refuses it
	}
	for name, value := range given {
		if f := block.Block.Field(name); f == nil {
			delete(given, name)
		} else if f.Block != nil && f.Type.IsCollectionType() {
			given[name] = []any{value}
		}
	}
	text, err := json.Marshal(given)
	if err != nil {
		return cty.NilVal, err
	}
	return ctyjson.Unmarshal(text, block.Type)
}

// A stub is all the network that a provider sees. As its proxy, it refuses every
// request, so that a plan which needs an API fails. It also gives Azure's providers
// the unsigned token without which they do not start, and aws the DynamoDB table
// that it looks up in every update of one.
type stub struct {
	server   http.Server
	url      string
	refusals atomic.Int64
}

func startStub() (*stub, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &stub{url: "http://" + listener.Addr().String()}
	s.server.Handler = s
	s.server.ReadHeaderTimeout = time.Minute
	go s.server.Serve(listener) //nolint:errcheck // it ends when the server is closed
	return s, nil
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/token":
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, dummyID))
		fmt.Fprintf(w, `{"access_token": "e30.%s.", "token_type": "Bearer", "expires_in": "86400"}`, claims)
	case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeTable"):
		fmt.Fprint(w, `{"Table": {}}`)
	default:
		s.refusals.Add(1)
		http.Error(w, "no network", http.StatusForbidden)
	}
}

// environment returns all the environment of a provider: it holds no credentials.
func environment(name, home, stub string) []string {
	env := []string{
		"HOME=" + home, "TMPDIR=" + home, "HTTP_PROXY=" + stub, "HTTPS_PROXY=" + stub,
		"AWS_EC2_METADATA_DISABLED=true", "GCE_METADATA_HOST=" + strings.TrimPrefix(stub, "http://"), "ARM_PROVIDER_ENHANCED_VALIDATION=false",
		"GOGC=400", "GOMAXPROCS=1",
	}
	// Unless told otherwise, a provider spends most of its time on trace logs.
	for _, log := range []string{"SDK", "SDK_PROTO", "SDK_MUX", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "PROVIDER", "PROVIDER_" + strings.ToUpper(name)} {
		env = append(env, "TF_LOG_"+log+"=off")
	}
	return env
}

// addFiles puts in a provider's working directory what it reads while it plans.
func addFiles(name, dir string) error {
	if name != "helm" {
		return nil
	}
	for i, chart := range plain {
		if err := os.Mkdir(filepath.Join(dir, chart), 0o700); err != nil {
			return err
		}
		text := fmt.Appendf(nil, "apiVersion: v2\nname: %s\nversion: %s\n", chart, guess("version").texts[i])
		if err := os.WriteFile(filepath.Join(dir, chart, "Chart.yaml"), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func holdsDummy(text string) bool {
	return strings.Contains(text, dummyProject) || strings.Contains(text, dummyRegion) || strings.Contains(text, dummyID) || strings.Contains(text, "127.0.0.1:")
}
