package roots

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

const settingsVersion = 1

var (
	settingsSchema = &hcl.BodySchema{
		Attributes: []hcl.AttributeSchema{{Name: "format_version"}, {Name: "fail_on"}},
		Blocks:     []hcl.BlockHeaderSchema{{Type: "roots"}, {Type: "root", LabelNames: []string{"pattern"}}},
	}
	rootsSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "include"}, {Name: "ignore"}}}
	rootSchema  = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "environments"}, {Name: "var_files"}, {Name: "workspace"}, {Name: "env_vars"}}}
)

// A settingsDecoder collects the diagnostics of one file.
type settingsDecoder struct{ diags hcl.Diagnostics }

// decodeSettings returns its diagnostics in the file's order.
func decodeSettings(body *hclsyntax.Body, kinds []string) (Settings, hcl.Diagnostics) {
	// The keys of a newer format are not mistakes, so its version is all to report.
	if diag := checkVersion(body); diag != nil {
		return Settings{}, hcl.Diagnostics{diag}
	}
	var d settingsDecoder
	content := d.content(body, settingsSchema)
	s := Settings{FailOn: d.list(content.Attributes["fail_on"], func(kind string, at hcl.Range) string {
		if kinds != nil && !slices.Contains(kinds, kind) {
			d.report(at, "Unknown kind of finding", "%q is not one of: %s.", kind, strings.Join(kinds, ", "))
		}
		return kind
	})}
	for _, block := range content.Blocks.OfType("roots") {
		attrs := d.content(block.Body, rootsSchema).Attributes
		s.include = append(s.include, d.list(attrs["include"], d.pattern)...)
		s.ignore = append(s.ignore, d.list(attrs["ignore"], d.pattern)...)
	}
	for _, block := range content.Blocks.OfType("root") {
		s.blocks = append(s.blocks, d.rootBlock(block))
	}
	slices.SortStableFunc(d.diags, func(a, b *hcl.Diagnostic) int { return cmp.Compare(a.Subject.Start.Byte, b.Subject.Start.Byte) })
	return s, d.diags
}

func (d *settingsDecoder) rootBlock(block *hcl.Block) rootBlock {
	attrs := d.content(block.Body, rootSchema).Attributes
	b := rootBlock{
		pattern: d.pattern(block.Labels[0], block.LabelRanges[0]), at: block.LabelRanges[0],
		environments: d.expression(attrs["environments"], "name", "dir"),
		varFiles:     d.expression(attrs["var_files"], "name", "dir", "environment"),
		workspace:    d.expression(attrs["workspace"], "name", "dir", "environment"),
		envVars:      d.expression(attrs["env_vars"], "name", "dir", "environment"),
	}
	if list, ok := b.varFiles.(*hclsyntax.TupleConsExpr); ok {
		for _, item := range list.Exprs {
			if file, ok := config.String(item); ok && !isRelativePath(file) {
				d.report(item.Range(), "Invalid var file", "%q is not a slash-separated path relative to the root.", file)
			}
		}
	}
	return b
}

// expression returns an optional argument, which may refer to some names.
func (d *settingsDecoder) expression(attr *hcl.Attribute, names ...string) config.Expr {
	if attr == nil {
		return nil
	}
	for _, traversal := range attr.Expr.Variables() {
		if !slices.Contains(names, traversal.RootName()) {
			d.report(traversal.SourceRange(), "Unknown name", "%q is not one that %s can read: %s.", traversal.RootName(), attr.Name, strings.Join(names, ", "))
		}
	}
	return attr.Expr.(config.Expr)
}

func checkVersion(body *hclsyntax.Body) *hcl.Diagnostic {
	attr, ok := body.Attributes["format_version"]
	if !ok {
		return settingError(body.MissingItemRange(), "Missing format version", "Add format_version = %d.", settingsVersion)
	}
	if literal, ok := attr.Expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.Number {
		switch version, _ := literal.Val.AsBigFloat().Float64(); {
		case version == settingsVersion:
			return nil
		case version > settingsVersion:
			return settingError(attr.Expr.Range(), "Newer format version", "This refgraph reads version %d; upgrade it.", settingsVersion)
		}
	}
	return settingError(attr.Expr.Range(), "Invalid format version", "Write format_version = %d.", settingsVersion)
}

func (d *settingsDecoder) content(body hcl.Body, schema *hcl.BodySchema) *hcl.BodyContent {
	content, diags := body.Content(schema)
	d.diags = append(d.diags, diags...)
	return content
}

// list returns an optional list of literal strings, each passed through check.
func (d *settingsDecoder) list(attr *hcl.Attribute, check func(string, hcl.Range) string) []string {
	if attr == nil {
		return nil
	}
	items, diags := hcl.ExprList(attr.Expr)
	if diags.HasErrors() {
		d.report(attr.Expr.Range(), "List required", `Write %s = ["...", "..."].`, attr.Name)
	}
	var values []string
	for _, item := range items {
		template, ok := item.(*hclsyntax.TemplateExpr)
		if !ok || !template.IsStringLiteral() {
			d.report(item.Range(), "String required", "Each element of %s is a quoted string without interpolation.", attr.Name)
			continue
		}
		value, _ := template.Value(nil) // a literal cannot fail
		values = append(values, check(value.AsString(), item.Range()))
	}
	return values
}

func (d *settingsDecoder) pattern(pattern string, at hcl.Range) string {
	clean := path.Clean(pattern)
	if pattern == "" || !fs.ValidPath(clean) || !doublestar.ValidatePattern(clean) {
		d.report(at, "Invalid pattern", `%q is not a glob of directories under this file's, such as "envs/*" or "**/examples/**".`, pattern)
	}
	return clean
}

func isRelativePath(file string) bool {
	return file != "" && !path.IsAbs(file) && !strings.Contains(file, `\`)
}

func (d *settingsDecoder) report(at hcl.Range, summary, format string, args ...any) {
	d.diags = append(d.diags, settingError(at, summary, format, args...))
}

func settingError(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}
}
