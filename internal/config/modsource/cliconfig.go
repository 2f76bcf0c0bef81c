package modsource

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	hcl1parser "github.com/hashicorp/hcl/hcl/parser"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/refgraph/refgraph/internal/config"
)

// A cliConfig is what the CLI's configuration says of hosts, by the names that [comparableHost] gives.
type cliConfig struct {
	tokens map[string]string
	// modules holds the modules.v1 service of each host block, or "" for a block with none.
	modules map[string]string
}

// A cliFile is the part of one file that matters here.
type cliFile struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Hosts       map[string]*struct {
		Services map[string]any `hcl:"services"`
	} `hcl:"host"`
}

func readCLIConfig() (cliConfig, error) {
	c := cliConfig{tokens: map[string]string{}, modules: map[string]string{}}
	for _, name := range cliFiles() {
		f, err := readCLIFile(name)
		if err != nil {
			return c, err
		}
		for host, credentials := range f.Credentials {
			c.tokens[comparableHost(host)], _ = credentials["token"].(string)
		}
		for host, block := range f.Hosts {
			c.modules[comparableHost(host)], _ = block.Services["modules.v1"].(string)
		}
	}
	return c, nil
}

// comparableHost returns "" for what is no host's name.
func comparableHost(written string) string {
	name, _ := svchost.ForComparison(svchost.ForDisplay(written))
	return string(name)
}

// cliFiles lists the files of both CLIs. Each overrides those before it.
func cliFiles() []string {
	if name := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); name != "" {
		return []string{name}
	}
	files := slices.Concat(
		under("APPDATA", "terraform.rc", "tofu.rc"),
		under("XDG_CONFIG_HOME", "opentofu/tofurc"),
		under("HOME", ".terraformrc", ".tofurc"),
	)
	for _, dir := range slices.Concat(under("APPDATA", "terraform.d"), under("XDG_CONFIG_HOME", "opentofu"), under("HOME", ".terraform.d")) {
		entries, _ := os.ReadDir(dir) // it need not exist
		for _, entry := range entries {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return files
}

// under returns paths in the directory that an environment variable names, if it names one.
func under(variable string, names ...string) (paths []string) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// readCLIFile reads HCL 1 or JSON, as the CLIs do. Its errors leave out the
// parser's words, which may quote a token.
func readCLIFile(name string) (f cliFile, err error) {
	text, err := readUserFile(name)
	if err != nil {
		return f, err
	}
	err = hcl1.Decode(&f, text)
	if err == nil {
		return f, nil
	}
	place := filepath.Base(name)
	if located, ok := errors.AsType[*hcl1parser.PosError](err); ok && located.Pos.IsValid() {
		place += fmt.Sprintf(":%d", located.Pos.Line)
	}
	return f, fmt.Errorf("%s: this is not a valid CLI configuration; `tofu version` says why", place)
}

// readUserFile returns "" for a file that does not exist.
func readUserFile(name string) (string, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("reading %s: %w", filepath.Base(name), config.Cause(err))
	}
	return string(config.Text(data)), nil
}
