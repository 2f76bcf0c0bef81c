package review

import (
	"io"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/findings"
)

type jsonRoot struct {
	Dir        string           `json:"dir"`
	Analysed   bool             `json:"analysed"`
	Action     string           `json:"action"`
	Reasons    []string         `json:"reasons"`
	Changes    []jsonChange     `json:"changes"`
	Results    []jsonResult     `json:"results"`
	Findings   []jsonFinding    `json:"findings"`
	Unresolved []jsonUnresolved `json:"unseen"`
	Plans      []jsonPlan       `json:"plans"`
}

type jsonPlan struct {
	Environment string        `json:"environment"`
	Analysed    bool          `json:"analysed"`
	Action      string        `json:"action"`
	Changes     []jsonPlanned `json:"changes"`
	Others      []jsonPlanned `json:"others"`
}

type jsonPlanned struct {
	Address   string        `json:"address"`
	Previous  string        `json:"previous_address,omitempty"`
	Handover  *jsonHandover `json:"handover,omitempty"`
	Action    plan.Action   `json:"action"`
	Certainty string        `json:"certainty"`
	Arguments []string      `json:"arguments"`
	Replaces  []string      `json:"replace_arguments,omitempty"`
	Values    []jsonValue   `json:"values,omitempty"`
	Causes    []string      `json:"causes"`
	Unknowns  []string      `json:"unknowns"`
}

type jsonValue struct {
	Argument string `json:"argument"`
	Before   string `json:"before"`
	After    string `json:"after"`
}

type jsonChange struct {
	ID       string         `json:"id"`
	Object   string         `json:"object"`
	Action   string         `json:"action"`
	Part     string         `json:"part,omitempty"`
	From     string         `json:"from,omitempty"`
	Through  *query.Through `json:"through,omitempty"`
	Range    *graph.Range   `json:"range"`
	InBase   bool           `json:"in_base,omitempty"`
	Direct   []string       `json:"direct"`
	Possible int            `json:"possible"`
}

type jsonResult struct {
	query.JSONResult
	InBase bool `json:"in_base,omitempty"`
}

type jsonFinding struct {
	Kind         findings.Kind `json:"kind"`
	Object       string        `json:"object"`
	Summary      string        `json:"summary"`
	Detail       string        `json:"detail"`
	Environments []string      `json:"environments,omitempty"`
	Range        *graph.Range  `json:"range"`
	InBase       bool          `json:"in_base,omitempty"`
	Instances    []string      `json:"instances,omitempty"`
	Fix          string        `json:"fix,omitempty"`
	FixDir       string        `json:"fix_dir,omitempty"`
	Fixes        []jsonFix     `json:"fixes,omitempty"`
}

type jsonFix struct {
	Dir  string `json:"dir"`
	Text string `json:"text"`
}

type jsonHandover struct {
	FromRoot string `json:"from_root"`
	From     string `json:"from"`
	ToRoot   string `json:"to_root"`
	To       string `json:"to"`
	Complete bool   `json:"complete"`
}

type jsonUnresolved struct {
	Call     string   `json:"call"`
	Inputs   []string `json:"inputs"`
	Replaced bool     `json:"replaced"`
}

// JSON writes all of a comparison, in the format of docs/json.md.
func JSON(w io.Writer, r *review.Report) error {
	return query.JSON(w, struct {
		query.Header
		Roots       []jsonRoot      `json:"roots"`
		Unknowns    []query.Unknown `json:"unknowns"`
		Access      []jsonAccess    `json:"access"`
		Unaccounted []string        `json:"unaccounted"`
		Order       [][]string      `json:"order"`
	}{
		query.NewHeader(r.Diagnostics), each(r.Roots, func(root *change.Root) jsonRoot { return newJSONRoot(root, r) }),
		query.Unknowns(r.Unknowns), each(r.Access, newJSONAccess), append([]string{}, r.Unaccounted...), append([][]string{}, r.Order...),
	})
}

