// Package cachedir gives go-graphviz a cache directory of the user's own.
//
// While it initialises, go-graphviz compiles Graphviz to machine code, which it
// keeps in a fixed place under the temporary directory. It panics where another
// user made that place first, and would run what that user left there. So this
// package changes the temporary directory until [Restore] is called.
//
// Go initialises packages in the order of their paths, as far as imports allow.
// This one goes before go-graphviz because that waits for wazero, whose path
// sorts after ours. It must therefore import only those standard packages that wazero waits for too.
package cachedir

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// Variable names a directory to try before the usual ones.
const Variable = "REFGRAPH_CACHE_DIR"

// Dir is the directory in use. Where none can be used it is the null device,
// and every start compiles anew.
var Dir = choose()

// Restore puts the temporary directory back, once go-graphviz has initialised.
var Restore = redirect()

func redirect() (restore func()) {
	name := "TMPDIR"
	if runtime.GOOS == "windows" {
		name = "TMP"
	}
	previous, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, Dir)
	if !wasSet {
		return func() { _ = os.Unsetenv(name) }
	}
	return func() { _ = os.Setenv(name, previous) }
}

func choose() string {
	if dir := os.Getenv(Variable); dir != "" && usable(made(dir)) {
		return dir
	}
	if cache, err := os.UserCacheDir(); err == nil {
		_ = os.Mkdir(cache, 0o700) // but never a home that is missing
		if dir := made(filepath.Join(cache, "refgraph")); private(dir) && usable(dir) {
			return dir
		}
	}
	if dir := made(filepath.Join(os.TempDir(), "refgraph-"+strconv.Itoa(os.Getuid()))); private(dir) && usable(dir) {
		return dir
	}
	return os.DevNull
}

// made makes dir if it is missing. A failure shows when dir is used.
func made(dir string) string {
	_ = os.Mkdir(dir, 0o700)
	return dir
}
