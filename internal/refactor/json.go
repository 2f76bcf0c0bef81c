package refactor

import (
	"encoding/json"
	"regexp"
)

var (
	jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// A character outside the basic plane is two escapes.
	jsonEscape = regexp.MustCompile(`\\u[dD][89abAB]..\\u....|\\u....|\\.`)
)

// withEscapes corrects an offset within a string of a JSON text. The parser counts
// from the opening quote in the string's value, where each escape is shorter.
func withEscapes(text string, offset int) int {
	for _, s := range jsonString.FindAllStringIndex(text, -1) {
		if s[1] <= offset {
			continue
		}
		for _, e := range jsonEscape.FindAllStringIndex(text[s[0]:s[1]], -1) {
			if s[0]+e[0] >= offset {
				break
			}
			escape, value := text[s[0]+e[0]:s[0]+e[1]], ""
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &value) // the file has been parsed
			offset += len(escape) - len(value)
		}
		break
	}
	return offset
}
