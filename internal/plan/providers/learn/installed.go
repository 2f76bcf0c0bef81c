package learn

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/refgraph/refgraph/internal/plan/providers"
)

// installed returns the program that init has put in a root's data directory, at the locked
// version or else the newest that the constraints allow. It returns "" for none.
func installed(dir, dataDir string, use providers.Use) (program, itsVersion string) {
	if _, err := tfaddr.ParseProviderSource(use.Source); err != nil {
		return "", "" // so it holds nothing that a path or a pattern would take for its own
	}
	source := use.Source
	if strings.Count(source, "/") == 1 {
		source = "registry.{opentofu.org,terraform.io}/" + source
	}
	pattern := path.Join("providers", source, "*", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-"+path.Base(source)+"*")
	var newest *version.Version
	for _, data := range dataDirs(dir, cmp.Or(dataDir, ".terraform")) {
		matches, _ := doublestar.Glob(os.DirFS(data), pattern, doublestar.WithFilesOnly()) // the pattern is valid
		for _, match := range matches {
			v, err := version.NewVersion(path.Base(path.Dir(path.Dir(match))))
			if err != nil || !use.Constraints.Check(v) || use.Locked != nil && !use.Locked.Equal(v) {
				continue
			}
			if newest == nil || v.GreaterThan(newest) {
				newest = v
				program, itsVersion = filepath.Join(data, filepath.FromSlash(match)), v.Original()
			}
		}
	}
	return program, itsVersion
}

// dataDirs returns the root's own data directory, and those in which Terragrunt has run it.
func dataDirs(dir, dataDir string) []string {
	if filepath.IsAbs(dataDir) {
		return []string{dataDir}
	}
	dirs := []string{filepath.Join(dir, dataDir)}
	_ = filepath.WalkDir(filepath.Join(dir, ".terragrunt-cache"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == filepath.Base(dataDir) {
			dirs = append(dirs, name)
			return fs.SkipDir
		}
		return nil // most roots have no such folder
	})
	return dirs
}
