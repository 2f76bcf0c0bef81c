package main

import "github.com/refgraph/refgraph/internal/plan/providers"

// providerLibrary returns the provider facts that every command plans with.
func providerLibrary() *providers.Library { return providers.Embedded() }
