// Package usercache says where refgraph keeps what it has fetched or learnt.
package usercache

import (
	"os"
	"path/filepath"
)

// Dir returns refgraph's folder in the user's cache directory, or "" where the user has none.
func Dir() string {
	dir := os.Getenv("XDG_CACHE_HOME") // which UserCacheDir heeds only on some systems
	if !filepath.IsAbs(dir) {
		dir, _ = os.UserCacheDir()
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return filepath.Join(dir, "refgraph")
}
