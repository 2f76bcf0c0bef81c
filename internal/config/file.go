package config

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A file is one parsed file, before its blocks are given meaning.
type file struct {
	name        string
	src         []byte // kept only where it has diagnostics
	body        Body
	diagnostics []Diagnostic
	partial     bool   // it holds more than its body
	unshown     string // as in [File]
	err         error  // a limit
}

// IsConfigFile reports whether a file of that base name belongs to a module.
func IsConfigFile(name string) bool {
	stem := strings.TrimSuffix(name, ".json")
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(stem, ".tf") || strings.HasSuffix(stem, ".tofu"))
}

// IsOverride reports whether a configuration file is an override file.
func IsOverride(name string) bool {
	stem := strings.TrimSuffix(name, ".json")
	stem = stem[:strings.LastIndexByte(stem, '.')]
	return stem == "override" || strings.HasSuffix(stem, "/override") || strings.HasSuffix(stem, "_override")
}

// Text returns a file without a byte-order mark, and with its last line ended.
// Carriage returns stay, since they are part of a heredoc's value.
func Text(data []byte) []byte {
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(slices.Clip(data), '\n')
	}
	return data
}

var spacedHeredoc = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<<-?[\w-]+[ \t]+\r?\n`) })

// parseFile reads either syntax; top says how JSON properties are to be taken.
func parseFile(data []byte, name string, top *jsonContext) *file {
	f, src := &file{name: name}, Text(data)
	if d, ok := notText(src, name); ok {
		f.diagnostics = append(f.diagnostics, d)
		return f
	}
	if strings.HasSuffix(name, ".json") {
		f.parseJSON(src, top)
	} else if parsed, diags, err := parseConfig(src, name); err != nil {
		f.err = err
	} else {
		f.diagnostics = syntaxErrors(diags, name)
		f.body = f.nativeBody(parsed)
	}
	if len(f.diagnostics) > 0 {
		f.src = src
		if d, ok := mistakenFile(src, name); ok {
			f.diagnostics, f.body = []Diagnostic{d}, Body{}
		} else if d, ok := causeOfErrors(src, name, f.diagnostics[0].Range); ok {
			f.diagnostics = []Diagnostic{d}
		}
	}
	return f
}

// causeOfErrors recognises the mistakes that give many syntax errors, none of which names them.
func causeOfErrors(src []byte, name string, first hcl.Range) (Diagnostic, bool) {
	if d, ok := mergeConflict(src, name); ok {
		return d, true
	}
	switch {
	case bytes.Count(src, []byte("\n")) == 1 && bytes.Contains(bytes.TrimSpace(src), []byte("\r")):
		return Errorf("encoding", StartOf(name), "Lines end in a lone carriage return").Because("Save the file with LF or CRLF line ends.").Unread(), true
	case spacedHeredoc().Match(src[min(first.Start.Byte, len(src)):]):
		return Errorf("syntax", first, "Space after a heredoc's opening marker").Because("The line must end right after the marker.").Unread(), true
	}
	d, ok := openHeredoc(src, name)
	return d, ok && d.Range.Start.Byte <= first.Start.Byte
}

// openHeredoc finds a heredoc that runs to the end of a file which is within the limits.
func openHeredoc(src []byte, name string) (Diagnostic, bool) {
	var open []hclsyntax.Token
	if !strings.HasSuffix(name, ".json") && bytes.Contains(src, []byte("<<")) {
		tokens, _ := hclsyntax.LexConfig(src, name, hcl.InitialPos)
		for _, t := range tokens {
			if t.Type == hclsyntax.TokenOHeredoc {
				open = append(open, t)
			} else if t.Type == hclsyntax.TokenCHeredoc && len(open) > 0 {
				open = open[:len(open)-1]
			}
		}
	}
	if len(open) == 0 {
		return Diagnostic{}, false
	}
	at := open[0].Range
	at.End = hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + len("<<"), Byte: at.Start.Byte + len("<<")}
	return Errorf("syntax", at, "Heredoc is never closed").Because("End it with its marker, alone on a line.").Unread(), true
}

func notText(src []byte, name string) (Diagnostic, bool) {
	d := Errorf("encoding", StartOf(name), "File is not UTF-8").Unread()
	switch {
	case bytes.HasPrefix(src, []byte("PK\x03\x04")):
		return notConfiguration(name, "a saved plan or another zip archive"), true
	case bytes.HasPrefix(src, []byte("\xff\xfe")), bytes.HasPrefix(src, []byte("\xfe\xff")),
		bytes.IndexByte(src[:min(len(src), 2)], 0) >= 0:
		return d.Because("It looks like UTF-16, which PowerShell and Notepad can write. Save it as UTF-8."), true
	}
	return d, false
}

func notConfiguration(name, what string) Diagnostic {
	return Errorf("not-configuration", StartOf(name), "File is not configuration").
		Because("It is %s. refgraph reads the .tf files that a plan or a state is made from.", what).Unread()
}

// mistakenFile recognises a state or a plan under the name of a configuration file.
func mistakenFile(src []byte, name string) (Diagnostic, bool) {
	has := func(key string) bool { return bytes.Contains(src, []byte(`"`+key+`"`)) }
	isOutput := bytes.HasPrefix(bytes.TrimSpace(src), []byte("{")) && has("terraform_version")
	return notConfiguration(name, "a state or a plan"), isOutput && (has("lineage") || has("format_version"))
}

var conflictMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(<{7}|>{7})( |\r?$)`) })

