// Package study finds the facts of a provider's resource types, by asking the
// provider's own program for plans over the plugin protocol. The program gets
// dummy credentials, none of the caller's environment, and a proxy that refuses
// every request.
//
// A trial is one way of changing a field. Evidence is what the trials showed of
// one field, and the facts are concluded from it.
package study
