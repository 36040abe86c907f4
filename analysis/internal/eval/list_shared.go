package eval

import (
	"slices"

	"geo-lsp/analysis/reason"
)

const (
	// longList is the length from which work on a frozen list is shared between evaluations.
	longList = 32
	// longestWalked is the most items that one of many evaluations goes through by itself.
	longestWalked = 1000
)

// frozen returns the list that no evaluation can change and that has the same items as this one, or nil.
func (in *Interpreter) frozen(l *list) *list {
	switch {
	case l.original != nil:
		return l.original
	case l.owner != in.owner:
		return l
	}
	return nil
}

// copyOf returns a new list with the same items. Those of a frozen list are copied only when the new one is changed.
func (in *Interpreter) copyOf(value Value) Value {
	from := value.ref.(*list)
	own := *from
	own.birth, own.original = in.born(), in.frozen(from)
	if own.original == nil {
		in.spend(len(from.items))
		own.items = slices.Clone(from.items)
	}
	value.ref = &own
	return value
}

// own makes the items the list's alone, before they are changed.
func (l *list) own() {
	if l.original != nil {
		l.items, l.original = slices.Clone(l.items), nil
	}
}

// sharedListMethod answers a method of a long frozen list without going through it, if it can.
func (in *Interpreter) sharedListMethod(receiver Value, name string, arguments Arguments) (Value, bool) {
	frozen := in.frozen(receiver.ref.(*list))
	if frozen == nil || len(frozen.items) < longList || !in.remembers() {
		return Value{}, false
	}
	switch name {
	case "find", "findIndex", "some", "filter", "includes", "has":
		if positions, sought, ok := in.candidates(frozen, name, arguments.At(0)); ok && (name != "filter" || sought.particular) {
			result := in.among(receiver, positions, name, arguments)
			result.particular = result.particular || sought.particular
			return result, true
		}
	}
	switch name {
	case "map", "flatMap", "filter", "flat", "reduce", "toSorted", "toReversed":
		return in.recallMethod(receiver, name, arguments)
	case "sort", "reverse":
		ordered, ok := in.recallMethod(receiver, map[string]string{"sort": "toSorted", "reverse": "toReversed"}[name], arguments)
		if ok && ordered.Kind == List {
			return in.reorder(receiver, ordered), true
		}
	}
	return Value{}, false
}

func (in *Interpreter) recallMethod(receiver Value, name string, arguments Arguments) (Value, bool) {
	values, ok := in.keyOf(receiver, arguments)
	if !ok {
		return Value{}, false
	}
	result, ok := in.recall(callKey{method: name, values: values})
	return result.through(receiver), ok
}

// among answers a search that can match only at some positions.
func (in *Interpreter) among(receiver Value, positions []int, name string, arguments Arguments) Value {
	all := receiver.ref.(*list).items
	items := make([]Item, len(positions))
	for i, position := range positions {
		items[i] = all[position]
		items[i].Value = items[i].Value.through(receiver)
	}
	result := in.eachItem(in.listOf(items), name, arguments)
	if at, found := result.Int(); name == "findIndex" && found && at >= 0 {
		return positionOf(all[positions[at]], positions[at])
	}
	return result
}

// itemsToWalk returns the items of a list that is about to be gone through. For one of many
// evaluations a very long list is one gap, or the whole would grow with the square of its length.
func (in *Interpreter) itemsToWalk(value Value) []Item {
	if ref, ok := value.ref.(*list); ok {
		if in.widen(ref.breadth); in.oneOfMany && len(ref.items) > longestWalked {
			if in.trial != nil { // A call that can be remembered gets the whole list.
				in.trial.spend(len(ref.items))
			}
			why := in.doubt(reason.BudgetExceeded, "each URL would go through a list of more than %d items", longestWalked)
			return []Item{{Value: Doubtful(why...), Gap: why}}
		}
		in.spend(len(ref.items))
	}
	return value.Items()
}
