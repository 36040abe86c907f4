package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
)

// SetAmbient gives the host's functions something to know for the rest of the evaluation, such as the request's
// locale. It must be comparable: a call that asks for it is remembered for each value. Top-level code never sees it.
func (in *Interpreter) SetAmbient(value any) { in.ambient = value }

// Ambient returns what SetAmbient was given, or nil.
func (in *Interpreter) Ambient() any {
	in.askedAmbient = true
	return in.ambient
}

// Watch stops taking unknown code to leave the host's objects alone. Whenever it may reach one,
// or a URL, the rest of the evaluation is Assumed.
func (in *Interpreter) Watch() { in.watching, in.forgetful = true, true }

func (in *Interpreter) noteUnwatched(why []facts.Doubt) {
	if in.watching {
		in.Assume(orUnexplained(why)...)
	}
}

// loseSight accounts for taking a part of a value by a key that is not known.
func (in *Interpreter) loseSight(container Value, why []facts.Doubt) {
	if in.watching && holdsWatched(container, 0) {
		in.noteUnwatched(why)
	}
}

func holdsWatched(value Value, depth int) bool {
	const deepest = 3
	if depth > deepest {
		return value.ref != nil
	}
	inside := func(part Value) bool { return holdsWatched(part, depth+1) }
	switch ref := value.ref.(type) {
	case *native, *closure:
		return true
	case *object:
		return ref.isURL || slices.ContainsFunc(ref.properties, func(p Property) bool { return inside(p.Value) })
	case *list:
		return slices.ContainsFunc(ref.items, func(item Item) bool { return inside(item.Value) })
	case []Value:
		return slices.ContainsFunc(ref, inside)
	case *Value:
		return inside(*ref)
	}
	return false
}

// Import returns an export of a file, as an import in the code being evaluated would.
func (in *Interpreter) Import(file, name string) Value {
	if export := in.imported(file, name); export.found {
		return export.value
	}
	return in.unknownFrom()
}

// InvokeAwaited is Invoke for a function that a package waits for, whether or not the package's caller does.
func (in *Interpreter) InvokeAwaited(function Value, arguments ...Value) Value {
	here := in.here
	in.detached = false
	result := in.apply(function, arguments).Awaited()
	in.here = here
	return result
}
