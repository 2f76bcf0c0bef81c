package change

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// addUnaccounted adds the changed Terraform files that no root is known to
// read. Whoever passes one on the command line gets a plan that nothing here foresees.
func (r *revisions) addUnaccounted(report *Report, all []*Root) {
	places := r.places()
	read := map[string]bool{}
	for _, root := range all {
		for _, name := range slices.Concat(root.files.edited, root.moduleDirs) {
			read[name] = true
		}
	}
	base, head := r.Base, r.Head
	for _, changed := range r.Changed {
		name := changed.Path
		matters := base.IsTerraformFile(name) || head.IsTerraformFile(name) || r.isOverlooked(name) && !read[path.Dir(name)]
		if !config.Within(r.Head.Dir, name) || read[name] || !matters || base.Accounts(name) || head.Accounts(name) || r.sameContent(changed) {
			continue
		}
		file := r.name(name)
		u := unknowns.Unknown{Kind: unknowns.File, Name: file, Range: config.StartOf(name), InBase: changed.Action == git.Removed, Remedy: adviceOn(file)}
		u.Summary = text.Sentencef("%s changed, and no root is known to read it", file)
		report.Unaccounted = append(report.Unaccounted, file)
		report.Unknowns = append(report.Unknowns, places.Unknown(u))
		report.Diagnostics = append(report.Diagnostics, places.Diagnostic(config.Warningf(Unaccounted, u.Range, "%s", u.Summary).Because("%s", u.Remedy).Unread()))
	}
}

// isOverlooked reports whether a file is configuration in a hidden directory,
// where no root is looked for, and is neither ignored nor a tool's own copy.
func (r *revisions) isOverlooked(name string) bool {
	dir := r.name(path.Dir(name))
	return config.IsConfigFile(path.Base(name)) && isHidden(dir) && r.Head.Settings.IsRoot(path.Dir(name), true) &&
		!strings.Contains("/"+dir, "/.terraform/") && !strings.Contains("/"+dir, "/.terragrunt-")
}

// Unaccounted is the code of the diagnostic about a file in [Report.Unaccounted].
const Unaccounted = "unaccounted-file"

// adviceOn says how to account for a file that no root is known to read.
func adviceOn(file string) text.Sentence {
	switch {
	case config.IsConfigFile(path.Base(file)) && isHidden(path.Dir(file)):
		return text.Sentencef("No root is looked for in a hidden directory. Review that directory by itself, or list it under %s in %s.", "ignore", roots.SettingsFile)
	case config.IsConfigFile(path.Base(file)):
		return text.Sentencef("Terraform reads it, but OpenTofu and refgraph read its %s twin. Review it by hand, or keep one of the two.", ".tofu")
	case roots.IsVarFile(file):
		return text.Sentencef("If a root is run with it, name it in that root's %s in %s.", "var_files", roots.SettingsFile)
	}
	return text.Sentencef("Review it by hand. If it holds backend settings, put it under its root as %s.", "ENVIRONMENT.tfbackend")
}
