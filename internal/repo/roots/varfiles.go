package roots

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// IsVarFile reports whether a name is that of a file of variables' values.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// isAutomatic reports whether Terraform loads a file unasked, when it runs in its directory.
func isAutomatic(name string) bool {
	return IsVarFile(name) && (stemOf(name) == "terraform" || strings.HasSuffix(stemOf(name), ".auto"))
}

func stemOf(file string) string {
	name := strings.TrimSuffix(path.Base(file), ".json")
	return strings.TrimSuffix(name, path.Ext(name))
}

// infer returns the environments that a root's var files suggest.
func (l *Layout) infer(dir string) []Environment {
	var own, named []string
	for _, file := range l.inventory().varFiles {
		switch {
		case config.Within(dir, file):
			isReadUnasked := path.Dir(file) == dir && isAutomatic(file)
			if !l.isAnothers(dir, file) && !isReadUnasked && !l.isBackendFile(dir, file) && l.suits(dir, file) {
				own = append(own, file)
			}
		case stemOf(file) == l.NameOf(dir) && l.isNamedFor(dir, file):
			named = append(named, file)
		}
	}
	var environments []Environment
	for _, file := range own {
		name := stemOf(file)
		isNamedForRoot := name == l.NameOf(dir) && path.Dir(file) != dir
		if name == "terraform" || name == "" || isNamedForRoot {
			name = l.NameOf(path.Dir(file))
		}
		environments = append(environments, Environment{Name: name, Origin: VarFile, VarFiles: []string{file}})
	}
	for _, file := range named {
		files := append(l.sharedIn(path.Dir(file), l.NameOf(dir)), file)
		environments = append(environments, Environment{Name: path.Base(path.Dir(file)), Origin: Folder, VarFiles: files})
	}
	tellApart(environments)
	return environments
}

// isAnothers reports whether a file lies in a module other than a root and those above it.
func (l *Layout) isAnothers(dir, file string) bool {
	owner := l.inventory().ownerOf(file)
	return owner != "" && !config.Within(owner, dir)
}

// isNamedFor reports whether a file that has a root's name, outside that root,
// holds its values for the environment that its folder names. Of several roots
// of one name, the nearest take it.
func (l *Layout) isNamedFor(dir, file string) bool {
	if l.isAnothers(dir, file) || config.Within(path.Dir(file), dir) {
		return false
	}
	depth := depthBeside(dir, file)
	if slices.ContainsFunc(l.rootsByName()[stemOf(file)], func(other string) bool { return depthBeside(other, file) < depth }) {
		return false
	}
	return !l.isBackendFile(dir, file) && l.suits(dir, file)
}

// suits reports whether a file may be meant for a root. Of what one that is not
// near sets, the root must declare half, as far as can be told.
func (l *Layout) suits(dir, file string) bool {
	if depthBeside(dir, file) <= near {
		return true
	}
	values, declared := l.values(file), 0
	for _, a := range values.Attrs {
		if l.declares(dir, a.Name) {
			declared++
		}
	}
	declaresHalf := declared > 0 && 2*declared >= len(values.Attrs)
	return declaresHalf || len(values.diagnostics) > 0
}

// near is how many folders may lie between a directory above a root and a file
// that is meant for it, as in variables/production. Deeper ones are mostly tests'.
const near = 2

// depthBeside counts the folders between a file and the nearest directory that also holds dir.
func depthBeside(dir, file string) (depth int) {
	for at := path.Dir(file); !config.Within(at, dir); at = path.Dir(at) {
		depth++
	}
	return depth
}

// sharedIn returns the var files of a folder that are named for no root.
func (l *Layout) sharedIn(folder, rootName string) (files []string) {
	all := l.inventory().varFiles
	start, _ := slices.BinarySearch(all, folder+"/")
	for _, file := range all[start:] {
		if !config.Within(folder, file) {
			break
		}
		if stem := stemOf(file); path.Dir(file) == folder && stem != rootName && l.rootsByName()[stem] == nil {
			files = append(files, file)
		}
	}
	return files
}

