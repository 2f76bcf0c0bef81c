package picturetest

import (
	"slices"
	"testing"
)

func TestFaults(t *testing.T) {
	const (
		card  = `<g id="n0" class="node"><rect x="10" y="10" width="80" height="40" stroke="black"/><text x="20" y="35" font-size="12">queue</text></g>`
		arrow = `<g id="e0" class="edge">`
	)
	for name, c := range map[string]struct{ size, content, want string }{
		"clean":    {"200 100", card + arrow + `<path d="M90,30 L150,30" stroke="black"/><text x="100" y="25" font-size="12">:80</text></g>`, ""},
		"wide":     {"201 100", card, "the picture is 2.01 times as wide as it is high"},
		"tall":     {"100 200", card, "the picture is 0.50 times as wide as it is high"},
		"cut":      {"200 100", `<text x="180" y="25" font-size="12">database</text>`, `"database" is cut off`},
		"texts":    {"200 100", card + `<text x="50" y="40" font-size="12" text-anchor="middle">:80</text>`, `":80" lies on "queue"`},
		"border":   {"200 100", card + `<text x="80" y="25" font-size="12">:5432</text>`, `":5432" lies under a line of n0`},
		"curve":    {"200 100", arrow + `<path d="M100,90C100,50 160,50 160,90" stroke="black"/><text x="120" y="65" font-size="12">:80</text></g>`, `":80" lies under a line of e0`},
		"through":  {"200 100", card + arrow + `<path d="M80,0 L80,90" stroke="black"/></g>`, "e0 runs through n0"},
		"overlaid": {"200 100", card + `<g id="n1" class="node"><rect x="80" y="40" width="80" height="40" stroke="black"/></g>`, "n1 lies on n0"},
	} {
		want := slices.DeleteFunc([]string{c.want}, func(s string) bool { return s == "" })
		if got := Faults(t, []byte(`<svg viewBox="0 0 `+c.size+`">`+c.content+`</svg>`)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
