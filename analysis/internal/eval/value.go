package eval

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"geo-lsp/analysis/facts"
)

// Kind is the sort of a value.
type Kind uint8

// The kinds.
const (
	// Unknown may be anything, or one of a few Choices.
	Unknown Kind = iota
	Undefined
	Null
	Boolean
	Number
	// String may be partly known.
	String
	// List may be partly known.
	List
	// Object may be partly known.
	Object
	Function
	Promise
	Regexp
	Date
	// Element is a piece of JSX, whose parts are evaluated only on demand.
	Element
	// Foreign is a global or an export of a package, known by its name alone.
	Foreign
	namespace
)

// Value is the result of an expression, with where it came from.
type Value struct {
	Kind Kind
	// Literal is set when the value is written out where it was asked for: no name, operator or call lies between.
	Literal bool
	// Imported is set when the value belongs to another module, and so may be shared.
	Imported bool
	// particular is set when the value stems from a Parameter.
	particular bool
	// atLeast is set for an unknown number or Date that is no less than number, such as a position or the time of the build.
	atLeast bool
	// truthy is set for an unknown value of which that much is known.
	truthy bool
	// local is set for a Date in the time zone of the build, whose number is as if that were UTC.
	local bool

	number float64
	text   facts.Text
	ref    any
	trail  trail
	doubts []facts.Doubt
}

// Text returns a string, which may have holes.
func Text(text facts.Text, doubts ...facts.Doubt) Value {
	return Value{Kind: String, text: text, doubts: doubts}
}

// Bool returns a boolean.
func Bool(truth bool) Value {
	if truth {
		return Value{Kind: Boolean, number: 1}
	}
	return Value{Kind: Boolean}
}

// Num returns a number.
func Num(number float64) Value { return Value{Kind: Number, number: number} }

// Doubtful returns a value of which nothing is known.
func Doubtful(doubts ...facts.Doubt) Value { return Value{doubts: doubts} }

// Promised returns a promise of a value. As in JavaScript, a promise never resolves to another.
func Promised(value Value) Value {
	if value.Kind == Promise {
		return value
	}
	if slices.ContainsFunc(value.Choices(), func(choice Value) bool { return choice.Kind == Promise }) {
		value = value.Awaited()
	}
	return Value{Kind: Promise, ref: &value, Literal: value.Literal}
}

func str(text string) Value { return Text(facts.Text(text)) }

var undefined = Value{Kind: Undefined}

// Awaited returns what a promise resolves to, and any other value as it is.
func (v Value) Awaited() Value {
	if v.Kind == Promise {
		return v.ref.(*Value).through(v)
	}
	if v.Kind == Unknown && v.ref != nil {
		return v.each(Value.Awaited)
	}
	return v
}

// Doubts says why the value, or a part of it, is unknown.
func (v Value) Doubts() []facts.Doubt {
	switch ref := v.ref.(type) {
	case *object:
		if ref.isURL && !ref.properties[0].Value.text.Whole() { // The origin may have been changed since.
			return merge(merge(v.doubts, ref.properties[0].Value.doubts), ref.open)
		}
		return merge(v.doubts, ref.open)
	case *list:
		doubts := v.doubts
		for i := 0; i < len(ref.items) && !ref.gapless; i++ {
			doubts = merge(doubts, ref.items[i].Gap)
		}
		return doubts
	}
	return v.doubts
}

// Name returns the name of a Foreign value, such as "process.env" or "next/navigation#redirect".
func (v Value) Name() string {
	if v.Kind != Foreign {
		return ""
	}
	return string(v.text)
}

// Whole returns a string that is known in full.
func (v Value) Whole() (string, bool) {
	if v.Kind != String || !v.text.Whole() {
		return "", false
	}
	return string(v.text), true
}

// Int returns a number that is an integer.
func (v Value) Int() (int, bool) {
	whole := v.Kind == Number && v.number == math.Trunc(v.number) && math.Abs(v.number) < 1<<31
	return int(v.number), whole
}

// Float returns a number.
func (v Value) Float() (float64, bool) { return v.number, v.Kind == Number }

// Vague reports whether even the kind of the value is unknown.
func (v Value) Vague() bool { return v.Kind == Unknown || v.Kind == Foreign }

// Truth says whether the value is truthy, if that is known.
func (v Value) Truth() (truthy, known bool) {
	switch v.Kind {
	case Unknown, Foreign:
		if v.truthy {
			return true, true
		}
		return v.agree(Value.Truth)
	case Undefined, Null:
		return false, true
	case Boolean, Number:
		return v.number != 0 && !math.IsNaN(v.number), true
	case String:
		truthy = strings.Trim(string(v.text), facts.Hole) != "" || isDeferred(v)
		return truthy, truthy || v.text == ""
	}
	return true, true
}

// Nullish says whether the value is null or undefined, if that is known.
func (v Value) Nullish() (nullish, known bool) {
	if v.Vague() && !v.truthy && !v.atLeast {
		return v.agree(Value.Nullish)
	}
	return v.Kind == Undefined || v.Kind == Null, true
}

// AsText converts the value as a template does. What is unknown becomes a hole.
func (v Value) AsText() facts.Text {
	switch v.Kind {
	case Undefined:
		return "undefined"
	case Null:
		return "null"
	case Boolean:
		return facts.Text(strconv.FormatBool(v.number != 0))
	case Number:
		// Outside this range JavaScript writes an exponent.
		if size := math.Abs(v.number); size == 0 || size >= 1e-6 && size < 1e21 {
			return facts.Text(strconv.FormatFloat(v.number+0, 'f', -1, 64))
		}
	case String:
		return v.text
	case Object:
		if address, ok := v.URL(); ok {
			return address.Href()
		}
	}
	return facts.Hole
}

// from returns a result computed from operands, with their trails and, unless it is known in full, their doubts.
func (v Value) from(operands ...Value) Value {
	v.Literal = false
	var doubts doubtSet
	unsure := v.Vague() || !v.text.Whole()
	if unsure {
		doubts.list = v.doubts
	}
	for i := range operands {
		operand := &operands[i]
		v.trail, v.particular = v.trail.followedBy(operand.trail), v.particular || operand.particular
		if unsure && !doubts.isFull() {
			doubts.add(operand.Doubts())
		}
	}
	if unsure {
		v.doubts = doubts.all()
	}
	return v
}
