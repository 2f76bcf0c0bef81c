package findings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// leftBehind holds, for each root, the addresses of the calls in which something is deleted that goes to no other root.
type leftBehind map[string]map[string]bool

func newLeftBehind(leaving []*change.Candidate, matched []*pairing) leftBehind {
	goes := map[*change.Candidate]bool{}
	for _, x := range matched {
		goes[x.old.Candidate] = true
	}
	left := leftBehind{}
	for _, c := range leaving {
		if left[c.Dir] == nil {
			left[c.Dir] = map[string]bool{}
		}
		for level := 0; level < len(c.Action.Address.Module) && !goes[c]; level++ {
			left[c.Dir][plan.CallAt(c.Action.Address, level).Unkeyed().String()] = true
		}
	}
	return left
}

// removedBlocks returns the blocks that make a root forget some instances. They go
// in the root itself, since other roots may call its modules and hand nothing over.
func (h *Handovers) removedBlocks(pairs []*pairing, left leftBehind) (fix Fix) {
	written := map[string]bool{}
	for _, same := range Grouped(pairs, func(x *pairing) string { return x.old.Address.String() }) {
		old := same[0].old
		var blocks string
		if whole, ok := goneWith(old, left[old.Dir]); ok {
			blocks = removedBlock(whole)
		} else {
			blocks = h.onlyFor(same, oldEnd, "if another environment keeps it, use state rm instead") + parking(old)
		}
		if !written[blocks] {
			written[blocks] = true
			fix = append(fix, blockAtEnd(h.Places, old.Side, old.Side.Dir, "removed", blocks))
		}
	}
	return spaced(fix)
}

// goneWith returns the outermost block that is gone with an instance, and of which nothing else is to be destroyed.
func goneWith(old *profile, hasLeftovers map[string]bool) (block addrs.Object, ok bool) {
	address := old.Action.Address
	for level := range len(address.Module) + 1 {
		part := plan.CallAt(address, level)
		if _, stays := old.Side.Tree().Find(part); !stays && !hasLeftovers[part.Unkeyed().String()] {
			return part.Unkeyed(), true
		}
	}
	return block, false
}

// parking returns the blocks that forget one instance. A removed block takes no key, so it first gets a name of its own.
func parking(old *profile) string {
	address := old.Action.Address
	parked := addrs.Object{Kind: address.Kind, Type: address.Type, Name: "handed_over_" + identifierFor(address)}
	mayHavePrivateKey := len(old.Instance.Evaluator().PrivateKeys()) > 0 // which the name would publish
	if plan.HasUnknownKey(address) || mayHavePrivateKey {
		return fmt.Sprintf("# Use state rm for %s.\n", address)
	}
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n\n", address, parked) + removedBlock(parked)
}

var notInIdentifier = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// identifierFor joins the names and keys in an address.
func identifierFor(o addrs.Object) string {
	var parts []string
	for _, call := range append(slices.Clone(o.Module), addrs.Call{Name: o.Name, Key: o.Key}) {
		parts = append(parts, call.Name)
		if call.Key != nil {
			parts = append(parts, strings.Trim(call.Key.String(), `["]`))
		}
	}
	return notInIdentifier.ReplaceAllStringFunc(strings.Join(parts, "_"), func(other string) string { return fmt.Sprintf("-%x", other) })
}

// importBlocks returns one for each instance, whatever the number of environments, and whether any lacks its id.
func (h *Handovers) importBlocks(pairs []*pairing) (fix Fix, lacksID bool) {
	if len(pairs) == 0 {
		return nil, false
	}
	taker := pairs[0].new.Side
	for _, same := range Grouped(pairs, func(x *pairing) string { return x.new.Address.String() }) {
		address := same[0].new.Address
		var block string
		switch {
		case address.Kind == addrs.ModuleCall:
			block = fmt.Sprintf("# Import each resource in %s, which is not on disk. With --fetch they are listed.\n", address)
		case plan.HasUnknownKey(address):
			block = fmt.Sprintf("# Import each instance of %s, whose keys are not known.\n", address)
		default:
			id, isGiven := h.idFor(same)
			lacksID = lacksID || !isGiven
			block = h.onlyFor(same, newEnd, "give it a for_each that is empty elsewhere") + fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", address, id)
		}
		fix = append(fix, blockAtEnd(h.Places, taker, taker.Dir, "import", block))
	}
	return spaced(fix), lacksID
}

// onlyFor returns a comment for blocks that suit some of a root's environments, and "" where they suit all.
func (h *Handovers) onlyFor(same []*pairing, end func(*pairing) *profile, advice string) string {
	root := end(same[0]).Side
	if h.OneEnvironment || len(same) >= len(root.Layout.Environments(root.Dir)) {
		return ""
	}
	return "# Only for " + text.SomeOf(same, len(same), ", ", func(x *pairing) string { return quoted(end(x).Environment) }) + ": " + advice + ".\n"
}

// idFor returns the expression for the id of one instance, in all of its environments.
func (h *Handovers) idFor(same []*pairing) (expression string, isGiven bool) {
	first := same[0].old.id
	isMissing := slices.ContainsFunc(same, func(x *pairing) bool { return x.printableID() == "" })
	varies := slices.ContainsFunc(same, func(x *pairing) bool { return x.old.id.text != first.text })
	switch {
	case (isMissing || h.NoValues) && first.form != "":
		return `"" # ` + first.form, false
	case isMissing || h.NoValues:
		return `""`, false
	case !varies:
		return quoted(first.text), true
	}
	if written := writtenID(same); written != "" {
		return written, true
	}
	return `"" # ` + text.SomeOf(same, len(same), ", ", func(x *pairing) string { return quoted(x.old.id.text) + " in " + quoted(x.old.Environment) }), false
}

// writtenID returns the source of the argument that is an instance's id in every environment, where an import block can read it too.
func writtenID(same []*pairing) string {
	in := same[0].new.Instance
	argument, isOneArgument := argumentIn(same[0].old.id.form)
	isOther := slices.ContainsFunc(same, func(x *pairing) bool {
		return x.old.values[argument] != x.new.values[argument]
	})
	if !isOneArgument || isOther || len(in.Addr.Module) > 0 || in.Object.Repeated() {
		return ""
	}
	at := in.Object.Args.Expr(argument).Range()
	source, err := same[0].new.Side.Layout.ReadFile(at.Filename)
	if err != nil || strings.HasSuffix(at.Filename, ".json") || at.Start.Line != at.End.Line {
		return ""
	}
	return string(at.SliceBytes(source))
}

func quoted(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

// spaced puts an empty line between the blocks that are added to one file.
func spaced(fix Fix) Fix {
	for i := 1; i < len(fix); i++ {
		fix[i].NewText = "\n" + strings.TrimLeft(fix[i].NewText, "\n")
	}
	return fix
}
