package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

const header = `# How the roots are run, as far as refgraph init could tell. Check each value:
# a review is a proof only for the environments that it knows.
format_version = 1
`

// maxListed is how many values a comment lists.
const maxListed = 8

// A writer makes the text of the settings.
type writer struct {
	strings.Builder
	dir   string // of the settings
	roots []*root
}

func write(dir string, all []*root) Suggestion {
	w := writer{dir: dir, roots: all}
	w.WriteString(header)
	s := Suggestion{Roots: len(all)}
	byBody := map[string][]*root{}
	byStub := map[string][]*root{}
	var bodies []string
	for _, r := range all {
		if body := r.body(); body != "" {
			if byBody[body] == nil {
				bodies = append(bodies, body)
			}
			byBody[body] = append(byBody[body], r)
			s.Configured++
		}
		for _, name := range r.unfound() {
			byStub[name] = append(byStub[name], r)
		}
	}
	for _, body := range bodies {
		w.block(body, byBody[body])
	}
	for _, name := range slices.Sorted(maps.Keys(byStub)) {
		w.stub(name, byStub[name])
	}
	if s.Stubs = len(byStub); len(bodies)+s.Stubs == 0 {
		w.WriteString("\n# No root reads its workspace, or an environment variable that a pipeline sets.\n")
	}
	s.Text = hclwrite.Format([]byte(w.String()))
	return s
}

// body returns the arguments of the root's block, or "".
func (r *root) body() string {
	var body, envVars strings.Builder
	isDefault := len(r.environments) == 1 && r.environments[0].name == roots.DefaultEnvironment
	if len(r.inferred) == 0 && len(r.environments) > 0 && !isDefault {
		var names []string
		for _, e := range r.environments {
			names = append(names, quote(e.name))
		}
		fmt.Fprintf(&body, "environments = [%s]\n", strings.Join(names, ", "))
	}
	for _, name := range r.names() {
		switch e := r.expression(name); {
		case e == "":
		case r.variables[name].isWorkspace:
			fmt.Fprintf(&body, "workspace = %s\n", e)
		default:
			fmt.Fprintf(&envVars, "%s = %s\n", key(name), e)
		}
	}
	if envVars.Len() > 0 {
		fmt.Fprintf(&body, "env_vars = {\n%s}\n", envVars.String())
	}
	return body.String()
}

// expression returns what gives a variable its value in each environment, or "".
func (r *root) expression(name string) string {
	if segment := r.variables[name].segment; segment > 0 {
		return fmt.Sprintf(`split("/", dir)[%d]`, segment-1)
	}
	var entries []string
	isName, isConstant := true, true
	for _, e := range r.environments {
		v := e.values[name]
		isName = isName && v.text == e.name
		isConstant = isConstant && v.text == r.environments[0].values[name].text
		if v.text != "" {
			entries = append(entries, fmt.Sprintf("%s = %s", key(e.name), quote(v.text)))
		}
	}
	switch {
	case len(entries) == 0:
		return ""
	case isName:
		return "environment"
	case isConstant:
		return quote(r.environments[0].values[name].text)
	case len(entries) <= 3:
		return fmt.Sprintf("lookup({ %s }, environment, null)", strings.Join(entries, ", "))
	}
	return fmt.Sprintf("lookup({\n%s\n}, environment, null)", strings.Join(entries, "\n"))
}

// unfound returns the variables that matter, and that some environment has no value for.
func (r *root) unfound() []string {
	return slices.DeleteFunc(r.names(), func(name string) bool {
		v := r.variables[name]
		lacks := len(r.environments) == 0 || slices.ContainsFunc(r.environments, func(e environment) bool { return e.values[name].text == "" })
		matters := !v.isInput || len(v.picks) > 0
		return v.segment > 0 || !lacks || !matters
	})
}

func (w *writer) block(body string, group []*root) {
	w.WriteByte('\n')
	said := map[string]bool{}
	for _, r := range group {
		for _, name := range r.names() {
			for _, v := range r.used(name) {
				if what := fmt.Sprintf("%s is %s", r.variables[name].title(name), quote(v.text)); !said[what] {
					said[what] = true
					fmt.Fprintf(w, "# %s: %s\n", what, w.place(v.at))
				}
			}
		}
	}
	for _, pattern := range w.patterns(group) {
		fmt.Fprintf(w, "root %s {\n%s}\n", quote(pattern), body)
	}
}

// used returns the values that the root's block gives a variable, where they were found.
func (r *root) used(name string) (values []value) {
	v := r.variables[name]
	if v.segment > 0 {
		folder := strings.Split(r.path, "/")[v.segment-1]
		return slices.DeleteFunc(slices.Concat(r.given(name), v.picks), func(found value) bool { return found.text != folder })
	}
	for _, e := range r.environments {
		if found := e.values[name]; found.text != "" {
			values = append(values, found)
		}
	}
	return values
}

func (v *variable) title(name string) string {
	if v.isWorkspace {
		return "The workspace"
	}
	return printable(name)
}

// stub writes, as a comment, a block for a person to complete.
func (w *writer) stub(name string, group []*root) {
	v := group[0].variables[name]
	fmt.Fprintf(w, "\n# %s is read at %s", v.title(name), w.place(v.at))
	if v.isSecret {
		w.WriteString(". It may be a secret, so it stays unknown.\n")
		return
	}
	if lacking := lackedIn(name, group); len(lacking) > 0 {
		fmt.Fprintf(w, ".\n# No value was found for %s; add it above.\n", text.SomeOf(lacking, maxListed, ", ", quote))
		return
	}
	group = slices.DeleteFunc(group, func(r *root) bool { return r.expression(name) != "" })
	var seen []value
	for _, r := range group {
		for _, found := range slices.Concat(r.given(name), r.variables[name].picks) {
			if !holds(seen, found.text) {
				seen = append(seen, found)
			}
		}
	}
	w.WriteString(".\n# Nothing says what it is")
	if len(seen) > 0 {
		fmt.Fprintf(w, "; it may be %s", text.SomeOf(seen, maxListed, ", ", func(v value) string { return quote(v.text) }))
	}
	w.WriteString(".\n")
	argument := fmt.Sprintf("env_vars = { %s = %s }", key(name), quote(v.fallback.text))
	if v.isWorkspace {
		argument = "workspace = environment"
		if len(group[0].inferred)+len(group[0].environments) == 0 {
			argument = "environments = []\n#   workspace    = environment"
		}
	}
	for _, pattern := range w.patterns(group) {
		fmt.Fprintf(w, "# root %s {\n#   %s\n# }\n", quote(pattern), argument)
	}
}

// lackedIn returns the environments that lack a variable, if each of some roots has it in others.
func lackedIn(name string, group []*root) (lacking []string) {
	for _, r := range group {
		if r.expression(name) == "" {
			return nil
		}
		for _, e := range r.environments {
			if e.values[name].text == "" && !slices.Contains(lacking, e.name) {
				lacking = append(lacking, e.name)
			}
		}
	}
	return lacking
}

func (w *writer) patterns(group []*root) []string {
	paths := func(roots []*root) (paths []string) {
		for _, r := range roots {
			paths = append(paths, r.path)
		}
		return paths
	}
	return patternsFor(paths(group), paths(w.roots))
}

func (w *writer) place(at hcl.Range) string {
	return fmt.Sprintf("%s:%d", printable(config.Rel(w.dir, at.Filename)), at.Start.Line)
}

// printable keeps a name on the line of its comment.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func quote(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

// key returns a name as that of an object's member.
func key(name string) string {
	if hclsyntax.ValidIdentifier(name) && !slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return name
	}
	return quote(name)
}
