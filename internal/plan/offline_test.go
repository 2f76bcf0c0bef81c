package plan_test

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/testutil"
)

const dummyID = "11111111-1111-1111-1111-111111111111"

// offlineProviders holds the body of a provider block with which a plan needs no cloud.
var offlineProviders = map[string]string{
	"aws": `region = "eu-west-1"; access_key = "dummy"; secret_key = "dummy"; max_retries = 1; endpoints { dynamodb = "STUB" }; ` +
		`skip_credentials_validation = true; skip_requesting_account_id = true; skip_metadata_api_check = true`,
	"google":     `project = "acme-prod"; region = "europe-west1"; access_token = "dummy"`,
	"azurerm":    `features {}; subscription_id = "ID"; tenant_id = "ID"; use_cli = false; use_msi = true; msi_endpoint = "STUB/token"; skip_provider_registration = true`,
	"azuread":    `tenant_id = "ID"; use_cli = false; use_msi = true; msi_endpoint = "STUB/token"`,
	"kubernetes": `host = "STUB"`,
	"postgresql": `host = "127.0.0.1"; port = 1`,
	"vault":      `address = "STUB"; token = "dummy"; skip_child_token = true; skip_get_vault_version = true`,
	"grafana":    `url = "STUB"; auth = "dummy"`,
}

func sourceOf(e edit) string {
	return cmp.Or(map[string]string{"postgresql": "cyrilgdn", "grafana": "grafana"}[e.provider()], "hashicorp") + "/" + e.provider()
}

func providerBlocks(e edit, stub string) string {
	body := strings.NewReplacer("; ", "\n", "STUB", stub, "ID", dummyID).Replace(offlineProviders[e.provider()])
	return fmt.Sprintf("terraform {\nrequired_providers {\n%s = { source = %q, version = %q }\n}\n}\nprovider %[1]q {\n%[4]s\n}\n", e.provider(), sourceOf(e), e.version, body)
}

// An offlineRoot has tofu plan with one version of a real provider, whose network is a stub that refuses.
type offlineRoot struct {
	t         *testing.T
	dir, stub string
	schemas   map[string]*tfjson.Schema
}

func newOfflineRoot(t *testing.T, e edit) *offlineRoot {
	stub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, dummyID))
		switch {
		case r.URL.Path == "/token":
			fmt.Fprintf(w, `{"access_token": "e30.%s.", "token_type": "Bearer", "expires_in": "86400"}`, claims)
		case strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeTable"):
			fmt.Fprint(w, `{"Table": {}}`)
		default:
			http.Error(w, "no network", http.StatusForbidden)
		}
	}))
	t.Cleanup(stub.Close)
	r := &offlineRoot{t: t, stub: stub.URL}
	r.dir = testutil.Dir(t, "-- chart/Chart.yaml --\napiVersion: v2\nname: web\nversion: 1.0.0\n-- providers.tf --\n"+providerBlocks(e, stub.URL))
	plugins, name := t.TempDir(), "terraform-provider-"+e.provider()+"_v"+e.version
	folder := filepath.Join(plugins, "registry.opentofu.org", sourceOf(e), e.version, runtime.GOOS+"_"+runtime.GOARCH)
	r.must(errors.Join(os.MkdirAll(folder, 0o755), os.Symlink(filepath.Join(*everydayPrograms, name), filepath.Join(folder, name))))
	testutil.Tofu(t, r.dir, "init", "-plugin-dir="+plugins)
	var schemas tfjson.ProviderSchemas
	r.must(json.Unmarshal(testutil.Tofu(t, r.dir, "providers", "schema", "-json"), &schemas))
	r.schemas = schemas.Schemas["registry.opentofu.org/"+sourceOf(e)].ResourceSchemas
	return r
}

func (r *offlineRoot) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// planAll notes the real action for each edit that the provider accepts. Each edit is two
// resources with one state, its base and its head, so that one plan shows that the base
// plans nothing and what the head does. The state is what the plans of the base give,
// with made-up values for what they leave unknown.
func (r *offlineRoot) planAll(edits []edit, actions map[edit]string) {
	byName := map[string]edit{}
	for i, e := range edits {
		byName[fmt.Sprint("e", i)] = e
	}
	const rounds = 3
	for range rounds {
		changes := r.plan(byName)
		bases := map[string]*tfjson.ResourceChange{}
		for name, e := range byName {
			base, head := changes[name+"_base"].Change.Actions, changes[name+"_head"].Change.Actions
			switch {
			case !base.NoOp():
				bases[name] = changes[name+"_base"]
				continue
			case head.Replace():
				actions[e] = "replace"
			default:
				actions[e] = strings.Replace(string(head[0]), "no-op", "none", 1)
			}
			delete(byName, name)
		}
		r.writeState(bases, sourceOf(edits[0]))
	}
	for _, e := range byName {
		r.t.Logf("the base of %s never plans nothing", e)
	}
}

