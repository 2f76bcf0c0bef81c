package eval

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
)

// A Context evaluates expressions that are in no module, such as settings. All
// its evaluations share one budget. It is not safe for concurrent use.
type Context struct {
	Files *datafiles.Reader // for the file functions; may be nil
	// Variable gives the value of a traversal's first name. It may be nil.
	Variable func(name string) (cty.Value, bool)
	// Function is tried before the built-in functions, and may be nil. Its
	// errors are shown, so they must hold no value.
	Function func(name string, args []cty.Value) (v cty.Value, ok bool, err error)
	// Chooser may be shared with other contexts, and may be nil.
	Chooser *Chooser

	ev *Evaluator
}

// Evaluate returns the value of e, with nothing lazy left in it. The error is a *[Failure].
func (c *Context) Evaluate(e config.Expr) (cty.Value, error) {
	if c.ev == nil {
		c.ev = New(nil, Options{Files: c.Files})
		c.ev.context = c
		c.ev.chooser = cmp.Or(c.Chooser, c.ev.chooser)
	}
	v, err := c.ev.budgeted(e.Range(), func() (cty.Value, error) { return (&frame{scope: c.ev.Root}).whole(e) })
	if err != nil {
		return cty.DynamicVal, located(err, e.Range())
	}
	return v, nil
}

// Lazy returns an object, for a [Context], whose attributes are evaluated as they are read.
func Lazy(names []string, attribute func(name string) (cty.Value, error)) cty.Value {
	return lazyValue(onDemand{names, attribute})
}

type onDemand struct {
	names     []string
	attribute func(name string) (cty.Value, error)
}

func (o onDemand) attr(name string) (cty.Value, error) {
	if !slices.Contains(o.names, name) {
		return cty.NilVal, errMember
	}
	return foreign(o.attribute(name))
}

func (o onDemand) all() cty.Value {
	object := map[string]cty.Value{}
	for _, name := range o.names {
		v, err := o.attribute(name)
		abortOnBug(err)
		if err != nil {
			v = cty.DynamicVal.Mark(&Term{op: opVolatile, failure: located(err, hcl.Range{})})
		}
		object[name] = v
	}
	return cty.ObjectVal(object)
}

// foreign is outcome for an error from a context's own code, which may have a place already.
func foreign(v cty.Value, err error) (cty.Value, error) {
	abortOnBug(err)
	if f, ok := errors.AsType[*Failure](err); ok && f.cause != nil {
		return v, f
	} else if ok {
		return v, &Failure{f.Range, f.Reason, errFailed}
	}
	return outcome(v, err)
}
