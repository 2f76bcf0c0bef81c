package change

import (
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
)

// byChoice plans an environment from both sides' inputs, choice by choice where an unknown only picks.
func (e *Environment) byChoice(base, head plan.Input) *plan.Plan {
	return plan.ByChoice(base, head, func(chosen eval.Chosen) (plan.Input, plan.Input, bool) {
		before, isBaseRead := e.Base.under(chosen, base)
		after, isHeadRead := e.Head.under(chosen, head)
		return before, after, isBaseRead && isHeadRead
	})
}

func (s *Side) under(chosen eval.Chosen, in plan.Input) (_ plan.Input, ok bool) {
	tree, values, err := s.Root.Under(chosen)
	values.EditedFiles = in.Values.EditedFiles
	in.Tree = tree
	in.Values = values
	return in, err == nil
}

// rejectsDefaultWorkspace reports whether nothing names the workspace, and on both
// sides the default one picks no key or no file. That is then not how the root is run.
func (e *Environment) rejectsDefaultWorkspace() bool {
	return e.readsWorkspace() && e.Base.rejectsDefaultWorkspace() && e.Head.rejectsDefaultWorkspace()
}

func (s *Side) rejectsDefaultWorkspace() bool {
	inDefault := eval.New(s.Tree(), s.Root.Values)
	if inDefault.Survey(); !inDefault.HasFailed() {
		return false
	}
	inAny := eval.New(s.Tree(), s.Root.InAnyWorkspace().Values)
	inAny.Survey()
	return inDefault.FindsNothing(inAny, eval.Keys, eval.Files)
}
