package eval

import (
	"slices"
	"strconv"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

func (in *Interpreter) listMember(receiver Value, name string) Value {
	ref := receiver.ref.(*list)
	position, err := strconv.Atoi(name)
	isLength := name == "length" && !ref.isSet || name == "size" && ref.isSet
	if !isLength && (err != nil || position < 0) {
		return in.unknownFrom()
	}
	for i := 0; i < len(ref.items) && !ref.gapless && (isLength || i <= position); i++ {
		if gap := ref.items[i].Gap; gap != nil {
			return Doubtful(gap...)
		}
	}
	if !isLength && position < len(ref.items) {
		if ref.unplaced && len(ref.items) > 1 {
			return Doubtful(in.unknownOrder()...)
		}
		return ref.items[position].Value.through(receiver)
	}
	if isLength {
		return Num(float64(len(ref.items))).from(receiver)
	}
	return undefined
}

func isIteration(method string) bool {
	return slices.Contains([]string{"map", "flatMap", "filter", "forEach"}, method)
}

func (in *Interpreter) listMethod(receiver Value, name string, arguments Arguments) Value {
	if name == "push" || name == "unshift" {
		return in.insert(receiver, name == "push", itemsOf(arguments))
	}
	if ref, ok := receiver.ref.(*list); ok {
		if result, ok := in.rareListMethod(receiver, ref, name, arguments); ok {
			return result
		}
		if result, ok := in.part(receiver, ref, name, arguments); ok {
			return result
		}
		if result, ok := in.sharedListMethod(receiver, name, arguments); ok {
			return result
		}
	}
	return in.eachItem(receiver, name, arguments)
}

// part handles the methods that take a part of a list by position, at the cost of that part.
func (in *Interpreter) part(receiver Value, ref *list, name string, arguments Arguments) (Value, bool) {
	length := len(ref.items)
	if position, ok := arguments.At(0).Int(); name == "at" && ok && ref.gapless && position >= -length && position < length {
		return in.listMember(receiver, strconv.Itoa((position+length)%length)), true
	}
	start, end, ok := sliceBounds(length, arguments)
	if name != "slice" || !ok || !ref.gapless {
		return Value{}, false
	}
	if end-start == length && (length >= longList || ref.unplaced) {
		return in.copyOf(receiver), true
	}
	if ref.unplaced {
		return in.NewList(slices.Repeat([]Value{Doubtful(in.unknownOrder()...)}, end-start)...), true
	}
	in.widen(ref.breadth)
	receiver.ref = &list{items: ref.items[start:end]}
	elements, _ := receiver.Elements()
	return in.NewList(elements...), true
}

// eachItem handles the methods that go through a whole list.
func (in *Interpreter) eachItem(receiver Value, name string, arguments Arguments) Value {
	items := in.itemsToWalk(receiver)
	switch name {
	case "filter":
		if distinct, ok := in.withoutRepeats(receiver, items, arguments.At(0)); ok {
			return distinct
		}
		fallthrough
	case "map", "flatMap", "forEach":
		return in.iterate(receiver, items, name, arguments.At(0))
	case "concat":
		return in.listOf(append(items, flatten(in.NewList(arguments...).Items())...))
	case "flat":
		if len(arguments) == 0 {
			return in.listOf(flatten(items))
		}
		if depth, known := arguments[0].Float(); known {
			return in.flattenTo(items, depth)
		}
	case "findLast":
		if !slices.ContainsFunc(items, func(item Item) bool { return item.Gap != nil }) && !arguments.At(0).MayTake(2) {
			slices.Reverse(items)
			return in.eachItem(in.listOf(items), "find", arguments)
		}
	case "includes", "has":
		return in.search(items, "some", func(element, _ Value) Value {
			equal, known := equals(in.Read(element), in.Read(arguments.At(0)), false)
			return truthOf(equal, known, element, arguments.At(0))
		})
	case "some", "every", "find", "findIndex":
		return in.search(items, name, func(element, position Value) Value {
			return in.apply(arguments.At(0), []Value{element, position, receiver})
		})
	case "sort", "toSorted", "reverse", "toReversed":
		if receiver.Kind == List {
			return in.reordered(receiver, items, name, arguments.At(0))
		}
	case "reduce":
		if !slices.ContainsFunc(items, func(item Item) bool { return item.Gap != nil }) && len(items)+len(arguments) > 1 {
			return in.reduce(receiver, items, arguments)
		}
	case "join", "toString":
		if elements, complete := elementsOf(items); complete {
			return in.join(elements, arguments.At(0))
		}
	}
	if name == "reduce" && len(arguments) == 2 {
		if result, ok := in.reduceOverGaps(receiver, arguments[0], arguments[1]); ok {
			return result
		}
	}
	result := in.unknownCall(in.unknownFrom(receiver), arguments)
	if slices.Contains([]string{"pop", "shift", "splice", "sort", "reverse", "fill", "copyWithin", "add", "delete", "clear"}, name) {
		in.blur(receiver, result.doubts)
	}
	return result
}

func (in *Interpreter) iterate(receiver Value, items []Item, method string, callback Value) Value {
	var results []Item
	if method != "filter" {
		results = slices.Grow(results, len(items))
	}
	position := Num(0)
	for _, item := range items {
		var result Value
		if item.Unplaced {
			position = somePosition
		}
		visit := func() { result = in.apply(callback, []Value{item.Value, position, receiver}) }
		if item.Gap == nil {
			in.inAnyOrder(item, visit)
		} else {
			position = Doubtful(item.Gap...)
			in.repeat(item.Gap, visit)
		}
		position = arithmetic("+", position, Num(1))
		position.trail = nil
		switch truthy, known := result.Truth(); {
		case method != "filter":
			results = append(results, Item{Value: result, Gap: item.Gap, Unplaced: item.Unplaced})
		case !known:
			item.Gap = orUnexplained(merge(item.Gap, result.doubts))
			results = append(results, item)
		case truthy:
			results = append(results, item)
		}
	}
	switch method {
	case "forEach":
		return undefined
	case "flatMap":
		results = flatten(results)
	}
	return in.listOf(results)
}

func flatten(items []Item) (flat []Item) {
	for _, item := range items {
		if item.Value.Kind != List && !item.Value.Vague() {
			flat = append(flat, item)
			continue
		}
		for _, inner := range item.Value.Items() {
			inner.Gap, inner.Unplaced = merge(inner.Gap, item.Gap), inner.Unplaced || item.Unplaced
			flat = append(flat, inner)
		}
	}
	return flat
}

func (in *Interpreter) flattenTo(items []Item, depth float64) Value {
	isNested := func(item Item) bool { return item.Value.Kind == List || item.Value.Vague() && item.Gap == nil }
	for ; depth >= 1 && slices.ContainsFunc(items, isNested); depth-- {
		in.spend(len(items)) // A list may hold itself.
		items = flatten(items)
	}
	return in.listOf(items)
}

func (in *Interpreter) insert(receiver Value, atEnd bool, items []Item) Value {
	in.change(receiver, func(ref any, maybe []facts.Doubt) {
		target := ref.(*list)
		target.breadth = max(target.breadth, in.breadth)
		at := 0
		if atEnd {
			at = len(target.items)
		}
		added := slices.Clone(items)
		for i := range added {
			added[i].Value.Literal, added[i].Span = false, source.Span{}
			added[i].Gap, added[i].Unplaced = merge(added[i].Gap, maybe), added[i].Unplaced || in.shuffled(target.birth)
		}
		target.items = slices.Insert(target.items, at, added...)
		target.note(added)
	})
	return in.listMember(receiver, "length")
}

func (in *Interpreter) search(items []Item, method string, test func(element, position Value) Value) Value {
	var open []facts.Doubt
	// matches holds those of unknown place, any of which may be the first.
	var matches []Value
	for i, item := range items {
		var answer Value
		if item.Gap == nil && open == nil && matches == nil {
			answer = test(item.Value, positionOf(item, i))
		} else {
			in.Perhaps(merge(open, item.Gap), func() { answer = test(item.Value, positionOf(item, i)) })
		}
		truthy, known := answer.Truth()
		switch {
		case known && truthy == (method == "every") && (item.Gap == nil || method != "findIndex"):
		case !known || item.Gap != nil:
			open = merge(merge(open, item.Gap), in.unknownFrom(answer).doubts)
		case method == "some" || method == "every":
			return Bool(truthy)
		case method == "find" && item.Unplaced:
			matches = append(matches, item.Value)
		case open != nil:
			return Doubtful(open...)
		case method == "find" && matches == nil:
			return item.Value
		case method == "find":
			return Either(in.unknownOrder(), append(matches, item.Value)...)
		default:
			return positionOf(item, i)
		}
	}
	switch {
	case open != nil:
		return Doubtful(open...)
	case matches != nil:
		return Either(in.unknownOrder(), matches...)
	case method == "find":
		return undefined
	case method == "findIndex":
		return Num(-1)
	}
	return Bool(method == "every")
}

func (in *Interpreter) join(elements []Value, separator Value) Value {
	if separator.Kind == Undefined {
		separator = str(",")
	}
	separator.trail = nil
	var parts []Value
	for i, element := range elements {
		if i > 0 {
			parts = append(parts, separator)
		}
		if nullish, _ := element.Nullish(); !nullish {
			parts = append(parts, element)
		}
	}
	return in.concatenate(parts...)
}

func (in *Interpreter) reordered(receiver Value, items []Item, method string, comparer Value) (result Value) {
	if method == "sort" || method == "toSorted" {
		result = in.sorted(items, comparer)
	} else {
		slices.Reverse(items)
		result = in.listOf(items)
	}
	if strings.HasPrefix(method, "to") {
		return result
	}
	return in.reorder(receiver, result)
}

// sliceBounds resolves the arguments of slice().
func sliceBounds(length int, arguments Arguments) (start, end int, ok bool) {
	bounds := [2]int{0, length}
	for i := range bounds {
		if arguments.At(i).Kind == Undefined {
			continue
		}
		bound, ok := arguments[i].Int()
		if !ok {
			return 0, 0, false
		}
		if bound < 0 {
			bound += length
		}
		bounds[i] = min(max(bound, 0), length)
	}
	return bounds[0], max(bounds[0], bounds[1]), true
}
