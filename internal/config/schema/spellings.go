package schema

import (
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

// meanings read a kind of string that has several spellings. Each returns one
// spelling for them all, or "" for a string of another kind.
var meanings = []func(string) string{protocol, portRange, addressRange, duration, instant, quantity}

// mayMeanTheSame reports whether two strings are one value of some kind. It
// holds for every argument, as few trials could tell which kind one takes.
func mayMeanTheSame(a, b string) bool {
	return slices.ContainsFunc(meanings, func(meaning func(string) string) bool {
		x := meaning(a)
		return x != "" && x == meaning(b)
	})
}

var protocolNumbers = map[string]string{
	"all": "-1", "icmp": "1", "igmp": "2", "ipip": "4", "tcp": "6", "udp": "17", "gre": "47", "esp": "50", "ah": "51", "icmpv6": "58", "sctp": "132",
}

// protocol leaves letter case to the trials, which tell where it counts.
func protocol(s string) string {
	if _, err := strconv.Atoi(s); err == nil {
		return s
	}
	if s != strings.ToLower(s) {
		return ""
	}
	return protocolNumbers[s]
}

func portRange(s string) string {
	from, to, isRange := strings.Cut(s, "-")
	if _, err := strconv.ParseUint(from, 10, 16); err != nil || isRange && from != to {
		return ""
	}
	return from
}

func addressRange(s string) string {
	if address, err := netip.ParseAddr(s); err == nil {
		return netip.PrefixFrom(address, address.BitLen()).String()
	}
	if prefix, err := netip.ParsePrefix(s); err == nil {
		return prefix.Masked().String()
	}
	return ""
}

// duration reads Go's form, a number of seconds, and ISO 8601 up to hours.
func duration(s string) string {
	if clock, ok := strings.CutPrefix(s, "PT"); ok {
		s = strings.ToLower(clock)
	}
	for _, text := range []string{s, s + "s"} {
		if d, err := time.ParseDuration(text); err == nil {
			return d.String()
		}
	}
	return ""
}

func instant(s string) string {
	t, err := time.Parse(time.RFC3339, s)
	if err != nil {
		return ""
	}
	return t.UTC().String()
}

var quantityUnits = map[string]*big.Rat{
	"": big.NewRat(1, 1), "m": big.NewRat(1, 1e3),
	"k": big.NewRat(1e3, 1), "M": big.NewRat(1e6, 1), "G": big.NewRat(1e9, 1), "T": big.NewRat(1e12, 1),
	"Ki": big.NewRat(1<<10, 1), "Mi": big.NewRat(1<<20, 1), "Gi": big.NewRat(1<<30, 1), "Ti": big.NewRat(1<<40, 1),
}

// quantity reads an amount as Kubernetes writes it.
func quantity(s string) string {
	unit := strings.TrimLeft(s, "0123456789.")
	factor := quantityUnits[unit]
	if factor == nil {
		return ""
	}
	amount, ok := new(big.Rat).SetString(strings.TrimSuffix(s, unit))
	if !ok {
		return ""
	}
	return amount.Mul(amount, factor).String()
}
