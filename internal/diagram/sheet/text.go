package sheet

import (
	"strings"
	"unicode"
)

// Fonts is the family of all text, in which each has the same widths.
const Fonts = "Helvetica,Arial,Liberation Sans,sans-serif"

// A Text is lines under each other.
type Text struct {
	Rect
	Lines   []Line
	Centred bool
}

// A Line is text in one style.
type Line struct {
	Text   string
	Size   int
	Bold   bool
	Colour string
}

// NewText returns the lines that are not empty, with the room that they need.
func NewText(lines ...Line) (t Text) {
	for _, line := range lines {
		if line.Text != "" {
			t.Lines = append(t.Lines, line)
			t.Width = max(t.Width, line.Width())
			t.Height += line.Height()
		}
	}
	return t
}

// Height returns the distance from the top of the line to that of the next.
func (l Line) Height() int { return l.Size * 4 / 3 }

// Width returns the room to leave for the line. A viewer that has none of
// [Fonts] falls back to one as wide as DejaVu Sans.
func (l Line) Width() int {
	hundredths := 0
	for _, r := range l.Text {
		switch {
		case r >= 0x1100:
			hundredths += 105
		case strings.ContainsRune("mwMW@%", r):
			hundredths += 95
		case strings.ContainsRune(`iljtfr .,:'"[]()/-`, r):
			hundredths += 36
		case unicode.IsUpper(r):
			hundredths += 72
		default:
			hundredths += 62
		}
	}
	weight := 100
	if l.Bold {
		weight = 113
	}
	return hundredths*weight*l.Size/10_000 + 1
}

// Wrap breaks the line after separators, so that each part fits a width if it can.
func (l Line) Wrap(separator string, width int) (lines []Line) {
	current := l
	current.Text = ""
	for word := range strings.SplitAfterSeq(l.Text, separator) {
		longer := current
		longer.Text += word
		if current.Text != "" && longer.Width() > width {
			current.Text = strings.TrimRight(current.Text, " ")
			lines = append(lines, current)
			longer.Text = word
		}
		current = longer
	}
	return append(lines, current)
}
