package eval

import (
	"path"
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

// Host supplies what the language does not. Its functions read files through Interpreter.View,
// which records the dependency, and tie the values that they make to a place with Value.At.
type Host struct {
	Resolver *modules.Resolver
	// Env holds the environment variables that are known. NODE_ENV is always "production".
	Env map[string]string
	// Module may supply a module that no file holds, such as one that a build generates, as an object of its exports.
	Module func(in *Interpreter, importer, specifier string) (Value, bool)
	// File may supply the exports of a file that a bundler turns into a module, as an object.
	File func(in *Interpreter, name string) (Value, bool)
	// Foreign may give a value to a global, or to an export of a package, named as in "next/navigation#redirect".
	Foreign func(name string) (Value, bool)
	// Call may answer a call of anything but a function that is written in the repository. Its strings may be Deferred.
	Call func(in *Interpreter, callee Value, arguments []Value) (Value, bool)
	// Locate may find the exact place for a step of a trail that names a whole file and has a note.
	// The text is that of the value.
	Locate func(v *index.View, step facts.Step, text facts.Text) facts.Step
	// Notable picks the branches, in any file, of which Effects should say that they were skipped.
	Notable func(code string) bool
	// Meta may give a property of a file's import.meta, named as in "url" or "env.MODE".
	Meta func(in *Interpreter, file, name string) (Value, bool)
	// Decided may pick results whose cause is the known condition that chose them. They get its trail in place of their own.
	Decided func(result Value) bool
	// ClientBoundary is set where the server gets only references to what a 'use client' module exports.
	ClientBoundary bool
}

// View returns the view that the evaluation reads through.
func (in *Interpreter) View() *index.View { return in.view }

// At returns the value as one that is written at a place.
func (v Value) At(span source.Span, note string) Value {
	v.trail = trailAt(span, note)
	return v
}

// Along returns the value as one that has passed through some places.
func (v Value) Along(steps []facts.Step) Value {
	more := make(trail, len(steps))
	for i := range steps {
		more[i] = &steps[i]
	}
	return v.after(more)
}

// Namespace returns a module of the repository, as `import *` does.
func (in *Interpreter) Namespace(file string) Value {
	if supplied := in.suppliedExport(file, "*"); supplied.found && path.Ext(file) != ".mdx" {
		return supplied.value
	}
	return in.imported(file, "*").value
}

// Environment returns the value of an environment variable, which is known only if it is declared.
func (in *Interpreter) Environment(name string) Value {
	return in.foreignMember(Value{Kind: Foreign, text: "process.env"}, name)
}

// Derived returns the value as one that is computed from others, with their trails and, unless it is known, their doubts.
func (v Value) Derived(from ...Value) Value { return v.from(from...) }

// Unsure returns what a call gives that changes and throws nothing, but whose result is not worked out.
func (in *Interpreter) Unsure(arguments ...Value) Value { return in.unknownFrom(arguments...) }

// Unfollowed returns what a call of unknown code gives, for a model that meets a case which it does not cover.
func (in *Interpreter) Unfollowed(callee Value, arguments ...Value) Value {
	return in.unknownCall(callee, arguments)
}

// Lend accounts for a call of a package that throws nothing, but may change or call what it is given.
func (in *Interpreter) Lend(arguments ...Value) {
	for _, argument := range arguments {
		in.escape(argument, in.unknownFrom().doubts)
	}
}

// Method calls a method of a value, from within a Native or the host's Call.
func (in *Interpreter) Method(receiver Value, name string, arguments ...Value) Value {
	return in.callMethod(receiver, name, arguments)
}

// Shared is a function of a host whose results are remembered, such as the entries of a collection.
type Shared[K comparable] struct {
	query index.Query[K, resting[Value]]
}

// NewShared declares such a function. What it gives is frozen: evaluated code that changes it gets a copy or gives up.
func NewShared[K comparable](e *Evaluator, compute func(in *Interpreter, key K) Value) Shared[K] {
	return Shared[K]{index.NewQuery(func(v *index.View, key K) resting[Value] {
		in := e.Start(v)
		value := in.guarded(func() Value { return compute(in, key) })
		if v.InCycle() {
			value = inCycle("the value", source.Span{})
		}
		return resting[Value]{value, in.assumed}
	})}
}

// Get returns the result for a key.
func (s Shared[K]) Get(in *Interpreter, key K) Value {
	if value, ok := s.query.GetUnlessCyclic(in.view, key); ok {
		return value.usedBy(in)
	}
	return inCycle("the value", in.here)
}

// Parameter returns a string that is one of very many, each with an evaluation of its own, such as the slug of a post.
// Calls that depend on it are not remembered, and the evaluation no longer goes through long lists item by item.
func (in *Interpreter) Parameter(text facts.Text, doubts ...facts.Doubt) Value {
	in.oneOfMany = true
	value := Text(text, doubts...)
	value.particular = true
	return value
}

// NewDataList returns a list that the repository's files make up, such as a folder's names.
// Code that works on it may take more steps, in proportion to its length.
func (in *Interpreter) NewDataList(elements ...Value) Value {
	in.widen(len(elements))
	return in.NewList(elements...)
}

// Charge accounts for work on so many entries of data. Call it first: a dear call is cut short there, to be made once for all.
func (in *Interpreter) Charge(entries int) {
	in.widen(entries)
	in.spend(entries)
}

// NewDataListOf is NewDataList for items, which may have gaps.
func (in *Interpreter) NewDataListOf(items ...Item) Value {
	in.widen(len(items))
	return in.listOf(items)
}

// Copy returns a list that code may change. If the original is a Shared one, that costs nothing until it does.
func (in *Interpreter) Copy(value Value) Value {
	if value.Kind != List {
		return value
	}
	return in.copyOf(value)
}

// ChosenBy returns the value as one that was looked up by keys, or lists of them, which may stem from a Parameter.
func (v Value) ChosenBy(keys ...Value) Value {
	for _, key := range keys {
		for _, item := range key.Items() {
			v.particular = v.particular || item.Value.particular
		}
	}
	return v
}

// NewListOf returns a list of items, which may have gaps.
func (in *Interpreter) NewListOf(items ...Item) Value { return in.listOf(items) }

// NewRecord returns an object of data which, unlike that of NewObject, unknown code may change.
func (in *Interpreter) NewRecord(properties ...Property) Value {
	value := in.NewObject(properties...)
	value.ref.(*object).fromHost = false
	return value
}

// Data returns a value as plain data, Located throughout, which is deeply equal to that of another evaluation with the same result.
// Functions and elements keep only their kind.
func (in *Interpreter) Data(value Value) Value {
	return in.guarded(func() Value { return in.data(value, 0) })
}

func (in *Interpreter) data(value Value, depth int) Value {
	if in.spend(1); depth > maxCallDepth {
		return in.unknownFrom(value)
	}
	value = in.Located(value)
	switch ref := value.ref.(type) {
	case *object:
		plain := &object{open: ref.open, isURL: ref.isURL, isMap: ref.isMap, unplaced: ref.unplaced}
		plain.properties = slices.Grow(plain.properties, len(ref.properties))
		for _, p := range ref.properties {
			p.Value = in.data(p.Value, depth+1)
			plain.put(p)
		}
		value.ref = plain
	case *list:
		in.widen(ref.breadth)
		plain := &list{items: make([]Item, len(ref.items)), gapless: ref.gapless, unplaced: ref.unplaced, isSet: ref.isSet}
		for i, item := range ref.items {
			item.Value = in.data(item.Value, depth+1)
			plain.items[i] = item
		}
		value.ref = plain
	case []Value:
		choices := make([]Value, len(ref))
		for i, choice := range ref {
			choices[i] = in.data(choice, depth+1)
		}
		value.ref = choices
	case *Value:
		value.ref = new(in.data(*ref, depth+1))
	case *closure, *native, Instance:
		value.ref = nil
	}
	return value
}

// Global returns a global such as Number, for a host to call.
func Global(name string) Value { return Value{Kind: Foreign, text: facts.Text(name)} }

// Catching reports whether what is thrown here would be caught by the code that is being followed.
func (in *Interpreter) Catching() bool { return in.trying != nil }

// EndsNothing records that the call being answered, which might have ended a render, is known not to.
func (in *Interpreter) EndsNothing() { in.noteSkipped(in.here) }

// Declared evaluates a top-level name of a module, whatever the host supplies under that name.
func (in *Interpreter) Declared(module *modules.Module, name string) Value {
	return in.evaluateBinding(module, name)
}
