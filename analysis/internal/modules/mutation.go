package modules

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"geo-lsp/analysis/syntax"
)

// Write is a place that may change what a name holds.
type Write struct {
	Node *syntax.Node
	// Rebinds is set when the name itself is assigned, and not only something inside its value.
	Rebinds bool
	// OnLoad is set when the write happens as the module loads.
	OnLoad bool
	// depth counts the property accesses between the name and what is written.
	depth int
}

// Mutation returns a place in the module that may change a top-level name.
func (m *Module) Mutation(name string) (Write, bool) {
	m.mutationsOnce.Do(func() { m.mutations = m.Writes(m.Root) })
	write, ok := m.mutations[name]
	return write, ok
}

// Writes finds the names that code may change, directly or through an alias.
// It goes by name and ignores scopes, so it errs on the side of too many.
func (m *Module) Writes(code *syntax.Node) map[string]Write {
	finder := writeFinder{Module: m, writes: map[string]Write{}, aliases: map[string][]alias{}}
	finder.visit(code, code == m.Root)
	for pending := finder.found; len(pending) > 0; pending = pending[1:] {
		name, write := pending[0].name, pending[0].Write
		known, seen := finder.writes[name]
		if seen && known.depth >= write.depth && (known.Rebinds || !write.Rebinds) && (known.OnLoad || !write.OnLoad) {
			continue
		}
		finder.writes[name] = Write{write.Node, write.Rebinds || known.Rebinds, write.OnLoad || known.OnLoad, max(write.depth, known.depth)}
		for _, other := range finder.aliases[name] {
			if write.depth > other.copied {
				pending = append(pending, namedWrite{other.name, Write{Node: write.Node, OnLoad: write.OnLoad, depth: anyDepth}})
			}
		}
	}
	return finder.writes
}

// anyDepth is deeper than any copy that an alias is taken through.
const anyDepth = 3

// alias says that a name may hold (part of) another, inside `copied` levels of fresh objects.
type alias struct {
	name   string
	copied int
}

type namedWrite struct {
	name string
	Write
}

type writeFinder struct {
	*Module
	found   []namedWrite
	writes  map[string]Write
	aliases map[string][]alias
}

var (
	mutatingMethods = []string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin", "set", "add", "append", "delete", "clear"}
	// mutatingFunctions change their first argument, in the language or in common libraries.
	mutatingFunctions = []string{"assign", "defineProperty", "defineProperties", "setPrototypeOf", "deleteProperty", "merge", "mergeWith", "extend", "defaults", "defaultsDeep", "set", "unset"}
)

func (f *writeFinder) visit(n *syntax.Node, onLoad bool) {
	switch n.Kind() {
	case "":
		return
	case "assignment_expression", "augmented_assignment_expression":
		f.assigned(n.Field("left"), n, onLoad)
		f.alias(n.Field("left"), n.Field("right"))
	case "update_expression":
		f.assigned(n.Field("argument"), n, onLoad)
	case "unary_expression":
		if f.Source(n.Field("operator")) == "delete" {
			f.assigned(n.Field("argument"), n, onLoad)
		}
	case "variable_declarator":
		f.alias(n.Field("name"), n.Field("value"))
	case "for_in_statement":
		f.alias(n.Field("left"), n.Field("right"))
	case "call_expression":
		f.called(n, onLoad)
	case "expression_statement":
		// A call whose result is dropped is made for its effect, perhaps on its arguments.
		call := withoutAwait(n.First())
		if callee := f.Source(call.Field("function")); onLoad && !strings.HasPrefix(callee, "console.") && callee != "Object.freeze" {
			for _, argument := range Arguments(call) {
				f.write(argument, n, anyDepth, onLoad)
			}
		}
	}
	onLoad = onLoad && (!IsFunction(n) || n.Role() == "")
	for _, child := range n.Children {
		f.visit(child, onLoad && child.Kind() != "function_declaration" && child.Kind() != "method_definition")
	}
}

func (f *writeFinder) assigned(target, at *syntax.Node, onLoad bool) {
	if target.Kind() != "object_pattern" && target.Kind() != "array_pattern" {
		f.write(target, at, 0, onLoad)
		return
	}
	for _, name := range PatternNames(target) {
		f.found = append(f.found, namedWrite{f.Source(name), Write{at, true, onLoad, anyDepth}})
	}
}

func (f *writeFinder) write(target, at *syntax.Node, depth int, onLoad bool) {
	if name, accesses := f.rootOf(target); name != "" {
		depth += accesses
		f.found = append(f.found, namedWrite{name, Write{at, depth == 0, onLoad, min(depth, anyDepth)}})
	}
}

