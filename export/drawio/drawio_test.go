package drawio_test

import (
	"strings"
	"testing"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/export/drawio"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

func TestWrite(t *testing.T) {
	g := picturetest.Graph(t, "-- main.tf --\nresource \"x\" \"a\" {}\nresource \"x\" \"b\" { in = x.a.id }\n", false)
	var out strings.Builder
	if err := drawio.Write(t.Context(), &out, g, export.View{Title: "two"}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`<diagram id="refgraph" name="two">`, `source="shape:x.b" target="shape:x.a"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, &out)
		}
	}
}