func mergeConflict(src []byte, name string) (Diagnostic, bool) {
	found := conflictMarker().FindIndex(src)
	if found == nil {
		return Diagnostic{}, false
	}
	line := 1 + bytes.Count(src[:found[0]], []byte("\n"))
	at := hcl.Range{Filename: name, Start: hcl.Pos{Line: line, Column: 1}, End: hcl.Pos{Line: line, Column: 8}}
	return Errorf("merge-conflict", at, "Unresolved merge conflict").
		Because("Choose one side, and remove the conflict markers.").Unread(), true
}

// ReadValues reads a file of literal arguments, such as a tfvars file. Its
// diagnostics have no detail, as the parser's may quote the file.
func (s Source) ReadValues(name string) (Body, []Diagnostic, error) {
	data, err := s.ReadFile(name)
	if err != nil {
		return Body{}, nil, err
	}
	return ParseValues(data, name)
}

// ParseValues is [Source.ReadValues] for content that is not in the file system.
func ParseValues(data []byte, name string) (Body, []Diagnostic, error) {
	f := parseFile(data, name, &jsonContext{strings: asLiteral})
	for i := range f.diagnostics {
		if f.diagnostics[i].Code == "syntax" {
			f.diagnostics[i].Detail = ""
		}
	}
	return f.body, f.diagnostics, f.err
}

// ParseNative reads a file in native syntax that is not a module's.
func ParseNative(data []byte, name string) (*hclsyntax.Body, hcl.Diagnostics) {
	unreadable := func(why string) (*hclsyntax.Body, hcl.Diagnostics) {
		return &hclsyntax.Body{}, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Unreadable file", Detail: why, Subject: StartOf(name).Ptr()}}
	}
	src := Text(data)
	if d, ok := notText(src, name); ok {
		return unreadable(d.Detail)
	}
	body, diags, err := parsePiece(src, name, hcl.InitialPos)
	if err != nil {
		return unreadable(err.Error())
	}
	if found := syntaxErrors(diags, name); len(found) > 0 {
		if d, ok := causeOfErrors(src, name, found[0].Range); ok {
			return body, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: d.Summary, Detail: d.Detail, Subject: &d.Range}}
		}
	}
	return body, diags
}

// ParseExpr reads one expression. The error is a *LimitError or hcl.Diagnostics.
func ParseExpr(text, file string, start hcl.Pos) (Expr, error) {
	return parseFragment(text, file, start, hclsyntax.LexExpression, hclsyntax.ParseExpression)
}

// ParseTemplate reads one template, as [ParseExpr] reads an expression.
func ParseTemplate(text, file string, start hcl.Pos) (Expr, error) {
	return parseFragment(text, file, start, hclsyntax.LexTemplate, hclsyntax.ParseTemplate)
}

func parseFragment(text, file string, start hcl.Pos, lex lexer, parse func([]byte, string, hcl.Pos) (Expr, hcl.Diagnostics)) (Expr, error) {
	src := []byte(text)
	if err := checkNesting(src, file, start, lex); err != nil {
		return nil, err
	}
	e, diags := parse(src, file, start)
	if diags.HasErrors() {
		return nil, diags
	}
	return e, nil
}
