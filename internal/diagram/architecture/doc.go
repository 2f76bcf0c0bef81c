// Package architecture draws a [system.System]: networks as boxes, services as
// cards, and the glue between them folded away or drawn as arrows.
//
// An item is a thing of the system with its drawing state. In this order:
//
//   - each item that gets no node is folded into those that do, its hosts;
//   - boxes and cards are placed, and the instances of one block are merged;
//   - arrows are drawn between the hosts of their ends.
//
// What is particular to a provider is in package tables.
package architecture
