package html

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
)

//go:embed assets third_party
var files embed.FS

// embedded returns a file that is known to be there.
func embedded(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Write writes the page that shows a view of g and answers from all of g,
// which must be at [graph.AttributeLevel]. Equal input gives equal bytes.
func Write(w io.Writer, g *graph.Graph, view diagram.View) error {
	drawn, err := newDrawing(g, view)
	if err != nil {
		return err
	}
	return page{
		title: drawn.Title, entry: "assets/script/main.js", data: pageData{encodeGraph(g), drawn, list[graph.Diagnostic](g.Diagnostics())},
		worker:  scripts(layoutLibraries()) + embedded("assets/worker/arrange.js"),
		notices: notices(slices.Concat(layoutLibraries(), drawingLibraries())),
	}.write(w)
}

// A page is what one view puts into assets/page.html.
type page struct {
	title   string
	entry   string // the module that starts the script
	data    any
	picture string // SVG, where the script does not draw
	worker  string
	notices []notice
}

func (p page) write(w io.Writer) error {
	data, err := pack(p.data)
	if err != nil {
		return fmt.Errorf("encoding the page's data: %w", err)
	}
	script, err := bundle(files, p.entry)
	if err != nil {
		return fmt.Errorf("joining the page's script: %w", err)
	}
	style, libraries := styles(), scripts(drawingLibraries())
	_, err = strings.NewReplacer(
		"{{policy}}", policy(style, libraries, script),
		"{{title}}", html.EscapeString(p.title),
		"{{style}}", style,
		"{{picture}}", p.picture,
		"{{licences}}", licences(p.notices),
		"{{data}}", data,
		"{{worker}}", p.worker,
		"{{libraries}}", libraries,
		"{{script}}", script,
	).WriteString(w, embedded("assets/page.html"))
	return err
}

type pageData struct {
	Graph       graphData              `json:"graph"`
	Drawing     drawing                `json:"drawing"`
	Diagnostics list[graph.Diagnostic] `json:"diagnostics"`
}

// pack returns data as JSON, gzipped, in base64: small, and with no character
// that could end the element around it.
func pack(data any) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zipper).Encode(data); err != nil {
		return "", err
	}
	if err := zipper.Close(); err != nil {
		return "", err
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes()), nil
}

func styles() string {
	return embedded("assets/style/frame.css") + embedded("assets/style/picture.css") + embedded("assets/style/panel.css") + embedded("assets/style/touch.css")
}

func licences(notices []notice) string {
	var b strings.Builder
	for _, n := range notices {
		names := make([]string, len(n.Libraries))
		for i, l := range n.Libraries {
			names[i] = string(l)
		}
		fmt.Fprintf(&b, "<h3>%s</h3>\n<pre>%s</pre>\n", strings.Join(names, ", "), html.EscapeString(n.Text))
	}
	return b.String()
}

// policy returns a Content-Security-Policy that allows the given inline
// elements, the layout worker and an inline icon, and no request at all.
func policy(style, libraries, script string) string {
	return fmt.Sprintf("default-src 'none'; style-src %s; script-src %s %s; worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'",
		digest(style), digest(libraries), digest(script))
}

func digest(element string) string {
	sum := sha256.Sum256([]byte(element))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
