// Package layout arranges an architecture diagram for a slide. Graphviz cannot:
// it gives each step of a chain a column of its own, however wide that makes the
// picture, and draws arrows to boxes through headings and labels.
//
// Every card takes one cell of a grid, and a box is the rectangle of cells around
// what it holds. A channel is the room between two columns or two rows.
//
//   - A search moves cards and boxes about the grid, for short, straight arrows
//     that run left to right and seldom cross, in the shape of a slide.
//   - Each arrow takes the cheapest way, at right angles, past cards, headings and
//     the labels so far. Its own label then takes a free place beside it.
//   - Where an arrow or a label found no room, the channels near it grow, and the
//     arrows are routed again.
//
// The search is seeded, counts in integers and stops by work and not by the
// clock, so a diagram has the same layout on every machine.
package layout
