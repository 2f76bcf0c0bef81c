package filerefs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// A templateSource is a template's text, and the file that its ranges name.
type templateSource struct {
	text, file string
	start      hcl.Pos
}

// A rendering is a template, and the call that gives it its variables.
type rendering struct{ template, call config.Expr }

// renderFiles follows the templates that a name stands for. A name of which
// nothing is known stands for every file already.
func (r *reader) renderFiles(name FileName, f *trace.FileCall, within string) {
	if isAnyFile(name) {
		return
	}
	for _, match := range r.match(name) {
		if content := r.content(match); content != nil && r.isWorthFollowing(text{value: content}) {
			full, _ := r.files.Resolve(match)
			if !name.Guess {
				within = match
			}
			r.render(templateSource{content.AsString(), full, hcl.InitialPos}, f, within)
		}
	}
}

func isAnyFile(name FileName) bool { return name.Guess && path.Base(name.Path) == "**" }

// renderString follows the templates that templatestring can be given, as far as their text is known.
func (r *reader) renderString(s search, f *trace.FileCall, within string) {
	at := f.Expr.Range()
	for _, t := range s.asking(templates).texts(f.Expr.(*hclsyntax.FunctionCallExpr).Args[0], nil, f.Env) {
		r.render(templateSource{t.argument().AsString(), at.Filename, at.Start}, f, within)
	}
}

// render follows the calls in a template. One that comes round again may have
// other variables, so it is followed once more without any.
func (r *reader) render(source templateSource, f *trace.FileCall, within string) {
	template, err := r.tree.Module.Template(source.text, source.file, source.start)
	if err != nil {
		return
	}
	r.isVolatile = r.isVolatile || config.Contains(template, isVolatileCall)
	key := rendering{template, f.Expr}
	r.rendered[key]++
	if times := r.rendered[key]; times <= 2 {
		for _, inner := range f.CallsIn(template, times == 1) {
			r.call(inner, within)
		}
	}
}

// fileCall starts with a literal, so that a large text is searched quickly.
var fileCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`file\w*\s*\(`) })

func isVolatileCall(e config.Expr) bool {
	call, isCall := e.(*hclsyntax.FunctionCallExpr)
	return isCall && slices.Contains(funcs.Volatile(), config.FunctionName(call))
}

func mayHoldCallOfNote(template string) bool {
	holds := func(word string) bool { return strings.Contains(template, word) }
	if !holds("${") && !holds("%{") {
		return false
	}
	return holds("templatestring") || fileCall().MatchString(template) || slices.ContainsFunc(funcs.Volatile(), holds)
}

// isWorthFollowing reports whether a text is a template that may read a file, or differ in every plan.
func (n *Namer) isWorthFollowing(t text) bool {
	if t.value == nil {
		return mayHoldCallOfNote(t.raw)
	}
	may, ok := n.isFollowed[t.value]
	if !ok {
		may = t.value.Type() == cty.String && !t.value.IsNull() && mayHoldCallOfNote(t.value.AsString())
		n.isFollowed[t.value] = may
	}
	return may
}

// startsInterpolation reports whether a part of a string has an escaped ${ or %{.
func startsInterpolation(part config.Expr) bool {
	literal, _ := config.String(part)
	return strings.Contains(literal, "${") || strings.Contains(literal, "%{")
}
