package suggest

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"go.yaml.in/yaml/v3"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/repo"
)

// pipelines reads the files that say how a repository is run.
type pipelines struct {
	*repo.Revision
	roots    []string
	warnings []config.Diagnostic
}

// files returns those that match a pattern from the top of the repository.
func (p *pipelines) files(pattern string) (names []string) {
	found, _ := (&datafiles.Reader{Source: p.Source, Root: p.Top, Boundary: p.Top}).Glob(pattern) // what cannot be listed is no match
	for _, name := range found {
		names = append(names, path.Join(p.Top, name))
	}
	return names
}

var (
	terraformOrKin = regexp.MustCompile(`(?i)terraform|tofu|terragrunt`)
	lineOfError    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
)

// read returns a file's last document, as one before it is a header. It is zero where there is none.
func (p *pipelines) read(name string) (document node, runsTerraform bool) {
	data, err := p.ReadFile(name)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for err == nil {
		var parsed yaml.Node
		if err = decoder.Decode(&parsed); err == nil && parsed.Content[0].Kind == yaml.MappingNode {
			document = node{parsed.Content[0], name}
		}
	}
	if errors.Is(err, io.EOF) {
		return document, terraformOrKin.Match(data)
	}
	at := config.StartOf(name)
	if match := lineOfError.FindStringSubmatch(err.Error()); match != nil && match[1] != "" {
		line, _ := strconv.Atoi(match[1]) // it is digits
		at = lineOf(name, line)
	}
	p.warnings = append(p.warnings, config.Warningf("unreadable", at, "Cannot read %s: %s", path.Base(name), lineOfError.ReplaceAllString(config.Cause(err).Error(), "")).
		Because("Its values are left out."))
	return node{}, false
}

// workDir returns the directories that a job means by one that it works in: none, unless that holds a root.
func (p *pipelines) workDir(written string) []string {
	dir := path.Join(p.Top, written)
	if written == "" || !slices.ContainsFunc(p.roots, func(root string) bool { return config.Within(dir, root) }) {
		return nil
	}
	return []string{dir}
}

func lineOf(file string, line int) hcl.Range {
	at := hcl.Pos{Line: line, Column: 1}
	return hcl.Range{Filename: file, Start: at, End: at}
}

// A node is a part of a YAML file. The zero node is absent, and has no parts.
type node struct {
	yaml *yaml.Node
	file string
}

func (n node) is(kind yaml.Kind) bool { return n.yaml != nil && n.yaml.Kind == kind }

func (n node) child(i int) node {
	child := n.yaml.Content[i]
	if child.Kind == yaml.AliasNode {
		child = child.Alias
	}
	return node{child, n.file}
}

// text returns a scalar as it is written. It is empty for null and for any other node.
func (n node) text() string {
	if !n.is(yaml.ScalarNode) || n.yaml.ShortTag() == "!!null" {
		return ""
	}
	return n.yaml.Value
}

func (n node) value() value {
	if n.yaml == nil {
		return value{}
	}
	return value{n.text(), lineOf(n.file, n.yaml.Line)}
}

// items returns those of a sequence, or else the node alone.
func (n node) items() (items []node) {
	if n.yaml == nil {
		return nil
	} else if !n.is(yaml.SequenceNode) {
		return []node{n}
	}
	for i := range n.yaml.Content {
		items = append(items, n.child(i))
	}
	return items
}

// members yields those of a mapping: its own, and then those that it merges.
func (n node) members() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		isEntered := map[*yaml.Node]bool{}
		isTaken := map[string]bool{}
		for queue := []node{n}; len(queue) > 0; queue = queue[1:] {
			mapping := queue[0]
			if !mapping.is(yaml.MappingNode) || isEntered[mapping.yaml] {
				continue
			}
			isEntered[mapping.yaml] = true
			for i := 0; i < len(mapping.yaml.Content); i += 2 {
				key, member := mapping.child(i).text(), mapping.child(i+1)
				if key == "<<" {
					queue = append(queue, member.items()...)
				} else if !isTaken[key] && !yield(key, member) {
					return
				}
				isTaken[key] = true
			}
		}
	}
}

// get follows some keys.
func (n node) get(keys ...string) node {
	if len(keys) == 0 {
		return n
	}
	for key, member := range n.members() {
		if key == keys[0] {
			return member.get(keys[1:]...)
		}
	}
	return node{}
}

// maxRows is how many jobs GitHub makes of one matrix, which is more than GitLab does.
const maxRows = 256

// A row is one combination of a matrix.
type row map[string]node

// combinations returns the rows that a mapping of lists makes, but for some of its keys.
func combinations(matrix node, but ...string) []row {
	rows := []row{{}}
	for name, axis := range matrix.members() {
		if slices.Contains(but, name) {
			continue
		}
		var longer []row
		for _, short := range rows {
			for _, item := range axis.items() {
				if len(longer) < maxRows {
					longer = append(longer, merged(short, row{name: item}))
				}
			}
		}
		rows = longer
	}
	return rows
}

// merged returns a new map, in which over wins.
func merged[M ~map[string]V, V any](under, over M) M {
	all := M{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}
