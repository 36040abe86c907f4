package syntax

// #cgo !windows LDFLAGS: -pthread
// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"runtime"
	"unsafe"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// treatment says what copying does with a node.
type treatment uint8

const (
	copyWithChildren treatment = C.COPY_WITH_CHILDREN
	copyAlone        treatment = C.COPY_ALONE
	copyIfField      treatment = C.COPY_IF_FIELD
	drop             treatment = C.DROP
)

const (
	// maxDepth allows for one level of nesting taking several levels of nodes, as object and pair do.
	maxDepth = 2*source.MaxNesting + 20
	// maxMiB and maxSteps bound the memory and the work of one parse. flatten.c says what a step is.
	maxMiB, maxSteps = 256, 6_000_000
	// shortText is the length up to which only a loop in the parser's error recovery can use up the steps.
	shortText = 32 << 10
)

// stepsFor gives a short text few steps, so that typing does not wait for such a loop.
// Real code takes about one step a byte, and the densest five.
func stepsFor(length int) int {
	if length <= shortText {
		return 10_000 + 10*length
	}
	return maxSteps
}

func init() { C.install_allocator() }

// arenas bounds the C memory held between parses, which the garbage collector cannot see.
var arenas = make(chan *C.Arena, runtime.GOMAXPROCS(0))

// parse reads input, which has the offsets of text.
func (g *grammar) parse(name, text, input string) *File {
	flat := C.FlatTree{outcome: C.TOO_DEEP}
	if !plainlyTooDeep(input) {
		flat = g.parseFlat(input)
		defer C.free(unsafe.Pointer(flat.nodes))
	}
	file := &File{Path: name, Text: text, Root: &Node{broken: true}}
	switch {
	case flat.outcome == C.TOO_COSTLY && len(input) <= shortText:
		file.Err = reason.Errorf(reason.SyntaxError, "%s has a syntax error that the parser cannot get past", name)
	case flat.outcome == C.TOO_DEEP:
		file.Err = reason.Errorf(reason.NestingTooDeep, "%s nests deeper than the limit of %d levels", name, source.MaxNesting)
	case flat.outcome == C.TOO_COSTLY:
		file.Err = reason.Errorf(reason.FileTooLarge,
			"%s takes more than the limit of %d MiB or %d million steps to parse", name, maxMiB, maxSteps/1_000_000)
	default:
		file.Root = g.build(unsafe.Slice(flat.nodes, flat.count))
	}
	return file
}

// plainlyTooDeep refuses hopeless text before it is parsed. It also counts the brackets in strings and comments, hence the wide margin.
func plainlyTooDeep(text string) bool {
	const limit = 20 * source.MaxNesting
	depth := 0
	for i := 0; i < len(text) && depth+len(text)-i > limit && depth <= limit; i++ {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > limit
}

func (g *grammar) parseFlat(input string) C.FlatTree {
	var arena *C.Arena
	select {
	case arena = <-arenas:
	default:
		arena = new(C.Arena)
	}
	settings := C.Settings{
		language: g.language, treatments: (*C.uint8_t)(&g.treatments[0]), symbols: C.uint32_t(len(g.treatments)),
		max_depth: maxDepth, max_steps: C.uint32_t(stepsFor(len(input))), max_bytes: maxMiB << 20,
	}
	flat := C.parse_flat(arena, settings, (*C.char)(unsafe.Pointer(unsafe.StringData(input))), C.uint32_t(len(input)))
	select {
	case arenas <- arena:
	default:
		C.arena_free(arena)
	}
	return flat
}

// build makes a tree with two allocations: one for the nodes, and one for all their lists of children.
func (g *grammar) build(flat []C.FlatNode) *Node {
	nodes, lists := make([]Node, len(flat)), make([]*Node, len(flat))
	var parentless []*Node
	for i, f := range flat {
		node := &nodes[i]
		*node = Node{start: uint32(f.start), end: uint32(f.end), kind: errorKind, field: g.fields[f.field], broken: bool(f.broken)}
		if int(f.symbol) < len(g.kinds) {
			node.kind = g.kinds[f.symbol]
		}
		if count := int(f.children); count > 0 {
			first := len(parentless) - count
			copy(lists, parentless[first:])
			node.Children, lists, parentless = lists[:count:count], lists[count:], parentless[:first]
		}
		parentless = append(parentless, node)
	}
	return parentless[0]
}
