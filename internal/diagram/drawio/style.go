package drawio

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// A style is a list of key=value, each ended by a semicolon. None of it is a user's text.
type style struct{ strings.Builder }

func (s *style) add(format string, args ...any) { fmt.Fprintf(s, format+";", args...) }

func (s *style) stroke(stroke sheet.Stroke) {
	s.add("strokeColor=%s", cmp.Or(stroke.Colour, "none"))
	if stroke.Width > 0 {
		s.add("strokeWidth=%g", stroke.Width)
	}
	if stroke.Dash != (sheet.Dash{}) {
		s.add("dashed=1;fixDash=1;dashPattern=%d %d", stroke.Dash.On, stroke.Dash.Off)
	}
}

// labelOf returns a text as HTML.
func labelOf(t sheet.Text) string {
	var label strings.Builder
	for _, line := range t.Lines {
		content := html.EscapeString(line.Text)
		if line.Bold {
			content = "<b>" + content + "</b>"
		}
		fmt.Fprintf(&label, `<div style="font-size:%dpx;line-height:%dpx;color:%s">%s</div>`, line.Size, line.Height(), line.Colour, content)
	}
	return label.String()
}
