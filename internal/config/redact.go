package config

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
)

// secretName matches the names whose text is taken for a secret even where no facts say so, as in a provider block.
var secretName = regexp.MustCompile(`(^|_)(password|passphrase|token|secret|secret_key|private_key|api_key|access_key)$`)

func seemsSecret(name string, value Expr) bool {
	text, _ := String(value)
	return text != "" && secretName.MatchString(name)
}

// SecretVariables returns the names of a module's variables that are sensitive or ephemeral.
func (m *Module) SecretVariables() (names []string) {
	for _, o := range m.OfKind(addrs.Variable) {
		if isSecret(o.Written) {
			names = append(names, o.Name.Name)
		}
	}
	return names
}

// Redact returns the content of a file with *** for what is known to be secret, and
// for the literals that it gives to any of some variables. Unlike [Loader.QuotableLines]
// it leaves all else, so that a diff of it can be read and, with no secret in it, applied.
func (l *Loader) Redact(data []byte, name string, facts ResourceFacts, variables []string) string {
	src := string(Text(data))
	found := &secrets{loader: l, dir: path.Dir(name), facts: facts, onlyKnown: true}
	isValues := !IsConfigFile(path.Base(name))
	body := l.parse(data, name).body
	if isValues && path.Ext(name) == ".json" {
		body, _, _ = ParseValues(data, name) // what does not parse is not edited
	}
	isVariable := func(key string, _ Expr) bool { return slices.Contains(variables, key) }
	eachAttr(body, func(a *Attr) {
		found.inSensitiveCalls(a.Expr)
		found.inNamed(a, seemsSecret)
		if isValues {
			found.inNamed(a, isVariable)
		}
		if at := spanOf(a.Range); a.Name == "source" {
			for _, s := range credentialSpans(src[at.start:at.end]) {
				found.spans = append(found.spans, span{at.start + s.start, at.start + s.end})
			}
		}
	})
	for _, b := range body.Blocks {
		switch {
		case b.Type == "resource":
			found.inArguments(b.Body.Without(metaArguments...), found.schemaOf(b))
		case b.Type == "module":
			eachAttr(b.Body.Without(metaArguments...).Without("source", "version"), func(a *Attr) { found.inNamed(a, isVariable) })
		case b.Type == "variable" && (isSecret(b.Body) || seemsSecret(strings.Join(b.Labels, ""), b.Body.Expr("default"))):
			found.hideLiterals(b.Body.Expr("default"))
		case b.Type == "output" && isSecret(b.Body):
			found.hideLiterals(b.Body.Expr("value"))
		}
	}
	for _, r := range found.whole {
		found.spans = append(found.spans, spanOf(r))
	}
	if len(found.spans) == 0 {
		return string(data)
	}
	mark := strings.TrimSuffix(string(data), strings.TrimPrefix(string(data), "\xef\xbb\xbf"))
	return mark + ShowHidden(hide(string(data[len(mark):]), found.spans))
}

// inNamed hides the literals under the names that match, be they an argument's or those of the items in its value.
func (s *secrets) inNamed(a *Attr, isHidden func(name string, value Expr) bool) {
	if isHidden(a.Name, a.Expr) {
		s.hideLiterals(a.Expr)
		return
	}
	Contains(a.Expr, func(e Expr) bool {
		if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				if key, _ := String(item.KeyExpr); isHidden(key, item.ValueExpr) {
					s.hideLiterals(item.ValueExpr)
				}
			}
		}
		return false
	})
}
