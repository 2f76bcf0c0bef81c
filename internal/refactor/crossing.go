package refactor

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// A crossing is a reference from one module to an object of another.
//
// It hands over only the attribute that is read. Of an object with count or
// for_each, that is the attribute of every instance: the key stays with the
// reader, where a count of zero or a try may guard it.
type crossing struct {
	use    config.Use
	target *config.Object
	// attributes is empty where the whole object is handed over.
	attributes []string
	// last is the last step that the variable or the output stands for, and dropped what else it does.
	last    hcl.Traverser
	dropped *hcl.Range
}

func (x *extraction) crossingOf(a argument, use config.Use, target *config.Object) crossing {
	c := crossing{use: use, target: target, last: use.Steps[len(use.Steps)-len(use.Rest)-1]}
	switch {
	case a.isDependsOn():
		c.last = use.Steps[len(use.Steps)-1]
	case !target.Kind.HasType() && target.Call == nil, target.Enabled != nil:
	case target.Repeated() && x.wholeInstances:
	case target.Repeated():
		c.takeFromInstances(a.Expr)
		x.splitInstances = x.splitInstances || c.dropped != nil
	default:
		c.takeAttributes(a.Expr)
	}
	return c
}

func (c *crossing) takeAttributes(in config.Expr) {
	rest, most := c.use.Rest, 1
	if states.OutputAttributes(c.target.Type) != nil && !c.use.Guarded {
		most = 2 // unless the output may be missing
	} else if len(rest) == 1 && isTried(in, c.use) {
		most = 0 // it is the attribute itself that may be missing
	}
	for _, step := range rest[:min(most, len(rest))] {
		if wordOf(step) == "" {
			break
		}
		c.attributes = append(c.attributes, wordOf(step))
		c.last = step
	}
}

func isTried(in config.Expr, use config.Use) bool {
	return config.Contains(in, func(e config.Expr) bool {
		call, isCall := e.(*hclsyntax.FunctionCallExpr)
		return isCall && slices.Contains([]string{"try", "can"}, config.FunctionName(call)) && call.Range().Overlaps(use.Range)
	})
}

// takeFromInstances finds the attribute after a key or a splat.
func (c *crossing) takeFromInstances(in config.Expr) {
	take := func(step hcl.Traverser, dropped hcl.Range) bool {
		if wordOf(step) != "" {
			c.attributes = []string{wordOf(step)}
			c.dropped = &dropped
		}
		return true
	}
	if rest := c.use.Rest; len(rest) > 0 {
		if len(rest) > 1 {
			take(rest[1], rest[1].SourceRange())
		}
		return
	}
	isUse := func(e config.Expr) bool {
		t, isReference := e.(*hclsyntax.ScopeTraversalExpr)
		return isReference && t.Traversal[0].SourceRange() == c.use.Steps[0].SourceRange()
	}
	config.Contains(in, func(e config.Expr) bool {
		switch e := e.(type) {
		case *hclsyntax.RelativeTraversalExpr:
			index, isIndex := e.Source.(*hclsyntax.IndexExpr)
			return isIndex && isUse(index.Collection) && take(e.Traversal[0], e.Traversal[0].SourceRange())
		case *hclsyntax.SplatExpr:
			each, isSteps := e.Each.(*hclsyntax.RelativeTraversalExpr)
			if !isUse(e.Source) || !isSteps || each.Source != e.Item || c.target.Count == nil {
				return false
			}
			dropped := each.Traversal[0].SourceRange()
			if len(each.Traversal) == 1 {
				dropped.Start = c.last.SourceRange().End // the splat too
			}
			return take(each.Traversal[0], dropped)
		}
		return false
	})
}

// value returns the expression that is handed over, where the target has some name.
func (c crossing) value(name config.Name) string {
	attributes := strings.Join(c.attributes, ".")
	switch {
	case attributes == "":
		return name.String()
	case c.target.Count != nil:
		return name.String() + "[*]." + attributes
	case c.target.ForEach != nil:
		return "{ for key, instance in " + name.String() + " : key => instance." + attributes + " }"
	}
	return name.String() + "." + attributes
}

// rewrite lets the reference read a variable or an output.
func (d *draft) rewrite(c crossing, reference string) {
	d.replaceSteps(c.use.Steps[0], c.last, reference)
	if c.dropped != nil {
		f := d.file(c.dropped.Filename)
		start, end := f.stepSpan(*c.dropped)
		f.replace(start, end, "")
	}
}

var (
	// plainLabels say nothing of what an object is.
	plainLabels = []string{"this", "main", "default", "current", "primary", "self", "example"}
	// vagueNouns end the names of many types, and need the word before them.
	vagueNouns = []string{
		"association", "attachment", "config", "configuration", "definition", "document", "gateway", "group", "identity", "profile", "rule", "table", "version",
	}
)

// names returns what a person might call the variable or the output, the best first: vpc_id, private_subnet_ids.
func (c crossing) names(name config.Name) []string {
	if name.Kind == addrs.Variable || name.Kind == addrs.Local {
		return []string{name.Name, string(name.Kind) + "_" + name.Name}
	}
	var subject, attribute []string
	noun := nounOf(name.Type)
	if !slices.Contains(plainLabels, name.Name) || noun == nil {
		subject = strings.Split(strings.ReplaceAll(name.Name, "-", "_"), "_")
	}
	if noun != nil && !slices.Contains(subject, noun[len(noun)-1]) && !slices.Contains(subject, noun[len(noun)-1]+"s") {
		subject = joinWords(subject, noun)
	}
	if len(c.attributes) > 0 {
		attribute = strings.Split(c.attributes[len(c.attributes)-1], "_")
	}
	short := strings.Join(joinWords(subject, attribute), "_")
	long := strings.Trim(strings.Join(slices.Concat([]string{name.Type, name.Name}, attribute), "_"), "_")
	if c.target.Repeated() {
		return []string{plural(short), plural(long)}
	}
	return []string{short, long}
}

// nounOf returns the words that say what a type is. It is nil where they would say nothing.
func nounOf(typ string) []string {
	words := strings.Split(typ, "_")
	last := len(words) - 1
	switch {
	case last == 0 || words[0] == "terraform" || typ == "null_resource" || states.OutputAttributes(typ) != nil:
		return nil
	case last > 1 && slices.Contains(vagueNouns, words[last]):
		return words[last-1:]
	}
	return words[last:]
}

// joinWords says only once what ends one list and starts the other.
func joinWords(a, b []string) []string {
	for n := min(len(a), len(b)); n > 0; n-- {
		if slices.Equal(a[len(a)-n:], b[:n]) {
			return slices.Concat(a, b[n:])
		}
	}
	return slices.Concat(a, b)
}

func plural(name string) string {
	switch {
	case strings.HasSuffix(name, "ss"):
		return name + "es"
	case strings.HasSuffix(name, "s"):
		return name
	case strings.HasSuffix(name, "cy"), strings.HasSuffix(name, "ry"), strings.HasSuffix(name, "ty"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}
