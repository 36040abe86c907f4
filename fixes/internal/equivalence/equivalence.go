// Package equivalence decides whether two lists of robots.txt rules give the
// same verdict, under RFC 9309, on every path.
//
// Each pattern is a small automaton. The product of all of them has finitely
// many states, and the verdict of either list depends on the state alone, so
// visiting every reachable state covers every path.
package equivalence

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// Rule is an Allow or Disallow line. Its pattern is normalised as for matching, and may hold * and a final $.
type Rule struct {
	Allow   bool
	Pattern string
}

// maxStates bounds the search, which patterns with many wildcards can make exponential.
const maxStates = 10_000

// ErrTooComplex means that the search was given up, so nothing is proven.
var ErrTooComplex = errors.New("the rules have too many wildcards to compare on every path")

// Difference returns a shortest path on which the two lists disagree, or "" if there is none.
func Difference(before, after []Rule) (string, error) {
	if slices.Equal(before, after) {
		return "", nil
	}
	product := newProduct(before, after)
	type visit struct {
		state state
		path  string
	}
	queue := []visit{{product.step(product.start(), '/'), "/"}}
	seen := map[string]bool{queue[0].state.key(): true}
	for ; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if product.disagrees(here.state) {
			return here.path, nil
		}
		for _, octet := range product.telling(here.state) {
			next := product.step(here.state, octet)
			if key := next.key(); !seen[key] {
				seen[key] = true
				queue = append(queue, visit{next, here.path + string([]byte{octet})})
			}
		}
		if len(seen) > maxStates {
			return "", ErrTooComplex
		}
	}
	return "", nil
}

// pattern is a rule as a glob that must match the whole path.
type pattern struct {
	glob string
	// rank orders the rules that match: the longest wins, and Allow wins a tie. It is odd for Allow.
	rank int
	// in says which of the two lists hold the rule.
	in [2]bool
}

// position is how much of a pattern's glob has been matched.
type position struct{ pattern, offset int }

// state lists the positions that are still alive, in order.
type state []position

func (s state) key() string {
	var key []byte
	for _, p := range s {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(p.pattern)), uint64(p.offset))
	}
	return string(key)
}

type product []pattern

func newProduct(lists ...[]Rule) product {
	// robots.txt itself is always allowed, whatever the rules say.
	const aboveAll = 1<<30 + 1
	p := product{{glob: "/robots.txt", rank: aboveAll, in: [2]bool{true, true}}}
	index := map[Rule]int{}
	for side, rules := range lists {
		for _, rule := range rules {
			if rule.Pattern == "" {
				continue
			}
			if _, known := index[rule]; !known {
				index[rule] = len(p)
				p = append(p, compile(rule))
			}
			p[index[rule]].in[side] = true
		}
	}
	return p
}

func compile(rule Rule) pattern {
	glob, anchored := strings.CutSuffix(rule.Pattern, "$")
	if !anchored {
		glob += "*"
	}
	compiled := pattern{glob: glob, rank: 2 * len(rule.Pattern)}
	if rule.Allow {
		compiled.rank++
	}
	return compiled
}

func (p product) start() state {
	var s state
	for i := range p {
		s = p.enter(s, position{i, 0})
	}
	return s
}

func (p product) step(from state, octet byte) state {
	var s state
	for _, at := range from {
		switch glob := p[at.pattern].glob; {
		case at.offset == len(glob):
		case glob[at.offset] == '*':
			s = p.enter(s, at)
		case glob[at.offset] == octet:
			s = p.enter(s, position{at.pattern, at.offset + 1})
		}
	}
	return s
}

// enter adds a position, and those that a wildcard there reaches by matching nothing.
// A wildcard can match whatever its pattern's earlier positions could, so they are dropped.
func (p product) enter(s state, at position) state {
	for glob := p[at.pattern].glob; ; at.offset++ {
		wildcard := at.offset < len(glob) && glob[at.offset] == '*'
		if len(s) == 0 || s[len(s)-1].pattern != at.pattern || s[len(s)-1].offset < at.offset {
			for wildcard && len(s) > 0 && s[len(s)-1].pattern == at.pattern {
				s = s[:len(s)-1]
			}
			s = append(s, at)
		}
		if !wildcard {
			return s
		}
	}
}

// telling lists the octets that some pattern waits for, and one that stands for all the rest.
func (p product) telling(s state) []byte {
	var octets []byte
	for _, at := range s {
		if glob := p[at.pattern].glob; at.offset < len(glob) && glob[at.offset] != '*' && !slices.Contains(octets, glob[at.offset]) {
			octets = append(octets, glob[at.offset])
		}
	}
	// A normalised pattern is ASCII, so there always is another.
	other := byte('a')
	for slices.Contains(octets, other) {
		other++
	}
	return slices.Insert(octets, 0, other)
}

func (p product) disagrees(s state) bool {
	best := [2]int{1, 1} // With no match, a path is allowed.
	for _, at := range s {
		for side, held := range p[at.pattern].in {
			if held && at.offset == len(p[at.pattern].glob) {
				best[side] = max(best[side], p[at.pattern].rank)
			}
		}
	}
	return best[0]%2 != best[1]%2
}
