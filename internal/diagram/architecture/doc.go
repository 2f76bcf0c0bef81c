// Package architecture draws a [system.System]: networks as boxes, services as
// cards, and the glue between them folded away or drawn as arrows.
//
// An item is a thing of the system with its drawing state. In this order:
//
//   - each item that gets no node is folded into those that do, its hosts;
//   - boxes and cards are placed, and the instances of one block are merged;
//   - arrows are drawn between the hosts of their ends: the tables' routes and
//     flows, what package access allows, and "uses" for other links;
//   - a change's removals are put back from the picture of the base;
//   - an overview merges what does not fit a slide, and the nodes are labelled.
//
// What is particular to a provider is in package tables.
//
// The first rule that fits decides whether an item gets a node. A service in the tables
// is a card. A support type folds into its owner, or else into all that use it. A type
// that extends the name of one that it links to folds into that, as
// aws_s3_bucket_versioning does. A type with a suffix such as _association folds into
// one card that it links to, and is an arrow to the others. Any other type is a plain
// card.
//
// An item lies in its subnets, else its network, else its project or resource group.
// What lies in several boxes is drawn in the one around them.
package architecture
