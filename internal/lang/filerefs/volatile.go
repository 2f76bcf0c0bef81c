package filerefs

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

var volatileCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(` + strings.Join(funcs.Volatile(), "|") + `)\s*\(`)
})

// RendersVolatile reports whether a call in one module of the tree may render a
// template that calls a function which gives another value in every plan.
func (n *Namer) RendersVolatile(f *trace.FileCall, in *config.Tree) bool {
	call, isCall := f.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall {
		return false
	}
	needs := funcs.Lookup(config.FunctionName(call)).Needs
	if needs != funcs.TemplateFile {
		return needs == funcs.TemplateText // its text can come from anywhere
	}
	return slices.ContainsFunc(n.Reads(f, in), func(r Read) bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		return isAnyFile(r.FileName) || slices.ContainsFunc(n.match(r.FileName), n.holdsVolatileCall)
	})
}

func (n *Namer) holdsVolatileCall(file string) bool {
	content := n.content(file)
	return content != nil && volatileCall().MatchString(content.AsString())
}
