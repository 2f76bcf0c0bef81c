package terragrunt

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A file is one configuration or var file, as one unit sees it.
type file struct {
	unit *Unit
	name string // as the configuration reaches it
	// stored is the path that its content has, after links and stacks.
	stored string
	body   config.Body
	// unread holds why it could not be read whole.
	unread []config.Diagnostic

	// includer is the file that includes it; nil for a unit's and one that is read.
	includer *file
	includes []include
	values   *passed
	// autoinclude wins over a unit's own file. It may be nil.
	autoinclude *file
	// outer is set for an autoinclude block, which lies at a path within that file and has its names.
	outer  *file
	within addrs.Path
	inner  map[*config.Block]*file // the reverse
	// placed holds the directories of a stack's components, by type and label.
	placed map[string]map[string]string

	context    *eval.Context // whose budget its expressions share
	localNames []string      // sorted
	locals     map[string]*config.Attr
	known      map[string]cty.Value // of locals; NilVal while one is evaluated
	layered    []cty.Value          // its own inputs, once known
	depends    *[]*dependency       // once known
	// entered holds the parts that are being evaluated.
	entered map[string]bool
	// opened holds the files that each function has read.
	opened map[string][]string
}

// maxFiles bounds the configuration files of one unit.
const maxFiles = 1000

// open returns a file, whose errors are the unit's.
func (u *Unit) open(name string, includer *file) *file {
	f := u.peek(name, includer, u.parseConfiguration)
	for _, d := range f.unread {
		u.report(d)
	}
	return f
}

type parser func(stored string) (config.Body, []config.Diagnostic, error)

func (u *Unit) parseConfiguration(stored string) (config.Body, []config.Diagnostic, error) {
	parsed, err := u.loader.File(stored)
	if path.Ext(stored) == ".json" {
		parsed.Body = withBlocks(parsed.Body, "")
	}
	return parsed.Body, parsed.Diagnostics, err
}

func (u *Unit) parseValues(stored string) (config.Body, []config.Diagnostic, error) {
	parsed, err := u.loader.Values(stored)
	return parsed.Body, parsed.Diagnostics, err
}

// peek returns a file that the unit may not read after all.
func (u *Unit) peek(name string, includer *file, parse parser) *file {
	if i := slices.IndexFunc(u.files, func(f *file) bool { return f.name == name && f.includer == includer }); i >= 0 {
		return u.files[i]
	}
	f := &file{
		unit: u, name: name, stored: u.stored(name), includer: includer,
		locals: map[string]*config.Attr{}, known: map[string]cty.Value{}, entered: map[string]bool{}, opened: map[string][]string{},
		inner: map[*config.Block]*file{},
	}
	if len(u.files) == maxFiles {
		u.fatal = &config.LimitError{Where: path.Base(name), Limit: "1,000 Terragrunt files for a unit"}
		return f
	}
	u.files = append(u.files, f)
	u.read[f.stored] = true
	resolved, err := u.resolve(name)
	if err == nil {
		f.stored = resolved
		u.read[resolved] = true
		f.body, f.unread, err = parse(resolved)
	}
	if _, overLimit := errors.AsType[*config.LimitError](err); overLimit {
		u.fatal = err
	}
	if err != nil {
		f.unread = []config.Diagnostic{config.Unreadable(f.stored, err)}
	}
	if len(f.unread) > 0 {
		f.body = config.Body{} // what is left would only add errors
	}
	for _, b := range f.body.BlocksOf("locals") {
		for _, a := range b.Body.Attrs {
			f.locals[a.Name] = a
		}
	}
	f.localNames = slices.Sorted(maps.Keys(f.locals))
	return f
}

// top returns the file that Terragrunt was asked to read.
func (f *file) top() *file {
	if f.includer != nil {
		return f.includer
	}
	return f
}

// merger returns the file into which f is merged, whose dependencies and features it reads.
func (f *file) merger() *file {
	if f.outer != nil && f.unit.main != nil {
		return f.unit.main
	}
	return f.top()
}

// noteOpened records that a function has read some files.
func (f *file) noteOpened(function string, names ...string) {
	all := append(f.opened[function], names...)
	slices.Sort(all)
	f.opened[function] = slices.Compact(all)
}

// dir returns what get_terragrunt_dir gives, from which most paths start.
func (f *file) dir() string { return path.Dir(f.top().name) }

// once guards the evaluation of a part against reading itself.
func (f *file) once(part string, at hcl.Range, evaluate func()) {
	if f.entered[part] {
		f.unit.report(config.Errorf("cycle", at, "Cycle: %s reads itself", part).
			Because("A value cannot be made from itself, directly or through others.").Unread())
		return
	}
	f.entered[part] = true
	evaluate()
	delete(f.entered, part)
}
