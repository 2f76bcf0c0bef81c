// Package export writes graphs as JSON, and as pictures in DOT, Mermaid and HTML.
//
// Equal graphs give equal bytes. SVG and diagrams.net files are in the packages
// export/svg and export/drawio, so that a program which needs neither does not
// link a layout engine.
package export
