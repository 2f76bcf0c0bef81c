package states

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/repo/backend"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A State is the stored object that a run writes, or that a data source reads.
type State struct {
	Backend string
	File    string // the backend settings file that completes the block, or ""
	Range   hcl.Range

	dir       string // where a local path starts
	workspace string // a pattern; empty where nothing names it
	settings  map[string]setting
	unread    string // where File cannot be read whole, what tells its content from another
}

// A setting is one argument of a backend. Those of its workspaces block have a dot in their names.
type setting struct {
	pattern  string
	identity string // of its value, as in [eval.Identity]
	hidden   bool
	at       hcl.Range
}

func (s State) get(name, fallback string) string {
	if given, ok := s.settings[name]; ok {
		return given.pattern
	}
	return fallback
}

// set records an argument, or the members of one that is an object.
func (s State) set(name string, v cty.Value, at hcl.Range) {
	plain, marks := v.Unmark()
	switch ty := plain.Type(); {
	case plain.IsKnown() && plain.IsNull():
	case name == "workspaces.tags":
		s.settings[name] = setting{pattern: partial.Hole, identity: eval.Identity(v), at: at}
	case plain.IsKnown() && (ty.IsObjectType() || ty.IsMapType()):
		for key, member := range plain.AsValueMap() {
			s.set(strings.TrimPrefix(name+"."+key, "."), member.WithMarks(marks), at)
		}
	case plain.IsKnown() && name == "workspaces" && plain.CanIterateElements():
		for _, block := range plain.AsValueSlice() {
			s.set(name, block.WithMarks(marks), at)
		}
	case name == "" || name == "workspaces" || name == "endpoints":
		for _, member := range backend.Types[s.Backend].Settings() {
			if strings.HasPrefix(member, name) {
				s.settings[member] = setting{pattern: partial.Hole, identity: eval.Identity(v), at: at}
			}
		}
	default:
		s.settings[name] = setting{patternOf(v), eval.Identity(v), isHidden(v), at}
	}
}

// isHidden reports whether any known part of a value may not be printed.
func isHidden(v cty.Value) bool {
	return eval.Hidden(v) || slices.ContainsFunc(eval.Parts(v), eval.Hidden)
}

func (s State) setBody(prefix string, body config.Body, evaluate func(config.Expr) cty.Value) {
	for _, a := range body.Attrs {
		s.set(prefix+a.Name, evaluate(a.Expr), a.Range)
	}
	for _, block := range body.Blocks {
		s.setBody(prefix+block.Type+".", block.Body, evaluate)
	}
}

func (s State) where() []string { return backend.Types[s.Backend].Where(s.get) }

// objectIn returns the pattern of the object's name in a workspace, or "" where there is none.
func (s State) objectIn(workspace string, get backend.Getter) string {
	b, ok := backend.Types[s.Backend]
	if !ok {
		return ""
	}
	name := b.Object(get, workspace)
	if s.Backend == "local" && !path.IsAbs(name) && !strings.HasPrefix(name, partial.Hole) {
		return path.Join(s.dir, name)
	}
	return name
}

func (s State) object() string {
	return s.objectIn(cmp.Or(s.workspace, backend.DefaultWorkspace), s.get)
}

// isAnonymous reports whether too little of the object's name is known to look for it.
func (s State) isAnonymous() bool {
	b, ok := backend.Types[s.Backend]
	return !ok || s.get(b.Naming[0], "") == partial.Hole || b.Object(s.get, cmp.Or(s.workspace, backend.DefaultWorkspace)) == partial.Hole
}

// isTagged reports whether the state is a hosted workspace that nothing in the repository names.
func (s State) isTagged() bool {
	return backend.IsHosted(s.Backend) && s.workspace == "" && s.objectIn(partial.Hole, s.get) == partial.Hole
}

// String returns the backend and the object's name, with * for what is unknown or may not be printed.
func (s State) String() string {
	get := func(name, fallback string) string {
		switch given := s.settings[name]; {
		case given.hidden:
			return partial.Hole
		case s.Backend == "http" && name == "address":
			return withoutCredentials(partial.Fill(s.get(name, fallback), "*"))
		}
		return s.get(name, fallback)
	}
	workspace := cmp.Or(s.workspace, backend.DefaultWorkspace)
	if s.settings["workspace"].hidden {
		workspace = partial.Hole
	}
	b := backend.Types[s.Backend]
	parts := b.Where(get)[:len(b.Store)]
	if backend.IsHosted(s.Backend) {
		parts = parts[:1]
	}
	name := strings.Join(append(parts, cmp.Or(s.objectIn(workspace, get), s.objectIn(partial.Hole, get), partial.Hole)), "/")
	if endpoint := b.Endpoint(get); endpoint != "" {
		name += " at " + endpoint
	}
	return partial.Fill(s.Backend+":"+name, "*")
}

// writtenBy returns what a run writes: a state for each backend settings file, or else one.
func writtenBy(r *roots.Loaded) []State {
	ev, tree := r.Evaluator(), r.Config.Root
	workspace := r.Values.Workspace
	if r.Values.UnknownWorkspace {
		workspace = partial.Hole
	}
	return statesOf(r.Layout, tree.Module, r.Environment.BackendFiles, workspace, func(e config.Expr) cty.Value { return ev.Evaluate(tree, e) })
}

func statesOf(l *roots.Layout, m *config.Module, files []string, workspace string, evaluate func(config.Expr) cty.Value) (states []State) {
	if len(files) == 0 {
		files = []string{""}
	}
	for _, file := range files {
		s := State{Backend: "local", File: file, dir: m.Dir, workspace: workspace, settings: map[string]setting{}}
		for _, block := range backendBlocks(m) {
			s.Backend = cmp.Or(strings.Join(block.Labels, " "), block.Type)
			s.Range = block.Range
			s.setBody("", block.Body, evaluate)
		}
		if file != "" {
			s.readFile(l)
		}
		states = append(states, s)
	}
	return states
}

// readFile adds the settings in the state's file. One that is not plain
// arguments is often a template, which a script fills in.
func (s *State) readFile(l *roots.Layout) {
	body, isWhole := l.Arguments(s.File)
	isWhole = isWhole && !slices.ContainsFunc(body.Attrs, func(a *config.Attr) bool { return !literal(a.Expr).IsWhollyKnown() })
	s.setBody("", body, literal)
	if !isWhole {
		data, err := l.ReadFile(s.File)
		s.unread = fmt.Sprint(string(config.Text(data)), err)
	}
}

func backendBlocks(m *config.Module) []*config.Block {
	return slices.Concat(m.Settings.BlocksOf("backend"), m.Settings.BlocksOf("cloud"))
}

// literal evaluates an expression that refers to nothing. Any other is unknown.
func literal(e config.Expr) cty.Value {
	if v, err := new(eval.Context).Evaluate(e); err == nil {
		return v
	}
	return eval.Unknown("an expression")
}

// withoutCredentials returns an address less its user and its query.
func withoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "*"
	}
	return u.Host + u.Path
}

// patternOf returns the text of a value, as far as it is known.
func patternOf(v cty.Value) string {
	parts := eval.Parts(v)
	if len(parts) < 2 {
		v, _ = v.UnmarkDeep()
		return partial.Of(v)
	}
	var pattern strings.Builder
	for _, part := range parts {
		pattern.WriteString(patternOf(part))
	}
	return pattern.String()
}
