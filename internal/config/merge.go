package config

import (
	"path"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
)

// blockKinds holds the blocks that declare one named object.
var blockKinds = map[string]addrs.Kind{
	"resource": addrs.Resource, "data": addrs.Data, "ephemeral": addrs.Ephemeral, "action": addrs.Action,
	"variable": addrs.Variable, "output": addrs.Output, "module": addrs.ModuleCall,
	"provider": addrs.Provider, "check": addrs.Check,
}

// A merger gathers a directory's files into one module.
type merger struct {
	*Module
	newer []*Block // top-level blocks that this language version lacks
}

func newModule(dir string, files []*file) *Module {
	m := &merger{Module: &Module{Dir: dir, files: files, byName: map[Name]*Object{}}}
	for _, override := range []bool{false, true} {
		for _, f := range files {
			if IsOverride(f.name) == override {
				m.addFile(f, override)
			}
		}
	}
	for _, o := range m.Objects {
		m.decode(o)
	}
	m.declareSettings()
	return m.Module
}

func (m *merger) report(d Diagnostic) { m.Diagnostics = append(m.Diagnostics, d) }

func (m *merger) addFile(f *file, override bool) {
	m.Diagnostics = append(m.Diagnostics, f.diagnostics...)
	if f.partial || slices.ContainsFunc(f.diagnostics, func(d Diagnostic) bool { return d.Incomplete }) {
		m.broken = append(m.broken, f)
	}
	for _, a := range f.body.Attrs {
		if InJSON(a.Expr) {
			m.addNewer(&Block{Type: a.Name, Body: Body{Attrs: []*Attr{a}}, Range: a.Range})
			continue
		}
		m.report(Errorf("invalid-block", a.Range, "Argument %q outside a block", a.Name).
			Because("A configuration file holds only blocks. Values for variables belong in a .tfvars file."))
	}
	for _, b := range f.body.Blocks {
		m.addBlock(b, override)
	}
}

func (m *merger) addBlock(b *Block, override bool) {
	switch b.Type {
	case "check", "moved", "import", "removed":
		if override {
			m.report(Errorf("invalid-override", b.Range, "A %s block cannot be in an override file", b.Type))
			return
		}
	}
	switch b.Type {
	case "locals":
		for _, a := range b.Body.Attrs {
			m.declare(&Object{Name: Name{Kind: addrs.Local, Name: a.Name}, Range: a.Range, Value: a.Expr}, override)
		}
	case "terraform":
		m.addSettings(b.Body, override)
	case "moved", "removed":
		m.addRefactoring(b)
	case "import":
		m.addImport(b)
	default:
		if kind, ok := blockKinds[b.Type]; ok {
			m.addNamed(kind, b, override)
		} else {
			m.addNewer(b)
		}
	}
}

func (m *merger) addNewer(b *Block) {
	if b.Type == "language" {
		return // OpenTofu's: versions and keywords, and no references
	}
	m.newer = append(m.newer, b)
	m.report(Warningf("unknown-block", b.Range, "Unknown block type %q", b.Type).
		Because("It may be from a newer language version. Its references still count."))
}

func (m *merger) addNamed(kind addrs.Kind, b *Block, override bool) *Object {
	want, form := 1, "one label, its name"
	if kind.HasType() {
		want, form = 2, "two labels, its type and its name"
	}
	if len(b.Labels) != want {
		m.report(Errorf("invalid-block", b.Range, "A %s block takes %s", b.Type, form).Unread())
		return nil
	}
	o := &Object{Name: Name{Kind: kind, Name: b.Labels[want-1]}, Range: b.Range, Written: b.Body}
	if kind.HasType() {
		o.Type = b.Labels[0]
	}
	if alias := Keyword(b.Body.Expr("alias")); kind == addrs.Provider && alias != "" {
		o.Name.Name += "." + alias
	}
	if kind == addrs.Check {
		for _, nested := range b.Body.BlocksOf("data") {
			if data := m.addNamed(addrs.Data, nested, false); data != nil {
				data.InCheck = o.Name.Name
			}
		}
	}
	m.declare(o, override)
	return o
}

func (m *merger) declare(o *Object, override bool) {
	base := m.byName[o.Name]
	_, alias := splitProvider(o.Name.Name)
	switch {
	case base != nil && override:
		m.override(base, o)
		return
	case base != nil:
		m.report(Errorf("duplicate", o.Range, "%s is declared twice", o.Name).
			Because("The first declaration, at %s, is the one in the graph.", place(base.Range)).Unread())
		return
	case override && (o.Kind != addrs.Provider || alias != ""):
		m.report(Errorf("invalid-override", o.Range, "There is no %s to override", o.Name).
			Because("An override file can only change what another file declares."))
	}
	o.Index = len(m.Objects)
	m.Objects = append(m.Objects, o)
	m.byName[o.Name] = o
}

func place(r hcl.Range) string { return path.Base(r.Filename) + ":" + strconv.Itoa(r.Start.Line) }

// addSettings keeps one required_providers block, merged by name.
func (m *merger) addSettings(body Body, override bool) {
	required := &Block{Type: "required_providers"}
	for _, b := range slices.Concat(m.Settings.BlocksOf(required.Type), body.BlocksOf(required.Type)) {
		required.Body, required.Range = overrideBody(required.Body, b.Body), b.Range
	}
	base, body := m.Settings.Without(required.Type), body.Without(required.Type)
	switch {
	case !override:
		m.Settings = base.join(body)
	case len(body.BlocksOf("backend"))+len(body.BlocksOf("cloud")) > 0:
		m.Settings = overrideBody(base.Without("backend", "cloud"), body)
	default:
		m.Settings = overrideBody(base, body)
	}
	if len(required.Body.Attrs) > 0 {
		m.Settings.Blocks = append(m.Settings.Blocks, required)
	}
}

// declareSettings gives the references in the terraform block and in newer
// blocks an object to belong to.
func (m *merger) declareSettings() {
	for _, b := range slices.Concat(m.Settings.Without("required_providers").Blocks, m.newer) {
		meta := Meta{Role: Unchecked, Path: addrs.Path{addrs.Name(b.Type)}, Body: b.Body, Range: b.Range}
		if !slices.ContainsFunc(m.UsesIn(b.Body), func(u Use) bool { return m.Lookup(u.Name) != nil }) {
			continue
		}
		if m.byName[SettingsName] == nil {
			m.declare(&Object{Name: SettingsName, Range: b.Range}, false)
		}
		settings := m.byName[SettingsName]
		settings.Meta = append(settings.Meta, meta)
	}
}
