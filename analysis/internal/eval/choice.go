package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
)

// maxChoices bounds the alternatives kept for one value; with more it is simply unknown.
const maxChoices = 12

// Choices lists what the value may be: the few alternatives that are known, or else the value itself.
func (v Value) Choices() []Value {
	if choices, ok := v.ref.([]Value); ok {
		return choices
	}
	return []Value{v}
}

// Either returns a value that is one of several, for the given reasons. If all are equal, it is known.
func Either(doubts []facts.Doubt, values ...Value) Value {
	var room [4]Value
	choices := room[:0]
	for _, value := range values {
		for _, choice := range value.Choices() {
			if !slices.ContainsFunc(choices, choice.same) {
				choices = append(choices, choice.through(value))
			}
		}
	}
	if len(choices) == 1 && !choices[0].Vague() {
		choices[0].Literal = false
		return choices[0]
	}
	result := Doubtful(doubts...).from(values...)
	if len(choices) > 1 && len(choices) <= maxChoices {
		result.ref = append([]Value(nil), choices...)
	} else {
		result.truthy = len(choices) > 0 && !slices.ContainsFunc(choices, func(choice Value) bool {
			truthy, _ := choice.Truth()
			return !truthy
		})
	}
	return result
}

// same reports whether two values are certainly interchangeable.
func (v Value) same(other Value) bool {
	if v.Kind != other.Kind || v.text != other.text || v.number != other.number || v.truthy != other.truthy || v.atLeast != other.atLeast {
		return false
	}
	if a, ok := v.URL(); ok {
		b, ok := other.URL()
		return ok && a == b && a.Href().Whole()
	}
	return v.Kind == Unknown || v.text.Whole() && v.ref == other.ref
}

// each applies a function to every alternative.
func (v Value) each(apply func(Value) Value) Value {
	choices, ok := v.ref.([]Value)
	if !ok {
		return apply(v)
	}
	results := make([]Value, len(choices))
	for i, choice := range choices {
		results[i] = apply(choice.through(v))
	}
	return Either(v.doubts, results...)
}

// agree returns the answer that all alternatives give.
func (v Value) agree(ask func(Value) (answer, known bool)) (answer, known bool) {
	choices, _ := v.ref.([]Value)
	for i, choice := range choices {
		this, known := ask(choice)
		if !known || i > 0 && this != answer {
			return false, false
		}
		answer = this
	}
	return answer, len(choices) > 0
}

// where keeps the alternatives for which a test may give the wanted answer.
func (v Value) where(ask func(Value) (answer, known bool), wanted bool) []Value {
	return slices.DeleteFunc(slices.Clone(v.Choices()), func(choice Value) bool {
		answer, known := ask(choice)
		return known && answer != wanted
	})
}
