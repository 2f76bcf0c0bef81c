// Package network says who can send packets to what, by each cloud's own rules.
//
// A host is a resource that sends or takes packets, and has an endpoint in each
// of its subnets and on the Internet. A packet must pass each filter of the
// endpoint that it leaves and of the one that it enters. In a filter the first
// rule that fits decides. What a rule names and no known host is, such as a
// group with no member, is a host that stands for itself.
//
// Where something is unknown, each question has two answers: what must pass
// and what may. Only the way there is weighed, and not the replies.
package network
