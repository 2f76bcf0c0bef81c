package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// The codes of what [Plan.ReportFailures] adds. A check only ever warns.
const (
	PlanFails  = "plan-fails"
	CheckFails = "check-fails"
)

// A failure is a reason why a real plan ends in an error. Its text holds no value, and no instance key.
type failure struct {
	config.Diagnostic
	object addrs.Object // without keys
	// what tells it from the object's other failures, in either revision.
	what string
	// doubt says why it may not happen. It is empty for a failure that is certain.
	doubt string
	// ofValues says that it follows from values, and not from the source alone.
	ofValues bool
}

const (
	doubtOfExistence = "It may have no instance."
	doubtOfValues    = "This rests on something that may be otherwise where it is run, such as a default, a file or a state."
	doubtOfVersion   = "The root's version of the provider is later than the one studied, and may allow it: run `refgraph providers learn`."
)

func (f *failure) id() string { return f.object.String() + " " + f.what }

func (f *failure) diagnostic() config.Diagnostic {
	d := f.Diagnostic
	if d.Code == PlanFails {
		d.Summary = fails + d.Summary
	}
	if f.doubt != "" {
		return Doubted(d, f.doubt)
	}
	return d
}

const fails = "The plan fails: "

// Doubted turns a failure that is certain into a warning, and says why.
func Doubted(d config.Diagnostic, why string) config.Diagnostic {
	if summary, isCertain := strings.CutPrefix(d.Summary, fails); isCertain {
		d.Warning = true
		d.Summary = "The plan may fail: " + summary
		d.Detail = strings.TrimSpace(d.Detail + " " + why)
	}
	return d
}

// ReportFailures adds to the diagnostics why a real plan would fail: as an error
// where that is certain, and else as a warning.
func (p *Plan) ReportFailures() {
	failures := p.planner.failures()
	reported := p.planner.report(failures, lacksValues(p.planner.head))
	p.Diagnostics = append(p.Diagnostics, reported...)
}

// NewFailures returns the failures that the base did not have, and drops the
// diagnostics that they repeat.
func (p *Plan) NewFailures() []config.Diagnostic {
	failures := p.planner.failures()
	if len(failures) == 0 {
		return nil
	}
	old := findFailures(p.Base, p.planner.base, p.planner.only, nil)
	// Where the base fails too, or may be a module that nothing calls yet, it is not run as it stands.
	baseFails := slices.ContainsFunc(old, func(f *failure) bool { return f.ofValues && f.Code == PlanFails && f.doubt == "" })
	mayOverride := baseFails || lacksValues(p.planner.head) || p.planner.mayBeModule()
	return p.planner.report(p.planner.withoutOld(failures, old), mayOverride)
}

func (p *planner) failures() []*failure {
	if p.Head == nil {
		return nil
	}
	return append(findFailures(p.Head, p.head, p.only, p.isLate), p.orphans()...)
}

// withoutOld takes a failure for an old one of another object if that has gone, as by a rename.
func (p *planner) withoutOld(failures, old []*failure) []*failure {
	unmatched := map[string]*failure{}
	for _, f := range old {
		unmatched[f.id()] = f
	}
	failures = slices.DeleteFunc(failures, func(f *failure) bool {
		was := unmatched[f.id()]
		delete(unmatched, f.id())
		return was != nil && (was.doubt == "" || f.doubt != "")
	})
	return slices.DeleteFunc(failures, func(f *failure) bool {
		for _, id := range slices.Sorted(maps.Keys(unmatched)) {
			if _, remains := p.headTree.Find(unmatched[id].object); !remains && unmatched[id].what == f.what {
				delete(unmatched, id)
				return true
			}
		}
		return false
	})
}

// report leaves certain only those failures that a cautious evaluation has too.
func (p *planner) report(failures []*failure, mayOverrideDefaults bool) (diagnostics []config.Diagnostic) {
	needsProof := func(f *failure) bool { return f.ofValues && f.doubt == "" && f.Code == PlanFails }
	if slices.ContainsFunc(failures, needsProof) {
		proved := newPlanner(cautious(p.base, mayOverrideDefaults), cautious(p.head, mayOverrideDefaults)).failures()
		proved = slices.DeleteFunc(proved, func(f *failure) bool { return !needsProof(f) })
		for _, f := range failures {
			if needsProof(f) && !holds(proved, f) {
				f.doubt = doubtOfValues
			}
		}
	}
	for _, f := range failures {
		repeats := func(d config.Diagnostic) bool { return d.Code == evaluationFailed && d.Range == f.Range }
		if f.doubt == "" || !slices.ContainsFunc(p.Diagnostics, repeats) {
			p.Diagnostics = slices.DeleteFunc(p.Diagnostics, repeats)
			diagnostics = append(diagnostics, f.diagnostic())
		}
	}
	return diagnostics
}

func holds(failures []*failure, f *failure) bool {
	return slices.ContainsFunc(failures, func(other *failure) bool { return other.id() == f.id() })
}

// cautious returns a root in which all is unknown that may be otherwise where it is really run.
func cautious(in Input, mayOverrideDefaults bool) Input {
	if in.Tree == nil {
		return in
	}
	values := &in.Values
	values.Cautious = true
	values.Read = nil
	values.UnknownWorkspace = values.UnknownWorkspace || values.Workspace == "" || values.Workspace == "default"
	given := map[string]eval.Given{}
	for _, o := range in.Tree.Module.OfKind(addrs.Variable) {
		value, isGiven := values.Given[o.Name.Name]
		// What passes a value to a root cannot pass its sensitivity.
		losesMarks := value.Expr == nil && isGiven && value.Value.HasMarkDeep(funcs.Sensitive)
		if losesMarks || !isGiven && mayOverrideDefaults {
			given[o.Name.Name] = eval.Given{Value: eval.Unknown(o.String())}
		} else if isGiven {
			given[o.Name.Name] = value
		}
	}
	values.Given = given
	return in
}

// lacksValues reports whether a root needs values that the repository does not
// hold. Whatever gives those may override its defaults too.
func lacksValues(in Input) bool {
	return in.Tree != nil && slices.ContainsFunc(in.Tree.Module.OfKind(addrs.Variable), func(o *config.Object) bool {
		_, isGiven := in.Values.Given[o.Name.Name]
		return !isGiven && o.Variable.Default == nil
	})
}

// mayBeModule reports whether nothing shows that the head is run as a root, and it is new or lies among modules.
func (p *planner) mayBeModule() bool {
	m := p.headTree.Module
	configuresProvider := slices.ContainsFunc(m.OfKind(addrs.Provider), func(o *config.Object) bool { return o.Name != config.SettingsName })
	if m.HasBackend() || configuresProvider || len(p.head.Values.Given) > 0 {
		return false
	}
	return p.Base == nil || slices.Contains(strings.Split(m.Dir, "/"), "modules")
}
