package config

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// ResourceFacts returns the schema of a resource type, given its provider's
// source. It returns nil where the type's sensitive arguments are not known.
type ResourceFacts func(provider, typ string) *schema.Block

// QuotableLines returns the lines of a configuration file that messages may
// show. Other files have none.
//
// The lines of variables' defaults and of a unit's inputs are left empty. In the
// others, credentials and the literals of what may be sensitive are hidden
// character for character, for [ShowHidden].
func (l *Loader) QuotableLines(name string, facts ResourceFacts) []string {
	isTerragrunt := path.Ext(name) == ".hcl"
	if !IsConfigFile(path.Base(name)) && !isTerragrunt {
		return nil
	}
	data, err := l.ReadFile(name)
	if err != nil {
		return nil
	}
	f := l.parse(data, name)
	if f.err != nil || slices.ContainsFunc(f.diagnostics, func(d Diagnostic) bool { return d.Code == "encoding" || d.Code == "not-configuration" }) {
		return nil
	}
	if isTerragrunt && len(f.body.Blocks) == 0 && f.body.Attr("inputs") == nil {
		return nil // not Terragrunt's, but a file of values
	}
	text := string(Text(data))
	found := &secrets{loader: l, dir: path.Dir(name), facts: facts, spans: credentialSpans(text)}
	if isTerragrunt {
		found.inTerragrunt(f.body)
	} else {
		found.inModuleFile(f.body)
	}
	isBroken := len(f.diagnostics) > 0
	if isBroken {
		found.spans = append(found.spans, likelyStrings(text)...)
	}
	lines := strings.Split(strings.ReplaceAll(hide(text, found.spans), "\r\n", "\n"), "\n")
	if isBroken {
		clearLikelyValues(lines, text)
	}
	for _, r := range found.whole {
		clear(lines[min(r.Start.Line, len(lines))-1 : min(r.End.Line, len(lines))])
	}
	return lines
}

var likelyParts = sync.OnceValues(func() (value, header *regexp.Regexp) {
	return regexp.MustCompile(`\b(default|inputs)\b"?\s*[=:]|\boptional\(`), regexp.MustCompile(`^(locals|terraform|moved|removed|import|\w+( +"[^"]*")+) *\{`)
})

// clearLikelyValues serves a file that does not parse, where a default or the
// inputs may run on until the next top-level block.
func clearLikelyValues(lines []string, text string) {
	value, header := likelyParts()
	clearing := false
	for i, line := range strings.Split(text, "\n") {
		continues := clearing && !header.MatchString(line)
		clearing = continues || value.MatchString(line)
		if clearing {
			lines[i] = ""
		}
	}
}

// likelyStrings serves a file that does not parse, where any string but a label
// may be a sensitive argument's. An open quote turns the lexer's strings inside
// out, so each line's are also taken from its first quote to its last.
func likelyStrings(text string) (spans []span) {
	_, header := likelyParts()
	start := 0
	for line := range strings.Lines(text) {
		labels := len(header.FindString(line))
		rest := line[labels:]
		if first, last := strings.Index(rest, `"`), strings.LastIndex(rest, `"`); first >= 0 {
			if strings.Count(rest, `"`)%2 == 1 {
				last = len(rest)
			}
			spans = append(spans, span{start + labels + first + 1, start + labels + last})
		}
		start += len(line)
	}
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, t := range tokens {
		if t.Type == hclsyntax.TokenStringLit {
			spans = append(spans, spanOf(t.Range))
		}
	}
	return spans
}

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }
