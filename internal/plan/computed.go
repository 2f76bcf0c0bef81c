package plan

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/policy"
)

// A computation gives an attribute of a data source, or cty.NilVal where it cannot.
type computation func(ev *eval.Evaluator, in *eval.Instance) cty.Value

// computations holds, by type and attribute, those of the data sources that ask no API.
var computations = map[string]map[string]computation{
	"aws_iam_policy_document": {"json": policyDocument(policy.Indented), "minified_json": policyDocument(policy.Minified)},
	"aws_region":              {"id": awsRegion, "name": awsRegion, "region": awsRegion},
	"aws_partition": {
		"id":                 ofPartition(func(p partition) string { return p.name }),
		"partition":          ofPartition(func(p partition) string { return p.name }),
		"dns_suffix":         ofPartition(func(p partition) string { return p.domain }),
		"reverse_dns_prefix": ofPartition(partition.reversedDomain),
	},
	"google_iam_policy": {"policy_data": googlePolicy},
}

var computingProviders = []string{"hashicorp/aws", "hashicorp/google", "hashicorp/google-beta"}

// computeDataSources lets an evaluator work those out, unless their read is deferred to apply.
func computeDataSources(ev *eval.Evaluator) {
	others := ev.Read
	ev.Read = func(in *eval.Instance, attribute string) (cty.Value, bool) {
		compute := computations[in.Object.Type][attribute]
		if compute == nil && others != nil {
			return others(in, attribute)
		}
		if compute == nil || !slices.Contains(computingProviders, in.Tree.Module.ProviderSource(in.Object.Provider)) {
			return cty.NilVal, false
		}
		if ev.Planner != nil && (ev.Planner.Outcome(in).Effect != eval.Unchanged || ev.Pending(cty.ObjectVal(in.Arguments()))) {
			return cty.NilVal, false
		}
		v := compute(ev, in)
		return v, v != cty.NilVal
	}
}

func policyDocument(form string) computation {
	return func(_ *eval.Evaluator, in *eval.Instance) cty.Value {
		if d := policy.OfDataSource(in.Arguments()); d != nil {
			return d.Text(form)
		}
		return cty.NilVal
	}
}

// awsRegion returns the one that the provider's block gives.
func awsRegion(ev *eval.Evaluator, in *eval.Instance) cty.Value {
	holder, provider := in.Tree.ResolveProvider(in.Object.Provider)
	if provider == nil || provider.Repeated() || provider.Args.Expr("region") == nil || len(in.Arguments()) > 0 {
		return cty.NilVal
	}
	region := ev.Evaluate(holder, provider.Args.Expr("region"))
	if plain, _ := region.Unmark(); !isPresent(plain) || plain.Type() != cty.String || plain.AsString() == "" {
		return cty.NilVal
	}
	return region
}

// A partition is a group of AWS regions, whose names have one of its prefixes before their last two words.
type partition struct {
	name, domain string
	prefixes     []string
}

var partitions = []partition{
	{"aws", "amazonaws.com", []string{"af", "ap", "ca", "eu", "il", "me", "mx", "sa", "us"}},
	{"aws-cn", "amazonaws.com.cn", []string{"cn"}},
	{"aws-us-gov", "amazonaws.com", []string{"us-gov"}},
}

func (p partition) reversedDomain() string {
	labels := strings.Split(p.domain, ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".")
}

func ofPartition(attribute func(partition) string) computation {
	return func(ev *eval.Evaluator, in *eval.Instance) cty.Value {
		region := awsRegion(ev, in)
		if region == cty.NilVal {
			return region
		}
		region, marks := region.Unmark()
		words := strings.Split(region.AsString(), "-")
		prefix := strings.Join(words[:max(0, len(words)-2)], "-")
		for _, p := range partitions {
			if slices.Contains(p.prefixes, prefix) {
				return cty.StringVal(attribute(p)).WithMarks(marks)
			}
		}
		return cty.NilVal
	}
}
