package suggest

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/refgraph/refgraph/internal/config"
)

// maxValue is the length past which a value is no name of anything.
const maxValue = 100

var (
	secretName = regexp.MustCompile(`(?i)secret|token|passw|passphrase|credential|private|apikey|accesskey|webhook|connection_?string|` +
		`(^|[^a-z])(keys?|pass|pwd?|auth|creds?|cert|pat|dsn|salt|seed|psk|pin|sas|jwt|bearer|license)($|[^a-z])|(?-i:[a-z](Key|Pass|Pwd|Auth))`)
	secretText = regexp.MustCompile(`^(AKIA|ASIA|AIza|gh[pousr]_|github_pat_|gl[a-z]{2,4}-|xox[a-z]-|[srp]k[-_]|hv[sb]\.|eyJ|ya29\.)|-----BEGIN|\.atlasv1\.|` +
		`(?i:(passw(or)?d|pwd|secret|token|key|sig)\W{0,2}[=:])|[^\s/:@]+:[^\s/@]+@|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-`)
)

func isSecretName(name string) bool { return secretName.MatchString(name) }

// isFitToCopy reports whether a value is a short line that does not look like a secret.
func isFitToCopy(text string) bool {
	if text == "" || len(text) > maxValue || strings.ContainsFunc(text, unicode.IsControl) {
		return false
	}
	if secretText.MatchString(text) || config.WithoutCredentials(text) != text {
		return false
	}
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if looksRandom(word) {
			return false
		}
	}
	return true
}

// endsWord counts all but ASCII, since some scripts have no spaces, and no token is written in them.
func endsWord(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune(" -_./:,", r) }

func looksRandom(word string) bool {
	kinds := 0
	isSymbol := func(r rune) bool { return strings.ContainsRune("!#%&*+=?@^~", r) }
	for _, is := range []func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit, isSymbol} {
		if strings.ContainsFunc(word, is) {
			kinds++
		}
	}
	return len(word) >= 8 && kinds >= 3 || len(word) >= 16 && kinds >= 2 || len(word) >= 24
}