func (f *writeFinder) called(call *syntax.Node, onLoad bool) {
	callee, arguments := call.Field("function").Unwrap(), Arguments(call)
	name := f.Source(callee)
	if callee.Kind() == "member_expression" {
		name = f.Source(callee.Field("property"))
		if slices.Contains(mutatingMethods, name) {
			f.write(callee.Field("object"), call, 1, onLoad)
		}
	}
	if len(arguments) > 0 && slices.Contains(mutatingFunctions, name) && (name != "set" || len(arguments) == 3) {
		f.write(arguments[0], call, 1, onLoad)
	}
	parameters := Parameters(f.functionNamed(callee))
	for i, argument := range arguments {
		if i < len(parameters) {
			f.alias(parameters[i], argument)
		}
		// A callback's parameters are the items of what the method is called on.
		for _, parameter := range Parameters(argument) {
			f.alias(parameter, callee.Field("object"))
		}
	}
}

func (f *writeFinder) functionNamed(name *syntax.Node) *syntax.Node {
	binding := f.Bindings[f.Source(name)]
	if binding == nil {
		return nil
	}
	if value := binding.Declaration.Field("value"); value != nil {
		return value.Unwrap()
	}
	return binding.Declaration
}

func (f *writeFinder) alias(pattern, value *syntax.Node) {
	name, accesses := f.rootOf(pattern)
	if f.Source(pattern) == "module.exports" {
		name, accesses = "module.exports", 0
	}
	held := f.held(value, min(accesses, anyDepth-1), nil)
	if len(held) == 0 {
		return
	}
	if name != "" {
		f.aliases[name] = append(f.aliases[name], held...)
		return
	}
	for _, name := range PatternNames(pattern) {
		f.aliases[f.Source(name)] = append(f.aliases[f.Source(name)], held...)
	}
}

// held appends the names whose values an expression may hold.
func (f *writeFinder) held(value *syntax.Node, copied int, found []alias) []alias {
	value = withoutAwait(value)
	if name, _ := f.rootOf(value); name != "" {
		return append(found, alias{name, copied})
	}
	switch value.Kind() {
	case "object", "array":
		copied = min(copied+1, anyDepth-1)
	case "call_expression":
		// find(), filter() and their like give the receiver's items; a local function may return a name.
		callee := value.Field("function")
		if method := f.Source(callee.Field("property")); method != "find" && method != "at" && method != "get" {
			copied = min(copied+1, anyDepth-1)
		}
		if name, _ := f.rootOf(returned(f.functionNamed(callee))); name != "" {
			found = append(found, alias{name, 0})
		}
		if f.Source(callee.Field("object")) == "Object" {
			return f.held(value.Field("arguments").First(), copied, found)
		}
		return f.held(callee.Field("object"), copied, found)
	case "pair", "spread_element", "ternary_expression", "binary_expression":
	default:
		return found
	}
	for _, child := range value.Children {
		found = f.held(child, copied, found)
	}
	return found
}

// rootOf returns the name that a chain of property accesses starts from, and their number.
func (f *writeFinder) rootOf(n *syntax.Node) (name string, accesses int) {
	for n = n.Unwrap(); n.Kind() == "member_expression" || n.Kind() == "subscript_expression"; accesses++ {
		if f.Source(n) == "module.exports" && accesses > 0 {
			return "module.exports", accesses
		}
		n = n.Field("object").Unwrap()
	}
	if n.Kind() == "identifier" || n.Kind() == "shorthand_property_identifier" {
		return f.Source(n), accesses
	}
	return "", 0
}

func returned(function *syntax.Node) *syntax.Node {
	body := function.Field("body")
	if body.Kind() == "statement_block" {
		return body.Child("return_statement").First()
	}
	return body
}

func withoutAwait(n *syntax.Node) *syntax.Node {
	if n = n.Unwrap(); n.Kind() == "await_expression" {
		return n.Last().Unwrap()
	}
	return n
}

// ImportsChangedOnLoad yields the imported names whose values the module may change as it loads, in order.
func (m *Module) ImportsChangedOnLoad() iter.Seq2[string, Write] {
	return func(yield func(string, Write) bool) {
		if m.Root == nil {
			return
		}
		m.Mutation("")
		for _, name := range slices.Sorted(maps.Keys(m.mutations)) {
			if binding, write := m.Bindings[name], m.mutations[name]; binding != nil && binding.From != "" && write.OnLoad && !yield(name, write) {
				return
			}
		}
	}
}
