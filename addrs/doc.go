// Package addrs names the things in a configuration.
//
// An [Object] is something declared, such as a resource or a local value,
// under the chain of module calls that is its [Module]. A [Path] leads into an
// object's value, and a [Ref] is the two together:
//
//	module.net["eu"].aws_subnet.private[0].tags.Name
//	└─── Module ───┘ └── Object, with key ┘└─ Path ─┘
//
// The syntax is Terraform's, extended inward. Everything that String prints,
// [Parse] reads back. Addresses are values: no method alters its receiver.
package addrs
