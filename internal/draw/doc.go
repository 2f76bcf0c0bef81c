// Package draw writes a picture in Graphviz's and in Mermaid's language.
package draw

// The colours that belong to no family.
const (
	ink       = "#1F2933"
	faintInk  = "#56616D"
	absentInk = "#7B8794"
	boxFill   = "#F7F9FB"
	innerFill = "#EEF2F6"
	boxLine   = "#C3CCD5"
	edgeLine  = "#97A1AC"
	alarm     = "#C2410C"
)
