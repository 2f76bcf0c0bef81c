// Package providers knows how providers plan their resources: each argument's
// type and default, and whether changing it forces a replacement.
//
// Package study finds these facts by asking a real provider for plans. A [Table]
// holds those of one version. A [Library] has the tables that are embedded and
// those that the user has learnt, and [Facts] are its choice for one root.
package providers
