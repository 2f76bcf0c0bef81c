package review

import (
	"io"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/access"
)

type jsonAccess struct {
	Change      access.Change     `json:"change,omitempty"`
	Environment string            `json:"environment"`
	From        string            `json:"from"`
	FromRoot    string            `json:"from_root"`
	To          string            `json:"to"`
	ToRoot      string            `json:"to_root"`
	Kind        system.AccessKind `json:"kind"`
	Allows      []string          `json:"allows"`
	Conditions  []string          `json:"conditions"`
	Certainty   string            `json:"certainty"`
	Via         []string          `json:"via"`
	Rules       []jsonParty       `json:"rules"`
	RunAs       []jsonParty       `json:"run_as,omitempty"`
	Within      string            `json:"within,omitempty"`
	Exposed     bool              `json:"exposed,omitempty"`
	Privileged  bool              `json:"privileged,omitempty"`
	Unknowns    []string          `json:"unknowns"`
}

type jsonParty struct {
	Address string       `json:"address"`
	Root    string       `json:"root"`
	Range   *graph.Range `json:"range"`
}

func newJSONAccess(e *access.Entry) jsonAccess {
	party := func(p access.Party) jsonParty { return jsonParty{p.Name, p.Root, p.Range} }
	return jsonAccess{
		Change: e.Change, Environment: e.Environment, From: e.From.Name, FromRoot: e.From.Root, To: e.To.Name, ToRoot: e.To.Root,
		Kind: e.Kind, Allows: append([]string{}, e.Allows...), Conditions: append([]string{}, e.Conditions...), Certainty: e.Certainty(),
		Via: each(e.Via, func(p access.Party) string { return p.Name }), Rules: each(e.Via, party), RunAs: each(e.RunAs, party),
		Within: e.Within, Exposed: e.Exposed, Privileged: e.Privileged, Unknowns: each(e.Unknowns, func(u change.Unknown) string { return u.ID }),
	}
}

// AccessJSON writes the answer to a question about access.
func AccessJSON(w io.Writer, a *access.Answer) error {
	return query.JSON(w, struct {
		query.Header
		Access   []jsonAccess    `json:"access"`
		Unknowns []query.Unknown `json:"unknowns"`
	}{query.NewHeader(a.Diagnostics), each(a.Entries, newJSONAccess), query.Unknowns(a.Unknowns)})
}

// AccessText writes it for a terminal.
func AccessText(w io.Writer, a *access.Answer) error {
	r, t := review.Reach{Answer: a}, textFormat{term.StyleFor(w)}
	_, err := io.WriteString(w, t.style.Bold(r.Verdict())+"\n"+t.sections(r.Sections()))
	return err
}

// AccessMarkdown writes it for publishing.
func AccessMarkdown(w io.Writer, a *access.Answer, links Links) error {
	r, m := review.Reach{Answer: a}, markdownFormat{links, hidingKeys(a.PrivateKeys)}
	_, err := io.WriteString(w, "**"+r.Verdict()+"**\n"+m.sections(r.Sections()))
	return err
}
