package config

import (
	"fmt"
	"testing"
	"testing/fstest"
)

// anyPackage delivers an empty module, as a branch where the source names the one release/1.2.0.
type anyPackage struct{}

func (anyPackage) Open(source, _ string) (Package, error) {
	p := Package{FS: fstest.MapFS{"main.tf": {}}, Subdir: "."}
	if source == "github.com/acme/net?ref=release/1.2.0" {
		p.Resolved = "commit 0123abc"
	}
	return p, nil
}

func TestCallsThatAreNotPinned(t *testing.T) {
	for _, tt := range []struct {
		source, constraint string
		unpinned           bool
	}{
		{"./local", "", false},
		{"acme/net/aws", "5.1.0", false},
		{"acme/net/aws", " = 5.1", false},
		{"acme/net/aws", "~> 5.0", true},
		{"acme/net/aws", ">= 5.1.0", true},
		{"acme/net/aws", "", true},
		{"github.com/acme/net?ref=v1.2.0", "", false},
		{"github.com/acme/net?depth=1&ref=0123abc//a", "", false},
		{"github.com/acme/net?ref=v1", "", true},
		{"github.com/acme/net?ref=main", "", true},
		{"github.com/acme/net?ref=release/1.2.0", "", true},
		{"github.com/acme/net", "", true},
		{"https://example.com/net.zip?checksum=sha256:00", "", false},
		{"https://example.com/net.zip", "", true},
		{"tfr:///acme/net/aws?version=5.1.0", "", false},
		{"tfr:///acme/net/aws", "", true},
	} {
		call := fmt.Sprintf("source = %q\n", tt.source)
		if tt.constraint != "" {
			call += fmt.Sprintf("version = %q\n", tt.constraint)
		}
		files := fstest.MapFS{"main.tf": {Data: []byte("module \"m\" {\n" + call + "}")}, "local/main.tf": {}}
		c, err := NewLoader(Source{FS: files}, nil).Load(".", TreeOptions{Packages: anyPackage{}})
		if err != nil {
			t.Fatal(err)
		}
		if child := c.Root.Children["m"]; child.Module == nil || child.Unpinned != tt.unpinned {
			t.Errorf("%sgot the module %v, unpinned: %v; want %v", call, child.Module, child.Unpinned, tt.unpinned)
		}
	}
}
