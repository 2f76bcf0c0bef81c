package terragrunt

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// definition follows a reference to the expression that it stands for, through
// locals and other files. It returns e itself where it cannot.
func (f *file) definition(e config.Expr) (*file, config.Expr) {
	if in, defined := f.follow(e, nil); defined != nil {
		return in, defined
	}
	return f, config.Unwrap(e)
}

func (f *file) follow(e config.Expr, rest addrs.Path) (*file, config.Expr) {
	if !f.unit.step() {
		return nil, nil
	}
	switch e := config.Unwrap(e).(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return f.follow(e.Source, config.PathOf(e.Traversal).Join(rest...))
	case *hclsyntax.ScopeTraversalExpr:
		rest = config.PathOf(e.Traversal[1:]).Join(rest...)
		switch root := e.Traversal.RootName(); {
		case root == "local":
			return f.followMember(addrs.Path{addrs.Name("locals")}.Join(rest...))
		case root == "include" && f.exposed("") != nil:
			return f.exposed("").followMember(rest)
		case root == "include" && f.exposed(nameAt(rest, 0)) != nil:
			return f.exposed(nameAt(rest, 0)).followMember(rest[1:])
		}
		return nil, nil
	case *hclsyntax.FunctionCallExpr:
		if e.Name == readConfig && len(e.Args) > 0 {
			if names, exact := f.candidates(e.Args[0], f.dir()); exact && len(names) == 1 && f.unit.exists(names[0]) {
				return f.unit.readConfiguration(f.unit.configurationAt(names[0])).followMember(rest)
			}
		}
	}
	if len(rest) > 0 {
		return nil, nil
	}
	return f, config.Unwrap(e)
}

func (f *file) followMember(rest addrs.Path) (*file, config.Expr) {
	switch local := f.locals[nameAt(rest, 1)]; {
	case nameAt(rest, 0) == "locals" && local != nil && !f.entered["local."+local.Name]:
		return f.follow(local.Expr, rest[2:])
	case nameAt(rest, 0) == "inputs" && len(f.includes) == 0:
		return f.follow(f.body.Expr("inputs"), rest[1:])
	}
	return nil, nil
}

func nameAt(path addrs.Path, i int) string {
	if i >= len(path) {
		return ""
	}
	name, _ := path[i].(addrs.Name)
	return string(name)
}

// maxTexts is how many alternatives are kept apart.
const maxTexts = 64

// texts returns what a string may be: one text where it is known, and otherwise
// one for each branch, with holes.
func (f *file) texts(e config.Expr) (found []string, exact bool) {
	if v, err := f.evaluate(e); err == nil {
		if t, known := text(v); known {
			return []string{t}, true
		}
	}
	in, defined := f.definition(e)
	if !f.unit.step() {
		return []string{partial.Hole}, false
	}
	found = in.branches(defined)
	if len(found) > maxTexts {
		found = append(found[:maxTexts], partial.Hole)
	}
	return found, false
}

func (f *file) branches(e config.Expr) (found []string) {
	of := func(e config.Expr) []string {
		texts, _ := f.texts(e)
		return texts
	}
	switch e := e.(type) {
	case *hclsyntax.TemplateExpr:
		found = []string{""}
		for _, part := range e.Parts {
			found = product(found[:min(len(found), maxTexts)], of(part))
		}
		return found
	case *hclsyntax.ConditionalExpr:
		switch condition := of(e.Condition); {
		case slices.Equal(condition, []string{"true"}):
			return of(e.TrueResult)
		case slices.Equal(condition, []string{"false"}):
			return of(e.FalseResult)
		}
		return slices.Concat(of(e.TrueResult), of(e.FalseResult))
	case *hclsyntax.FunctionCallExpr:
		switch {
		case e.Name == "get_env" && len(e.Args) == 2:
			return append(of(e.Args[1]), partial.Hole)
		case e.Name == "find_in_parent_folders" && len(e.Args) > 0:
			for _, dir := range ancestors(f.dir(), f.unit.top) {
				found = append(found, f.unit.absolute(dir)+"/")
			}
			return product(found, of(e.Args[0]))
		}
	}
	return []string{partial.Hole}
}

func product(heads, tails []string) (joined []string) {
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}

// candidates returns the path that an expression names from dir or, where it
// is not known, the files that fit what is.
func (f *file) candidates(e config.Expr, dir string) (names []string, exact bool) {
	texts, exact := f.texts(e)
	if !exact {
		return f.unit.matches(texts, dir), false
	}
	if name, inside := f.unit.join(dir, texts[0]); inside {
		names = []string{name}
	}
	return names, true
}

// matches returns the files that texts with holes may name from dir, sorted. A
// hole may hold slashes, and one at the start of a path may be any directory.
func (u *Unit) matches(texts []string, dir string) (names []string) {
	for _, t := range texts {
		name, inside := u.join(dir, t)
		pattern := datafiles.Escape(name)
		if rest, isAnywhere := strings.CutPrefix(t, partial.Hole+"/"); isAnywhere {
			pattern = path.Join(datafiles.Escape(u.boundary), "**", datafiles.Escape(path.Clean("/"+rest)))
			inside = true
		}
		if !inside || t == partial.Hole {
			continue
		}
		found, err := u.glob(partial.Fill(pattern, "{*,*/**/*}"))
		if err != nil {
			found, _ = u.glob(partial.Fill(pattern, "*")) // with too many holes; what cannot be listed is no match
		}
		names = append(names, slices.DeleteFunc(found, func(name string) bool { return strings.Contains(name, "/"+cacheDir+"/") })...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
