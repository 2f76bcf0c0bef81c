package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// localPath stands in for the functions whose result depends on the machine.
func (ev *Evaluator) localPath(function string, arg cty.Value) (cty.Value, error) {
	marks := cty.ValueMarks{}
	name, err := primitive(arg, cty.String, marks)
	switch {
	case err != nil:
		return name, err
	case !name.IsKnown():
		name = ev.blockedCall(cty.String, function, name)
	case function == "abspath":
		name = ev.abs(name.AsString())
	case strings.HasPrefix(name.AsString(), "~"):
		name = ev.blockedCall(cty.String, function, name, ev.named("the home directory", unknowns.Unknown{Kind: unknowns.Environment, Name: "HOME", Remedy: text.Sentencef("Run a real plan.")}))
	}
	return name.WithMarks(marks), nil
}

// abs returns the absolute path of a name, as far as the repository shows it.
func (ev *Evaluator) abs(name string) cty.Value {
	if ev.Files == nil {
		return cty.StringVal(path.Clean(name)).Mark(machine)
	}
	return cty.StringVal(ev.Files.Abs(name)).Mark(machine)
}

// withinRepository unmarks what a function cut from an absolute path, if it
// holds nothing of where the repository lies, as with basename(path.cwd).
func withinRepository(args []cty.Value, result cty.Value) cty.Value {
	derived := func(arg cty.Value) bool { return arg.HasMark(machine) && isRelativeText(arg) }
	if slices.ContainsFunc(args, derived) || !isRelativeText(result) {
		return result
	}
	part, marks := result.Unmark()
	delete(marks, machine)
	return part.WithMarks(marks)
}

// isRelativeText reports whether v is a known string without the stand-in for the repository's path.
func isRelativeText(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.Type() == cty.String && v.IsKnown() && !v.IsNull() && !strings.ContainsAny(v.AsString(), datafiles.MachineParts)
}