// each converts a list. The result is never nil, so JSON has [] and not null.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func newJSONRoot(r *change.Root, report *review.Report) jsonRoot {
	results := each(r.Results, newJSONResult)
	return jsonRoot{
		Dir: r.Dir, Analysed: r.Analysed(), Action: string(r.Action), Reasons: r.Reasons, Results: results,
		Changes: each(r.Edits, func(c *change.Edit) jsonChange {
			out := jsonChange{ID: c.Ref.String(), Object: c.Ref.Object.String(), Action: string(c.Action), Part: c.Part, Range: c.Range, InBase: c.InBase}
			out.Direct, out.Possible = each(c.Direct, func(r *change.Result) string { return results[r.Index].ID }), len(c.Possible)
			if c.Through != nil {
				out.Through = &query.Through{Dir: c.Through.Dir, ID: c.Through.Output.String()}
			}
			if c.From != nil {
				out.From = c.From.String()
			}
			return out
		}),
		Findings: each(report.Findings[r], newJSONFinding),
		Plans:    each(r.Plans, func(p *change.Plan) jsonPlan { return newJSONPlan(p, report.Values == review.AllValues) }),
		Unresolved: each(r.Unresolved, func(u change.Unresolved) jsonUnresolved {
			return jsonUnresolved{u.Call.String(), append([]string{}, u.Inputs...), u.Replaced}
		}),
	}
}

func newJSONPlan(p *change.Plan, showValues bool) jsonPlan {
	convert := func(c *change.Planned) jsonPlanned { return newJSONPlanned(c, showValues) }
	return jsonPlan{p.Environment, len(p.Unread) == 0, string(p.Action), each(p.Changes, convert), each(p.Others, convert)}
}

func newJSONPlanned(c *change.Planned, showValues bool) jsonPlanned {
	out := jsonPlanned{
		Address: c.Address.String(), Action: c.Action, Certainty: "possible", Arguments: each(c.Arguments, plan.Argument.Name),
		Causes:   slices.Compact(each(c.Causes, func(edit *change.Edit) string { return edit.Ref.String() })),
		Unknowns: each(c.Unknowns, func(u change.Unknown) string { return u.ID }),
	}
	if c.Certain {
		out.Certainty = "certain"
	}
	if c.Previous != nil {
		out.Previous = c.Previous.String()
	}
	if h := c.Handover; h != nil {
		out.Handover = &jsonHandover{h.From.Dir, h.From.Address.String(), h.To.Dir, h.To.Address.String(), h.Complete}
	}
	for _, a := range c.Arguments {
		if c.Action == plan.Replace && a.Replaces > schema.Never {
			out.Replaces = append(out.Replaces, a.Name())
		}
		if showValues {
			out.Values = append(out.Values, jsonValue{a.Name(), eval.Show(a.Before), eval.Show(a.After)})
		}
	}
	return out
}

func newJSONResult(r *change.Result) jsonResult {
	out := jsonResult{InBase: r.InBase, JSONResult: query.JSONResult{
		ID: r.Ref.String(), Object: r.Ref.Object.String(), Kind: r.Ref.Object.Kind, Certainty: r.Certainty.String(),
		Range: r.Range, Via: r.Via, ViaOmitted: r.ViaOmitted,
	}}
	if r.Instances != graph.Unknown {
		out.Instances = &r.Instances
	}
	return out
}

func newJSONFinding(f *findings.Finding) jsonFinding {
	out := jsonFinding{
		Kind: f.Kind, Object: f.Object.String(), Summary: f.Summary.String(), Detail: f.Advice.String(), Environments: f.Environments,
		Range: f.Range, InBase: f.InBase, Instances: each(f.Instances, addrs.Object.String),
	}
	for _, fix := range f.Fix.ByDir() {
		out.Fixes = append(out.Fixes, jsonFix{fix.Dir(), fix.Text()})
	}
	if len(out.Fixes) == 1 {
		out.Fix, out.FixDir = f.Fix.Text(), f.Fix.Dir()
	}
	return out
}
