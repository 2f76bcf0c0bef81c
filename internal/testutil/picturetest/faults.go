package picturetest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"testing"
)

// Faults returns what unfits an SVG for a slide: a shape outside 1:1 to 2:1, text
// that is cut off or lies under a line or other text, a card on another, and an
// arrow through a card. It measures for itself, and trusts nothing of the layout.
func Faults(t testing.TB, svg []byte) (faults []string) {
	t.Helper()
	d, err := readDrawing(svg)
	if err != nil {
		t.Fatalf("%v\n%s", err, svg)
	}
	report := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
	if ratio := d.page.right / d.page.bottom; ratio < 1 || ratio > 2 {
		report("the picture is %.2f times as wide as it is high", ratio)
	}
	for i, text := range d.texts {
		if !d.page.holds(text.area) {
			report("%q is cut off", text.name)
		}
		for _, other := range d.texts[:i] {
			if text.overlaps(other.area) {
				report("%q lies on %q", text.name, other.name)
			}
		}
		for _, l := range d.lines {
			if l.enters(text.area) {
				report("%q lies under a line of %s", text.name, l.group)
			}
		}
	}
	for i, card := range d.cards {
		for _, other := range d.cards[:i] {
			if card.overlaps(other.area) {
				report("%s lies on %s", card.name, other.name)
			}
		}
		for _, l := range d.lines {
			if l.isArrow && l.enters(card.inset(3)) {
				report("%s runs through %s", l.group, card.name)
			}
		}
	}
	return faults
}

// A drawing is the geometry of an SVG.
type drawing struct {
	page         area
	texts, cards []named
	lines        []line

	group, class string // of the last group
	origin       point
}

type named struct {
	area
	name string
}

func readDrawing(svg []byte) (*drawing, error) {
	d := &drawing{}
	decoder := xml.NewDecoder(bytes.NewReader(svg))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d, nil
		} else if err != nil {
			return nil, err
		}
		start, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		attributes := map[string]string{}
		for _, a := range start.Attr {
			attributes[a.Name.Local] = a.Value
		}
		switch start.Name.Local {
		case "defs":
			err = decoder.Skip()
		case "text":
			var content string
			err = decoder.DecodeElement(&content, &start)
			d.addText(content, attributes)
		default:
			d.add(start.Name.Local, attributes)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (d *drawing) add(element string, attributes map[string]string) {
	var points []point
	switch element {
	case "svg":
		size := d.points(attributes["viewBox"])[1]
		d.page = area{right: size.x, bottom: size.y}
	case "g":
		if attributes["class"] != "" {
			d.group = attributes["id"]
			d.class = attributes["class"]
		}
		if moved := translation.FindString(attributes["transform"]); moved != "" {
			d.origin = d.points(moved)[0]
		}
	case "rect":
		x, y := d.origin.x+number(attributes["x"]), d.origin.y+number(attributes["y"])
		right, bottom := x+number(attributes["width"]), y+number(attributes["height"])
		points = []point{{x, y}, {right, y}, {right, bottom}, {x, bottom}, {x, y}}
	case "polygon", "polyline":
		points = d.points(attributes["points"])
	case "path":
		for _, command := range commands.FindAllString(attributes["d"], -1) {
			points = extend(points, command[0], d.points(command))
		}
	}
	if stroke := attributes["stroke"]; len(points) == 0 || stroke == "" || stroke == "none" {
		return
	}
	d.lines = append(d.lines, line{points, d.group, d.class == "edge"})
	if d.class == "node" {
		d.cards = append(d.cards, named{around(points), d.group})
	}
}

func (d *drawing) addText(content string, attributes map[string]string) {
	size := number(attributes["font-size"])
	width := helveticaWidth(content, attributes["font-weight"] == "bold") * size
	x, baseline := d.origin.x+number(attributes["x"]), d.origin.y+number(attributes["y"])
	if attributes["text-anchor"] == "middle" {
		x -= width / 2
	}
	d.texts = append(d.texts, named{area{x, baseline - 0.72*size, x + width, baseline + 0.2*size}, content})
}

var (
	coordinates = regexp.MustCompile(`(-?[\d.]+)[, ](-?[\d.]+)`)
	commands    = regexp.MustCompile(`[MLQC][^MLQC]*`)
	translation = regexp.MustCompile(`translate\(.*?\)`)
)

func (d *drawing) points(list string) (points []point) {
	for _, match := range coordinates.FindAllStringSubmatch(list, -1) {
		points = append(points, point{d.origin.x + number(match[1]), d.origin.y + number(match[2])})
	}
	return points
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