// plan returns the changes by resource name, after deleting the edits that the provider refuses.
func (r *offlineRoot) plan(byName map[string]edit) map[string]*tfjson.ResourceChange {
	for len(byName) > 0 {
		old, _ := filepath.Glob(filepath.Join(r.dir, "e*.tf"))
		for _, file := range old {
			r.must(os.Remove(file))
		}
		for name, e := range byName {
			source := resourceBlock(e, name+"_base", e.base) + resourceBlock(e, name+"_head", e.head)
			r.must(os.WriteFile(filepath.Join(r.dir, name+".tf"), []byte(source), 0o644))
		}
		cmd := testutil.TofuCommand(r.t, r.dir, "plan", "-json", "-refresh=false", "-out=plan")
		cmd.Env = append(cmd.Env, "HTTP_PROXY="+r.stub, "HTTPS_PROXY="+r.stub, "AWS_EC2_METADATA_DISABLED=true", "ARM_PROVIDER_ENHANCED_VALIDATION=false",
			"TF_LOG_SDK=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_MUX=off", "TF_LOG_SDK_PROTO=off")
		log, err := cmd.Output()
		if err == nil {
			var p tfjson.Plan
			r.must(json.Unmarshal(testutil.Tofu(r.t, r.dir, "show", "-json", "plan"), &p))
			changes := map[string]*tfjson.ResourceChange{}
			for _, c := range p.ResourceChanges {
				changes[c.Name] = c
			}
			return changes
		}
		before := len(byName)
		for line := range strings.Lines(string(log)) {
			var entry struct{ Diagnostic *tfjson.Diagnostic }
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Diagnostic != nil && entry.Diagnostic.Severity == "error" && entry.Diagnostic.Range != nil {
				name := strings.TrimSuffix(entry.Diagnostic.Range.Filename, ".tf")
				r.t.Logf("%s: %s", byName[name], entry.Diagnostic.Summary)
				delete(byName, name)
			}
		}
		if len(byName) == before {
			r.t.Fatalf("tofu plan: %v\n%s", err, log)
		}
	}
	return nil
}

func (r *offlineRoot) writeState(bases map[string]*tfjson.ResourceChange, source string) {
	var resources []any
	for name, c := range bases {
		s := r.schemas[c.Type]
		instance := map[string]any{"schema_version": s.Version, "attributes": madeUp(c.Change.After, c.Change.AfterUnknown, typeOf(s.Block))}
		// A plan also updates an instance for no more than what its state marks as sensitive.
		instance["sensitive_attributes"] = sensitivePaths(c.Change.AfterSensitive)
		for _, side := range []string{"_base", "_head"} {
			resources = append(resources, map[string]any{
				"mode": "managed", "type": c.Type, "name": name + side, "provider": `provider["registry.opentofu.org/` + source + `"]`, "instances": []any{instance},
			})
		}
	}
	state, err := json.Marshal(map[string]any{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "offline", "resources": resources})
	r.must(errors.Join(err, os.WriteFile(filepath.Join(r.dir, "terraform.tfstate"), state, 0o644)))
}

// sensitivePaths returns those of the outermost attributes, as a state writes them.
func sensitivePaths(marks any) []any {
	paths := []any{}
	members, _ := marks.(map[string]any)
	for name, mark := range members {
		if mark == true {
			paths = append(paths, []any{map[string]any{"type": "get_attr", "value": name}})
		}
	}
	return paths
}

// typeOf is as much of a block's type as madeUp needs: any nesting counts as a list.
func typeOf(b *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	nested := func(mode tfjson.SchemaNestingMode, inner *tfjson.SchemaBlock) cty.Type {
		if mode == tfjson.SchemaNestingModeSingle {
			return typeOf(inner)
		}
		return cty.List(typeOf(inner))
	}
	for name, a := range b.Attributes {
		types[name] = a.AttributeType
		if n := a.AttributeNestedType; n != nil {
			types[name] = nested(n.NestingMode, &tfjson.SchemaBlock{Attributes: n.Attributes})
		}
	}
	for name, n := range b.NestedBlocks {
		types[name] = nested(n.NestingMode, n.Block)
	}
	return cty.Object(types)
}

// madeUp returns a planned value with something of the right type for each unknown in it.
func madeUp(value, unknown any, ty cty.Type) any {
	switch unknown := unknown.(type) {
	case bool:
		switch {
		case !unknown:
			return value
		case ty.IsMapType():
			return map[string]any{}
		case ty.IsCollectionType():
			return []any{}
		}
		return map[string]any{"string": "made-up", "number": 1, "bool": false}[ty.FriendlyName()]
	case []any:
		elements, _ := value.([]any)
		for i := range elements {
			elements[i] = madeUp(elements[i], unknown[i], ty.ElementType())
		}
	case map[string]any:
		members, _ := value.(map[string]any)
		for name := range unknown {
			if ty.IsObjectType() && members != nil {
				members[name] = madeUp(members[name], unknown[name], ty.AttributeType(name))
			}
		}
	}
	return value
}
