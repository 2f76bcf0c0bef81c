package review

import (
	"regexp"

	"github.com/refgraph/refgraph/internal/text"
)

// fixAdvice says, where the findings suggest moved blocks, which command writes them.
func (s *Summary) fixAdvice() []Section {
	blocks := s.report.MovedBlocks()
	if len(blocks) == 0 {
		return nil
	}
	command := "refgraph fix"
	if s.report.dir != "." {
		command += " " + asArgument(s.report.dir, "DIR")
	}
	command += " --base " + asArgument(s.report.Base, "REF")
	return []Section{{Entries: []Entry{{Text: text.Sentencef("Run %s to add "+text.Count(len(blocks), "moved block")+".", command)}}}}
}

var plainArgument = regexp.MustCompile(`^\w[\w./~^@+-]*$`)

// asArgument returns a placeholder for what a shell might take for more than a word.
func asArgument(word, placeholder string) string {
	if plainArgument.MatchString(word) {
		return word
	}
	return placeholder
}
