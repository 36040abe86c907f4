package eval

import (
	"math"
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/syntax"
)

// valueKey stands for a value in the key of a query. Equal keys stand for values that code cannot tell apart.
// It is a chain, so that it can hold a list of any length and still be compared.
type valueKey struct {
	kind   Kind
	number float64
	text   facts.Text
	// ref is a frozen object or list, or the code of a function.
	ref any
	// name is that of the property or variable that holds the value.
	name string
	// parts holds the elements, properties or captured variables, and next the following value. Each is a valueKey or nil.
	parts, next any
}

// code is the part of a function that does not differ between its closures.
type code struct {
	module *modules.Module
	node   *syntax.Node
}

// keyWriter describes values, if they are small or frozen and are known in full.
type keyWriter struct {
	in *Interpreter
	// left counts down the values that may still be described; below zero the description has failed.
	left int
}

const maxKeyValues = 40

// keyOf describes a function or a list, and then the arguments of its call. It reports false if they cannot be, or are not worth it.
func (in *Interpreter) keyOf(subject Value, arguments Arguments) (key any, ok bool) {
	w := keyWriter{in, maxKeyValues}
	key = w.chain(1+len(arguments), func(i int) (string, Value) {
		if i == 0 {
			return "", subject
		}
		return "", arguments[i-1]
	})
	return key, w.left >= 0
}

func (w *keyWriter) chain(length int, at func(i int) (name string, value Value)) (head any) {
	for i := length - 1; i >= 0 && w.left >= 0; i-- {
		name, value := at(i)
		key := w.describe(value)
		key.name, key.next = name, head
		head = key
	}
	return head
}

func (w *keyWriter) describe(value Value) valueKey {
	key := valueKey{kind: value.Kind, number: value.number, text: value.text}
	w.left--
	isGeneral := !value.particular && !value.atLeast && !value.local
	known := isGeneral && value.Kind != Unknown && (value.text.Whole() || isDeferred(value)) && !math.IsNaN(value.number)
	switch ref := value.ref.(type) {
	case nil:
	case pattern, deferred:
		key.ref = ref
	case *list:
		if frozen := w.in.frozen(ref); frozen != nil {
			key.ref = frozen
		} else if known = known && ref.gapless && !ref.unplaced && !ref.isSet; known {
			key.parts = w.chain(len(ref.items), func(i int) (string, Value) { return "", ref.items[i].Value })
		}
	case *object:
		unsure := func(p Property) bool { return p.Maybe != nil }
		if ref.owner != w.in.owner {
			key.ref = ref
		} else if known = known && ref.open == nil && !ref.isURL && !ref.isMap && !ref.unplaced &&
			!slices.ContainsFunc(ref.properties, unsure); known {
			key.parts = w.chain(len(ref.properties), func(i int) (string, Value) {
				return ref.properties[i].Key, ref.properties[i].Value
			})
		}
	case *native:
		key.ref, known = ref, known && ref.pure
	case *closure:
		key.ref, key.parts = code{ref.scope.module, ref.node}, w.captures(ref.node, ref.scope)
	default:
		known = false
	}
	if !known {
		w.left = -1
	}
	return key
}

// captures describes the variables of enclosing functions that some code names.
func (w *keyWriter) captures(n *syntax.Node, s *scope) any {
	if s.parent == nil {
		return nil
	}
	var captured []*variable
	for _, name := range s.module.NamesIn(n) {
		if held := s.find(name); held != nil {
			captured = append(captured, held)
		}
	}
	return w.chain(len(captured), func(i int) (string, Value) { return captured[i].name, captured[i].value })
}

// valuesOf makes the values that a key describes. They belong to no evaluation, so none may change them.
func valuesOf(key any) (values []Value) {
	eachPart(key, func(_ string, value Value) { values = append(values, value) })
	return values
}

func eachPart(head any, visit func(name string, value Value)) {
	for head != nil {
		key := head.(valueKey)
		visit(key.name, key.value())
		head = key.next
	}
}

func (key valueKey) value() Value {
	value := Value{Kind: key.kind, number: key.number, text: key.text, ref: key.ref}
	if function, ok := key.ref.(code); ok {
		value.ref = &closure{function.node, scopeWith(function.module, key.parts)}
	} else if key.ref == nil && key.kind == List {
		value.ref = newList(birth{}, itemsOf(valuesOf(key.parts)))
	} else if key.ref == nil && key.kind == Object {
		o := &object{}
		eachPart(key.parts, func(name string, part Value) { o.put(Property{Key: name, Value: part}) })
		value.ref = o
	}
	return value
}

func scopeWith(module *modules.Module, captures any) *scope {
	top := &scope{module: module}
	if captures == nil {
		return top
	}
	s := &scope{parent: top, module: module}
	eachPart(captures, func(name string, value Value) { s.variables = append(s.variables, &variable{name: name, value: value}) })
	return s
}
