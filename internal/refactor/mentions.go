package refactor

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

const (
	// maxSearched is the size of the largest file that is searched for mentions.
	maxSearched = 1 << 20
	// maxMentions is how many are named.
	maxMentions = 10
)

// noteMentions notes where pipelines, scripts and the settings use an old name as a command line would.
func (w *workspace) noteMentions(r relocation) {
	isRun := slices.ContainsFunc(r.modules, func(m *module) bool { return m.isRoot })
	name := regexp.QuoteMeta(r.from.Name)
	var pattern string
	switch {
	case r.from.Kind == addrs.Variable && isRun:
		pattern = `TF_VAR_` + name + `|--?var["', =]+` + name
		w.noteOnly("Rename any TF_VAR_"+r.from.Name+", -var or workspace variable that sets it, before the next plan.", "Values from outside the repository are not renamed")
	case r.from.Kind == addrs.Output && isRun:
		pattern = `(?:terraform|tofu|terragrunt)\b.* output (?:.* )?["']?` + name
		w.noteOnly("Its readers find the new name once this root is applied, so apply it first.", "The state has %s until the next apply", r.from)
	case r.hasState():
		pattern = `(?:-(?:target|replace|exclude)|import|state \w+|taint)[= ]+["']?(?:module\.\S+\.)?` + regexp.QuoteMeta(r.from.String())
	default:
		return
	}
	mentions := w.search(r.from.Name, asWord(pattern))
	for _, at := range mentions[:min(len(mentions), maxMentions)] {
		w.note(at, "If it means this one, change it by hand.", "This names %s, and is not edited", r.from)
	}
	if more := len(mentions) - maxMentions; more > 0 {
		w.noteOnly("", "%s also name %s", text.Count(more, "other line"), r.from)
	}
}

// search returns the lines of the repository's text files that match a pattern, which holds a word.
func (w *workspace) search(word string, pattern *regexp.Regexp) (lines []hcl.Range) {
	for _, name := range w.names {
		info, err := fs.Lstat(w.source.FS, name)
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxSearched || strings.Contains(path.Base(name), ".tfstate") {
			continue
		}
		data, _ := w.source.ReadFile(name) // what cannot be read is run by no pipeline
		if !bytes.Contains(data, []byte(word)) || bytes.IndexByte(data, 0) >= 0 {
			continue
		}
		for _, found := range pattern.FindAllSubmatchIndex(data, -1) {
			at := config.StartOf(name)
			at.Start.Line = 1 + bytes.Count(data[:found[2]], []byte("\n"))
			at.End = at.Start
			lines = append(lines, at)
		}
	}
	return lines
}

func (w *workspace) noteInit() {
	w.noteOnly("Run `tofu init` or `terraform init` before the next plan.", "A module call has a new address")
}
