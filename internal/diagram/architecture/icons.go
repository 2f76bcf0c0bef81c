package architecture

import (
	_ "embed"
	"strings"
)

//go:embed icons/lucide.svg
var icons string

// IconNotice is the credit that goes with the icons into a picture.
const IconNotice = "Icons: Lucide (https://lucide.dev/license), Copyright (c) Lucide Icons and Contributors, ISC License; " +
	"some from Feather, Copyright (c) 2013-present Cole Bemis, MIT License."

// Icon returns the SVG elements of an icon, on a square of 24, or "" where there is none.
func Icon(name string) string {
	for line := range strings.Lines(icons) {
		if strings.HasPrefix(line, `<symbol id="icon-`+name+`"`) {
			_, drawing, _ := strings.Cut(line, ">")
			return strings.TrimSuffix(strings.TrimSpace(drawing), "</symbol>")
		}
	}
	return ""
}
