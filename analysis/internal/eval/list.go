package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

// Item is one element of a list, or a run of unknown length.
type Item struct {
	// Value is the element; in a gap, it is what any of its elements looks like.
	Value Value
	// Span is the element as written in a list literal.
	Span source.Span
	// Gap says why the run is unknown; it is nil for a single certain element.
	Gap []facts.Doubt
}

type list struct {
	birth
	items []Item
	// isSet marks a Set, whose items are distinct.
	isSet bool
}

func (l *list) blur(doubts []facts.Doubt) {
	l.items = []Item{{Value: Doubtful(doubts...), Gap: doubts}}
}

// Items lists the elements of a list. Anything else is one gap.
func (v Value) Items() []Item {
	if ref, ok := v.ref.(*list); ok {
		items := slices.Clone(ref.items)
		for i := range items {
			items[i].Value = items[i].Value.through(v)
		}
		return items
	}
	return []Item{{Value: Doubtful().from(v), Gap: orUnexplained(v.doubts)}}
}

// Elements returns the elements of a list that has no gaps.
func (v Value) Elements() (elements []Value, ok bool) {
	for _, item := range v.Items() {
		if item.Gap != nil {
			return nil, false
		}
		elements = append(elements, item.Value)
	}
	return elements, true
}

// NewList returns a list that evaluated code may change.
func (in *Interpreter) NewList(elements ...Value) Value {
	items := make([]Item, len(elements))
	for i, element := range elements {
		items[i].Value = element
	}
	return in.listOf(items)
}

func (in *Interpreter) listOf(items []Item) Value {
	in.spend(len(items))
	return Value{Kind: List, ref: &list{birth: in.born(), items: items}}
}
