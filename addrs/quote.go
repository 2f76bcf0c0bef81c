package addrs

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isNameRune(r rune) bool {
	return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// usualLength is room for most addresses, which are then printed on the stack.
const usualLength = 128

func isIdentifier(s string) bool {
	for i, r := range s {
		if 'a' <= r && r <= 'z' {
			continue
		}
		if !isNameRune(r) || i == 0 && r != '_' && !unicode.IsLetter(r) {
			return false
		}
	}
	return s != ""
}

// label prints a declared name, which a broken configuration may fill with anything.
func label(s string) string {
	if isIdentifier(s) {
		return s
	}
	return quote(s)
}

var escapes = map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`, '"': `\"`, '\\': `\\`}

// quote writes s with HCL's escapes. A byte that is not UTF-8, which only a
// file name can hold, is written \xNN.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i, r := range s {
		switch {
		case escapes[r] != "":
			b.WriteString(escapes[r])
		case (r == '$' || r == '%') && strings.HasPrefix(s[i+1:], "{"):
			b.WriteRune(r)
			b.WriteRune(r)
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)):
			fmt.Fprintf(&b, `\x%02x`, s[i])
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
