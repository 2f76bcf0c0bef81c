package roots

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/backend"
)

// backendExtensions holds those that people give to the files they pass to init as -backend-config.
var backendExtensions = []string{".tfbackend", ".backend", ".hcl", ".conf", ".config", ".cfg"}

func isCalledBackend(name string) bool {
	return slices.Contains(backendExtensions, path.Ext(name)) && strings.Contains(strings.ToLower(name), "backend")
}

// backendBlock returns the root's backend block, or nil.
func (l *Layout) backendBlock(dir string) *config.Block {
	if m, err := l.Module(dir); err == nil {
		for _, block := range m.Settings.BlocksOf("backend") {
			if len(block.Labels) == 1 {
				return block
			}
		}
	}
	return nil
}

// isBackendFile reports whether a file holds settings for a root's backend. One
// whose extension does not say so must set part of a state's name, and no
// variable of that name may explain it.
func (l *Layout) isBackendFile(dir, file string) bool {
	block := l.backendBlock(dir)
	way := strings.ToLower(config.Rel(dir, file))
	isPlainVarFile := IsVarFile(file) && !strings.Contains(way, "backend") && !strings.Contains(way, "state")
	if block == nil || isPlainVarFile {
		return false
	}
	own := config.Within(dir, file)
	// What a file sets cannot be told where it does not parse.
	_, isWhole := l.Arguments(file)
	mayBeOne := !isWhole && !IsVarFile(file) && strings.Contains(way, "backend")
	isCalledSo := own && isCalledBackend(path.Base(file))
	if mayBeOne || isCalledSo {
		return true
	}
	return slices.ContainsFunc(l.values(file).Attrs, func(a *config.Attr) bool {
		completesBlock := own || block.Body.Attr(a.Name) == nil
		isVariable := IsVarFile(file) && l.declares(dir, a.Name)
		return backend.NamesState(block.Labels[0], a.Name) && completesBlock && !isVariable
	})
}

// backendFilesOf returns the files under a root, or else those near it that are no other root's.
func (l *Layout) backendFilesOf(dir string) []string {
	if l.backendBlock(dir) == nil {
		return nil
	}
	var own, named, shared []string
	found := l.inventory()
	for _, file := range slices.Concat(found.backendFiles, found.varFiles) {
		name, _, _ := strings.Cut(path.Base(file), ".")
		switch {
		case l.isAnothers(dir, file), depthBeside(dir, file) > near && !config.Within(dir, file):
		case !config.Within(dir, file) && !strings.Contains(strings.ToLower(config.Rel(dir, file)), "backend"):
		case !l.isBackendFile(dir, file):
		case config.Within(dir, file):
			own = append(own, file)
		case name == l.NameOf(dir):
			named = append(named, file)
		case l.rootsByName()[name] == nil:
			shared = append(shared, file)
		}
	}
	if files := slices.Concat(own, named); len(files) > 0 {
		return files
	}
	return shared
}

// assignBackendFiles gives each file to the environment whose name its path
// holds, and the files that hold no name to the environments that are left.
func (l *Layout) assignBackendFiles(dir string, environments []Environment) {
	var unnamed []string
	for _, file := range l.backendFilesOf(dir) {
		var best *Environment
		for i, env := range environments {
			isLonger := best == nil || len(env.Name) > len(best.Name)
			if isLonger && strings.Contains(words(config.Rel(dir, file)), words(env.Name)) {
				best = &environments[i]
			}
		}
		if best == nil || best.Name == DefaultEnvironment {
			unnamed = append(unnamed, file)
		} else {
			best.BackendFiles = append(best.BackendFiles, file)
		}
	}
	for i, env := range environments {
		if env.BackendFiles == nil {
			environments[i].BackendFiles = unnamed
		}
	}
}

// words returns the words of a name with a space on both sides of each.
func words(name string) string {
	return " " + strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}

// BackendErrors returns why an environment's .tfbackend files cannot be read.
// Other extensions are also those of templates, which a script fills in.
func (l *Layout) BackendErrors(env Environment) (found []config.Diagnostic) {
	for _, file := range env.BackendFiles {
		if path.Ext(file) == ".tfbackend" {
			found = append(found, l.values(file).diagnostics...)
		}
	}
	return found
}