// tellApart lengthens the names that several environments share, with the
// folders that differ between their files: eu/prod and us/prod.
func tellApart(environments []Environment) {
	fileOf := func(e *Environment) string { return e.VarFiles[len(e.VarFiles)-1] }
	withoutExtension := func(name string) string { return path.Join(path.Dir(name), stemOf(name)) }
	for _, spell := range []func(string) string{withoutExtension, path.Clean} {
		alike := map[string][]*Environment{}
		for i, env := range environments {
			alike[env.Name] = append(alike[env.Name], &environments[i])
		}
		for group := range maps.Values(alike) {
			common := path.Dir(fileOf(group[0]))
			for slices.ContainsFunc(group, func(e *Environment) bool { return !config.Within(common, fileOf(e)) }) {
				common = path.Dir(common)
			}
			for _, env := range group {
				if len(group) > 1 {
					env.Name = spell(config.Rel(common, fileOf(env)))
				}
			}
		}
	}
}

func (l *Layout) declares(dir, variable string) bool {
	m, _ := l.RootModule(dir)
	return m.Lookup(config.Name{Kind: addrs.Variable, Name: variable}) != nil
}

// MayRead reports whether a var file that none of a root's environments reads
// may be passed to it all the same: the file sets a variable that the root
// declares, lies under it or near it, and is no other root's.
func (l *Layout) MayRead(dir, file string) bool {
	if !has(l.inventory().varFiles, file) || l.Traits(dir).NamesVarFiles || l.reads(dir, file) || l.isAnothers(dir, file) {
		return false
	}
	namedFor := l.rootsByName()[stemOf(file)]
	isNamedForOthers := namedFor != nil && !slices.Contains(namedFor, dir)
	isBeside := depthBeside(dir, file) <= near && !isNamedForOthers
	isDeclared := func(a *config.Attr) bool { return l.declares(dir, a.Name) }
	return (config.Within(dir, file) || isBeside) && slices.ContainsFunc(l.values(file).Attrs, isDeclared)
}

func (l *Layout) reads(dir, file string) bool { return l.filesRead(dir)[file] }

func (l *Layout) findFilesRead(dir string) map[string]bool {
	read := map[string]bool{}
	for _, env := range l.Environments(dir) {
		for _, file := range l.Files(dir, env) {
			read[file] = true
		}
	}
	return read
}

// Accounts reports whether some root reads a file in one of its environments, or may.
func (l *Layout) Accounts(file string) bool {
	roots, _ := l.Roots()
	return slices.ContainsFunc(roots, func(root Root) bool { return l.reads(root.Dir, file) || l.MayRead(root.Dir, file) })
}

// IsTerraformFile reports whether a file may decide a plan though it is part of
// no module: a var file, a backend settings file, an .hcl file with no other
// known purpose, or a .tf file that its .tofu twin hides.
func (l *Layout) IsTerraformFile(file string) bool {
	name := path.Base(file)
	if stem, isTF := strings.CutSuffix(strings.TrimSuffix(file, ".json"), ".tf"); isTF {
		_, err := fs.Lstat(l.FS, stem+".tofu"+file[len(stem)+len(".tf"):])
		return err == nil
	}
	if name := strings.TrimSuffix(name, ".json"); path.Ext(name) == ".hcl" {
		return !slices.ContainsFunc(otherHCL, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	return IsVarFile(name) || isCalledBackend(name)
}

// otherHCL holds the ends of the names of .hcl files that no plan reads, or that are compared by themselves.
var otherHCL = []string{lockFile, SettingsFile, ".tflint.hcl", ".tftest.hcl", ".tofutest.hcl", ".tfmock.hcl", ".tfquery.hcl", ".pkr.hcl", ".pkrvars.hcl", ".nomad.hcl", "docker-bake.hcl"}
