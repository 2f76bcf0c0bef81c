package config

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// plainParameters are those of a source's query that hold no secret. Any other
// may: sshkey, aws_access_key_secret, a signature.
var plainParameters = []string{"ref", "depth", "version", "tag", "digest", "archive", "checksum", "region"}

// An interpolation counts as one character, since a quoted line holds a source as it is written.
var credentialPatterns = sync.OnceValues(func() (login, parameter *regexp.Regexp) {
	char := func(except string) string { return `(?:\$\{[^}]*\}|[^\s"` + except + `])` }
	user := char(`/`) + `+`
	userAndPassword := char(`/:`) + `*:` + char(`/:`) + char(`?`) + `*`
	login = regexp.MustCompile(`(\w+)://(` + userAndPassword + `|` + user + `)@|(?:^|::|")([\w.%-]+:` + char(`/:`) + char(`/`) + `*)@[\w.-]+[/:]`)
	parameter = regexp.MustCompile(`[?&]([\w.%-]+)=(` + char(`&=`) + char(`&`) + `*)`)
	return login, parameter
})

// WithoutCredentials returns a module's source, or a message that holds one, with
// *** for each login and for the value of each parameter that may be a secret.
func WithoutCredentials(text string) string {
	return ShowHidden(hide(text, credentialSpans(text)))
}

func credentialSpans(text string) (spans []span) {
	login, parameter := credentialPatterns()
	for _, at := range login.FindAllStringSubmatchIndex(text, -1) {
		if at[2] < 0 { // no scheme
			spans = append(spans, span{at[6], at[7]})
			continue
		}
		// To HTTP, a user alone may be a token.
		scheme, user := text[at[2]:at[3]], text[at[4]:at[5]]
		if scheme != "ssh" || strings.Contains(user, ":") {
			spans = append(spans, span{at[4], at[5]})
		}
	}
	for _, at := range parameter.FindAllStringSubmatchIndex(text, -1) {
		if !slices.Contains(plainParameters, text[at[2]:at[3]]) {
			spans = append(spans, span{at[4], at[5]})
		}
	}
	return spans
}

// A span is a stretch of a text, in bytes.
type span struct{ start, end int }

// hidden stands for one character that may not be shown, so that columns stay right.
const hidden = '\x00'

// hide replaces the characters in the spans, but for line ends.
func hide(text string, spans []span) string {
	covered := make([]bool, len(text))
	for _, s := range spans {
		for i := s.start; i < min(s.end, len(text)); i++ {
			covered[i] = true
		}
	}
	var b strings.Builder
	for i, r := range text {
		if covered[i] && r != '\n' {
			r = hidden
		}
		b.WriteRune(r)
	}
	return b.String()
}

var hiddenRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(string(hidden) + "+") })

// ShowHidden writes each hidden stretch of a line, or of a part of one, as ***, whatever its length.
func ShowHidden(text string) string { return hiddenRun().ReplaceAllLiteralString(text, "***") }
