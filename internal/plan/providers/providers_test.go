package providers

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/schema"
)

var newest = Embedded().For(nil)

func field(t *testing.T, address string) *schema.Field {
	t.Helper()
	names := strings.Split(address, ".")
	provider, _, _ := strings.Cut(address, "_")
	f := &schema.Field{Block: newest.Resource("hashicorp/"+provider, names[0])}
	for _, name := range names[1:] {
		f = f.Block.Field(name)
		if f == nil {
			t.Fatalf("no table has %s", address)
		}
	}
	return f
}

func TestEveryTableDecodesAndAllAreSmall(t *testing.T) {
	var majors []string
	size := 0
	for _, folder := range must(embedded.ReadDir("tables")) {
		dir := Directory{embedded, "tables/" + folder.Name()}
		for i, v := range dir.Versions() {
			table := must(dir.Open(v.Original()))
			if isWhole := table.base == nil; isWhole != (i == 0) || len(table.Types()) == 0 {
				t.Errorf("%s %s has %d types, and is stored whole: %v", folder.Name(), v, len(table.Types()), isWhole)
			}
			for _, typ := range table.Types() {
				if _, err := table.Block(typ); err != nil {
					t.Errorf("%s %s: %v", typ, v, err)
				}
			}
			majors = append(majors, fmt.Sprint(folder.Name(), majorOf(v)))
			size += len(must(embedded.ReadFile(dir.Path + "/" + v.Original() + tableExtension)))
		}
	}
	want := strings.Fields(`archive2 aws6 aws5 aws4 azuread3 azuread2 azurerm4 azurerm3 github5 google7 google6 google5
		grafana4 helm3 helm2 kubernetes3 kubernetes2 local2 null3 postgresql1 random3 time0 tls4 vault5`)
	if !slices.Equal(majors, want) {
		t.Errorf("got tables for %v, want %v", majors, want)
	}
	if size >= 5_000_000 {
		t.Errorf("the tables take %d bytes, want under 5 MB", size)
	}
}

func TestSources(t *testing.T) {
	for _, c := range []struct {
		source, typ string
		want        bool
	}{
		{"hashicorp/aws", "aws_vpc", true},
		{"opentofu/aws", "aws_vpc", true},
		{"hashicorp/google-beta", "google_compute_network", true},
		{"integrations/github", "github_repository", true},
		{"terraform.io/builtin/terraform", "terraform_data", true},
		{"hashicorp/aws", "aws_nothing", false},
		{"hashicorp/google", "aws_vpc", false},
		{"someone/aws", "aws_vpc", false},
		{"example.com/hashicorp/aws", "aws_vpc", false},
		{"hashicorp/consul", "consul_keys", false},
	} {
		if got := Embedded().For(nil).Resource(c.source, c.typ) != nil; got != c.want {
			t.Errorf("Resource(%q, %q) found: %v, want %v", c.source, c.typ, got, c.want)
		}
	}
}

func TestReplacements(t *testing.T) {
	for want, addresses := range map[schema.Replacement]string{
		schema.Always: `aws_subnet.cidr_block aws_db_instance.engine aws_eks_cluster.kubernetes_network_config.ip_family
			aws_vpc_security_group_ingress_rule.security_group_id google_compute_network.name azurerm_resource_group.location
			kubernetes_namespace.metadata.name helm_release.namespace null_resource.triggers`,
		schema.Never: `aws_subnet.tags aws_db_instance.instance_class aws_security_group.ingress aws_security_group.ingress.from_port
			google_storage_bucket.versioning.enabled azurerm_resource_group.tags helm_release.values`,
		schema.Sometimes: `aws_vpc.instance_tenancy aws_instance.user_data google_compute_disk.size
			google_compute_subnetwork.ip_cidr_range azurerm_storage_account.account_replication_type`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := field(t, address).Replaces; got != want {
				t.Errorf("%s: got replacement %d, want %d", address, got, want)
			}
		}
	}
}

func TestDefaults(t *testing.T) {
	for address, want := range map[string]cty.Value{
		"aws_vpc.enable_dns_support":                        cty.True,
		"aws_eks_cluster.vpc_config.endpoint_public_access": cty.True,
		"google_compute_firewall.priority":                  cty.NumberIntVal(1000),
		"helm_release.namespace":                            cty.StringVal("default"),
		"aws_iam_role.description":                          cty.NullVal(cty.String),
		// These are computed, or come from the provider's configuration.
		"aws_vpc.enable_dns_hostnames":               cty.NilVal,
		"aws_vpc_security_group_ingress_rule.region": cty.NilVal,
		"google_compute_network.project":             cty.NilVal,
	} {
		if got := field(t, address).Default; (got == cty.NilVal) != (want == cty.NilVal) || want != cty.NilVal && !got.RawEquals(want) {
			t.Errorf("%s: got default %#v, want %#v", address, got, want)
		}
	}
}

