// Package export writes graphs as JSON, and as pictures in DOT, Mermaid and HTML.
//
// Equal graphs give equal bytes. SVG is in package export/svg, so that a
// program which needs none does not link a layout engine.
package export
