package providers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/testutil"
)

func factsOf(t *testing.T, library *Library, archive string) *Facts {
	t.Helper()
	root, err := analysis.Load(config.NewLoader(config.Source{FS: testutil.FS("-- empty.tf --\n" + archive)}, nil), ".", analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return library.For(root.Config)
}

func requires(constraint string) string {
	return "-- versions.tf --\nterraform {\nrequired_providers {\nhelm = { version = \"" + constraint + "\" }\n}\n}\n"
}

func locks(version string) string {
	return "-- .terraform.lock.hcl --\nprovider \"registry.opentofu.org/hashicorp/helm\" {\nversion = \"" + version + "\"\n}\n"
}

func TestFactsAreOfTheVersionInUse(t *testing.T) {
	const two, three = "2.17.0", "3.1.2"
	for name, c := range map[string]struct {
		root string
		want Basis
	}{
		"the newest":                    {"", Basis{Match: SameMajor, Studied: three}},
		"locked":                        {locks("2.9.0"), Basis{Match: SameMajor, Studied: two}},
		"locked to the one studied":     {locks(two), Basis{Match: Exact, Studied: two}},
		"locked to a later one":         {locks("3.2.0"), Basis{Match: SameMajor, Studied: three, Later: true}},
		"the lock wins":                 {requires(">= 2.0") + locks("2.9.0"), Basis{Match: SameMajor, Studied: two}},
		"unless init would refuse it":   {requires(">= 3.0") + locks("2.9.0"), Basis{Match: SameMajor, Studied: three}},
		"a lower bound":                 {requires(">= 2.0"), Basis{Match: SameMajor, Studied: three}},
		"an upper bound":                {requires("< 3"), Basis{Match: SameMajor, Studied: two}},
		"an earlier minor version":      {requires("~> 2.5.1"), Basis{Match: SameMajor, Studied: two}},
		"a later minor version":         {requires("~> 2.18"), Basis{Match: SameMajor, Studied: two, Later: true}},
		"a narrow range":                {requires("> 2.5.1, < 2.6"), Basis{Match: SameMajor, Studied: two}},
		"pinned":                        {requires("= 2.17.0"), Basis{Match: Exact, Studied: two}},
		"in a provider block":           {"-- p.tf --\nprovider \"helm\" { version = \"~> 2.0\" }\n", Basis{Match: SameMajor, Studied: two}},
		"as a string":                   {"-- p.tf --\nterraform {\nrequired_providers { helm = \"~> 2.0\" }\n}\n", Basis{Match: SameMajor, Studied: two}},
		"in a module":                   {"-- p.tf --\nmodule \"m\" { source = \"./m\" }\n-- m/" + requires("~> 2.0")[3:], Basis{Match: SameMajor, Studied: two}},
		"an older major version":        {locks("1.3.2"), Basis{Match: OtherMajor, Studied: two}},
		"constrained to an older one":   {requires("~> 1.0"), Basis{Match: OtherMajor, Studied: two, Later: false}},
		"a newer major version":         {requires("~> 4.0"), Basis{Match: OtherMajor, Studied: three, Later: true}},
		"a lock file that is cut short": {"-- .terraform.lock.hcl --\nprovider \"x\" {\n", Basis{Match: OtherMajor, Studied: three}},
		"a constraint that is none":     {requires("newest"), Basis{Match: OtherMajor, Studied: three}},
	} {
		got := factsOf(t, Embedded(), c.root).Basis("hashicorp/helm", "helm_release")
		if c.want.Match == OtherMajor {
			got.Later = c.want.Later // nothing is concluded from such facts
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnotherMajorVersionKeepsOnlyTheSchema(t *testing.T) {
	b := factsOf(t, Embedded(), locks("1.3.2")).Resource("hashicorp/helm", "helm_release")
	if name, namespace := b.Field("name"), b.Field("namespace"); name.Replaces != 0 || name.Required || namespace.Default != cty.NilVal {
		t.Errorf("name and namespace keep facts: %+v and %+v", name, namespace)
	}
	if value := b.Field("set_sensitive").Block.Field("value"); !value.Sensitive || value.Replaces != 0 {
		t.Errorf("got %+v for a sensitive value", value)
	}
}

func TestLearntFacts(t *testing.T) {
	cache := t.TempDir()
	b := &schema.Block{Fields: map[string]*schema.Field{"learnt": {Type: cty.String}}}
	for _, typ := range []string{"helm_release", "helm_other"} {
		if err := WithLearnt(cache).Keep("hashicorp/helm", "2.9.0", map[string]*schema.Block{typ: b}); err != nil {
			t.Fatal(err)
		}
	}
	for root, want := range map[string]Basis{
		locks("2.9.0"):       {Match: Exact, Studied: "2.9.0", Learnt: true},
		requires("~> 2.0"):   {Match: SameMajor, Studied: "2.9.0", Learnt: true},
		requires("~> 2.10"):  {Match: SameMajor, Studied: "2.17.0"},
		locks("2.16.0"):      {Match: SameMajor, Studied: "2.17.0"},
		requires(">= 2.0.0"): {Match: SameMajor, Studied: "3.1.2"},
	} {
		facts := factsOf(t, WithLearnt(cache), root)
		got, isLearnt := facts.Basis("hashicorp/helm", "helm_release"), facts.Resource("hashicorp/helm", "helm_release").Field("learnt") != nil
		if got != want || isLearnt != want.Learnt {
			t.Errorf("%s: got %+v, with the learnt field: %v; want %+v", root, got, isLearnt, want)
		}
	}

	table := filepath.Join(cache, "providers", cacheFormat, "hashicorp", "helm", "2.9.0.zip")
	if err := os.Truncate(table, 20); err != nil {
		t.Fatal(err)
	}
	if got := factsOf(t, WithLearnt(cache), locks("2.9.0")).Basis("hashicorp/helm", "helm_release"); got.Studied != "2.17.0" {
		t.Errorf("with a damaged cache got %+v", got)
	}
	if err := WithLearnt(cache).Keep("hashicorp/helm", "2.9.0", map[string]*schema.Block{"helm_release": b}); err != nil || !WithLearnt(cache).Knows("hashicorp/helm", "2.9.0", "helm_release") {
		t.Errorf("a damaged table is not learnt again: %v", err)
	}
	if err := WithLearnt(cache).Keep("../outside", "1.0.0", nil); err == nil {
		t.Error("kept a table outside the cache")
	}
}