func TestIgnoredDifferences(t *testing.T) {
	for _, c := range []struct {
		address, before, after string
		want                   bool
	}{
		{"aws_security_group.ingress.protocol", "tcp", "TCP", true},
		{"aws_iam_role.assume_role_policy", `{"Action":"a"}`, `{"Action": ["a"]}`, true},
		{"google_compute_subnetwork.network", "projects/p/global/networks/a", "a", true},
		{"azurerm_resource_group.location", "West Europe", "westeurope", true},
		{"aws_ecs_task_definition.container_definitions", `[{"name":"a"}]`, `[{"name":"a","essential":true}]`, true},
		{"aws_ecs_task_definition.container_definitions", `[{"name":"a"}]`, `[{"name":"a","memory":512}]`, false},
		{"aws_iam_role.description", "a", "A", false},
		{"aws_vpc.cidr_block", "10.0.0.0/16", "10.1.0.0/16", false},
	} {
		if got := field(t, c.address).MayIgnore(cty.StringVal(c.before), cty.StringVal(c.after)); got != c.want {
			t.Errorf("%s from %q to %q may be ignored: %v, want %v", c.address, c.before, c.after, got, c.want)
		}
	}
}

func TestTableKeepsEveryFact(t *testing.T) {
	inner := &schema.Block{Fields: map[string]*schema.Field{
		"text": {Type: cty.String, Argument: true, Facts: schema.Facts{Default: cty.StringVal("a b\n\nc"), Replaces: schema.Always}},
	}}
	want := map[string]*schema.Block{"a_b": {Fields: map[string]*schema.Field{
		"one":  schema.Nested(schema.Single, inner, true),
		"many": schema.Nested(schema.SetOf, inner, false),
		"all": {Type: cty.Map(cty.Bool), AsBlocks: true, Computed: true, Sensitive: true, Facts: schema.Facts{
			Replaces: schema.Sometimes, Ignores: schema.Anything<<1 - 1, ZeroIsAbsent: true, Inert: true, KnownAtPlan: true,
			Stable: true, Kept: true, EffectsKnown: true,
			Rules: schema.Rules{
				Replacing: []schema.Transition{{"a\tb", "c"}}, InPlace: []schema.Transition{{"c", "a"}}, Growing: schema.Never, Shrinking: schema.Always,
				Switch: "on", Recomputes: []string{"a.b"}, MayRecompute: []string{"c"},
				Limits: schema.Limits{Choices: []string{"a b"}, AnyCase: true, MinLength: 2, MaxLength: 3},
			},
		}},
		"secret": {Type: cty.String, Required: true, WriteOnly: true},
	}}}
	older, newer := Texts{}, Texts{}
	older.Add("a_b", want["a_b"])
	older.Add("a_dropped", inner)
	newer.Add("a_b", inner)
	newer.Add("a_new", inner)
	dir := Directory{fstest.MapFS{"1.2.3.zip": {Data: older.Differences("2.0.0", newer)}, "2.0.0.zip": {Data: newer.Whole()}}, "."}
	table := must(dir.Open("1.2.3"))
	for typ, want := range map[string]*schema.Block{"a_b": want["a_b"], "a_dropped": inner, "a_new": nil} {
		if got, err := table.Block(typ); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v and error %v, want %v", typ, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		address string
		value   cty.Value
		refused bool
	}{
		{"aws_iam_role.name_prefix", cty.StringVal(strings.Repeat("a", 38)), false},
		{"aws_iam_role.name_prefix", cty.StringVal(strings.Repeat("a", 39)), true},
		{"aws_ssm_parameter.type", cty.StringVal("String"), false},
		{"aws_ssm_parameter.type", cty.StringVal("string"), true},
		{"aws_ssm_parameter.type", cty.UnknownVal(cty.String), false},
		{"aws_cloudwatch_log_group.retention_in_days", cty.NumberIntVal(14), false},
		{"aws_cloudwatch_log_group.retention_in_days", cty.NumberIntVal(10), true},
		{"google_compute_firewall.direction", cty.StringVal("INBOUND"), true},
		{"azurerm_storage_account.account_tier", cty.StringVal("Basic"), true},
	} {
		if f := field(t, c.address); (f.RefusesChoice(c.value) || f.RefusesLength(c.value)) != c.refused {
			t.Errorf("%s with limits %v refuses %#v: want %v", c.address, f.Limits, c.value, c.refused)
		}
	}
}

func TestFilledInValuesFitTheirFields(t *testing.T) {
	for typ, pairs := range filled() {
		for _, pair := range pairs {
			path, _, _ := strings.Cut(pair, "=")
			if field(t, typ+"."+path).FilledIn == cty.NilVal {
				t.Errorf("%s: %s does not fit", typ, pair)
			}
		}
	}
}

// BenchmarkFirstType is all that a run pays before it has a type of the largest table.
func BenchmarkFirstType(b *testing.B) {
	for b.Loop() {
		Embedded().For(nil).Resource("hashicorp/aws", "aws_vpc")
	}
}
