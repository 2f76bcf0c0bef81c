package funcs

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// A Bug is a panic that is refgraph's fault, not the configuration's. It holds no value.
type Bug struct {
	// Place is the function, file and line of refgraph's that panicked, or made the call that did.
	Place string
}

func (b *Bug) Error() string { return "refgraph has a bug in " + b.Place }

// BugOf is for a deferred function that has recovered a panic. It returns nil
// for one that a library raised on purpose, as cty does on values that the
// language rejects.
func BugOf(recovered any) *Bug {
	if bug, ok := recovered.(*Bug); ok {
		return bug
	}
	_, isRuntimeError := recovered.(runtime.Error)
	ours, _, _ := strings.Cut(reflect.TypeFor[Bug]().PkgPath(), "internal/")
	for _, frame := range panicking() {
		if strings.HasPrefix(frame.Function, ours) {
			return &Bug{fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)}
		}
		if !isRuntimeError && !strings.HasPrefix(frame.Function, "sync.") { // which repeats another's panic
			return nil
		}
	}
	return &Bug{"an unknown place"}
}

// panicking returns the calls that led to the panic being handled, innermost first.
func panicking() (calls []runtime.Frame) {
	var counters [64]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters[:])])
	for {
		frame, more := frames.Next()
		calls = append(calls, frame)
		if frame.Function == "runtime.gopanic" {
			calls = nil
		}
		if !more {
			return calls
		}
	}
}

// rescue, when deferred, turns a panic into an error.
func rescue(err *error) {
	recovered := recover()
	if recovered == nil {
		return
	}
	*err = errInvalid
	if bug := BugOf(recovered); bug != nil {
		*err = bug
	}
}
