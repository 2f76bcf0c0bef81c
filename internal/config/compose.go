package config

import (
	"cmp"
)

// DependencyType is the type of the data source that stands for a dependency of
// a Terragrunt unit. Like a remote state, it has the attribute "outputs".
const DependencyType = "terragrunt_dependency"

// A File is a parsed file, of which with others a module can be composed.
type File struct {
	// Name says whether it is an override file. Its ranges name where it is written.
	Name        string
	Body        Body
	Diagnostics []Diagnostic
	// Partial says that it holds more than Body shows.
	Partial bool
	// Unshown is equal for partial files that hold the same beyond their bodies. It is empty where nothing tells.
	Unshown string
}

func (f *file) public() (File, error) {
	return File{Name: f.name, Body: f.body, Diagnostics: f.diagnostics}, f.err
}

// File reads one file, in the syntax that its name gives. The error is a [*LimitError].
func (l *Loader) File(name string) (File, error) { return l.file(name).public() }

// Parse is [Loader.File] for content that is not in the file system. Origins may be nil.
func (l *Loader) Parse(data []byte, name string, origins Origins) (File, error) {
	return l.cache.files.Get([2]string{"\x02" + name + "\x00" + origins.key(), string(data)}, func() *file {
		f := parseFile(data, name, jsonTop)
		origins.relocate(f)
		return f
	}).public()
}

// ParseValues is [Loader.Parse] for a file of literal arguments.
func (l *Loader) ParseValues(data []byte, name string, origins Origins) (File, error) {
	f := &file{name: name}
	f.body, f.diagnostics, f.err = ParseValues(data, name)
	origins.relocate(f)
	return f.public()
}

// Values is [Source.ReadValues], once for each content.
func (l *Loader) Values(name string) (File, error) {
	data, err := l.ReadFile(name)
	if err != nil {
		return File{}, err
	}
	return l.cache.files.Get([2]string{"\x01" + name, string(data)}, func() *file {
		f := &file{name: name}
		f.body, f.diagnostics, f.err = ParseValues(data, name)
		return f
	}).public()
}

// Compose returns a module that is no one directory's, such as a Terragrunt
// unit's. Terraform runs it in workDir. Beside what its files declare it has
// some objects of kind file, whose values others read as file["NAME"].
//
// The module is the caller's own, to amend until it is first used.
func Compose(dir, workDir string, files []File, objects []*Object) *Module {
	var parts []*file
	for _, f := range files {
		parts = append(parts, &file{name: f.Name, body: f.Body, diagnostics: f.Diagnostics, partial: f.Partial, unshown: f.Unshown})
	}
	m := &merger{Module: newModule(dir, parts)}
	m.workDir = workDir
	for _, o := range objects {
		m.declare(o, false)
	}
	return m.Module
}

// IsComposed reports whether the module comes from [Compose].
func (m *Module) IsComposed() bool { return m.workDir != "" }

// WorkDir returns the directory from which the module's sources and files are named.
func (m *Module) WorkDir() string { return cmp.Or(m.workDir, m.Dir) }

// Path returns what path.module gives.
func (t *Tree) Path() string { return Rel(t.Root().Module.WorkDir(), t.Module.WorkDir()) }
