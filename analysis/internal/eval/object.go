package eval

import (
	"cmp"
	"slices"
	"strconv"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Property is one key of an object.
type Property struct {
	Key   string
	Value Value
	// Span is where the key is written.
	Span source.Span
	// Maybe says why the key may be missing; it is nil for one that is certainly there.
	Maybe []facts.Doubt
}

type object struct {
	birth
	properties []Property
	// positions is kept only for large objects.
	positions map[string]int
	// open says why the object may have keys besides those listed.
	open  []facts.Doubt
	isURL bool
	// isMap marks a Map, whose properties are its entries.
	isMap bool
	// unplaced is set when the order of the keys is unknown.
	unplaced bool
	// fromHost marks an object such as a request, which unknown code is taken to read but not to change.
	fromHost bool
}

const indexedProperties = 16

func (o *object) find(key string) int {
	if o.positions != nil {
		return o.positions[key] - 1
	}
	for i := range o.properties { // By place, since a property is too large to copy for a look at its key.
		if o.properties[i].Key == key {
			return i
		}
	}
	return -1
}

func (o *object) get(key string) (Property, bool) {
	if i := o.find(key); i >= 0 {
		return o.properties[i], true
	}
	if o.open != nil {
		return Property{Key: key, Value: Doubtful(o.open...), Maybe: o.open}, true
	}
	return Property{}, false
}

// put sets a property. One that may be missing only adds an alternative to what is there.
func (o *object) put(p Property) {
	if p.Maybe != nil {
		if old, had := o.get(p.Key); had {
			if p.Value = Either(p.Maybe, p.Value, old.Value); old.Maybe == nil {
				p.Maybe = nil
			}
		}
	}
	if i := o.find(p.Key); i >= 0 {
		o.properties[i] = p
		return
	}
	o.properties = append(o.properties, p)
	if o.positions != nil {
		o.positions[p.Key] = len(o.properties)
	} else if len(o.properties) > indexedProperties {
		o.positions = map[string]int{}
		for i, p := range o.properties {
			o.positions[p.Key] = i + 1
		}
	}
}

// blur accounts for a write to a key that is not known.
func (o *object) blur(doubts []facts.Doubt) {
	o.open = merge(o.open, doubts)
	for i := range o.properties {
		p := &o.properties[i]
		p.Value = Either(doubts, p.Value, Doubtful(doubts...))
	}
}

// Lookup returns an own property. For an object that may have unknown keys, any key may be there.
func (v Value) Lookup(key string) (Property, bool) {
	switch ref := v.ref.(type) {
	case *object:
		p, ok := ref.get(key)
		if ok {
			p.Value = p.Value.through(v)
		}
		return p, ok
	case []Value:
		return lookupInChoices(v, key)
	}
	if v.Vague() {
		return Property{Key: key, Value: Doubtful().from(v), Maybe: orUnexplained(v.doubts)}, true
	}
	return Property{}, false
}

func (v Value) mayOwn(key string) bool {
	_, found := v.Lookup(key)
	return found
}

func lookupInChoices(v Value, key string) (Property, bool) {
	found := Property{Key: key}
	var values []Value
	for _, choice := range v.Choices() {
		p, ok := choice.through(v).Lookup(key)
		if ok {
			values, found.Span = append(values, p.Value), cmp.Or(found.Span, p.Span)
		}
		if !ok || p.Maybe != nil {
			found.Maybe = orUnexplained(v.doubts)
		}
	}
	found.Value = Either(v.doubts, values...)
	return found, len(values) > 0
}

// Get returns the value of an own property, which is undefined if there is none.
func (v Value) Get(key string) Value {
	switch p, ok := v.Lookup(key); {
	case !ok:
		return Value{Kind: Undefined, Literal: true}.through(v)
	case p.Maybe != nil:
		return Either(p.Maybe, p.Value, undefined)
	default:
		return p.Value
	}
}

// Properties lists the known own properties in JavaScript's order, and says why there may be others.
func (v Value) Properties() (properties []Property, open []facts.Doubt) {
	keys := &object{}
	if ref, isObject := v.ref.(*object); isObject {
		keys.properties = make([]Property, 0, len(ref.properties))
	}
	for _, choice := range v.Choices() {
		switch ref, isObject := choice.ref.(*object); {
		case isObject && ref.isMap:
		case isObject:
			open = merge(open, ref.open)
			for _, p := range ref.properties {
				keys.put(Property{Key: p.Key})
			}
		case choice.Vague() || choice.Kind == namespace || choice.Kind == List || choice.Kind == String && choice.text != "":
			open = merge(open, orUnexplained(merge(choice.doubts, v.doubts)))
		}
	}
	properties = keys.properties
	for i := range properties {
		properties[i], _ = v.Lookup(properties[i].Key)
	}
	slices.SortStableFunc(properties, func(a, b Property) int { return cmp.Compare(keyRank(a.Key), keyRank(b.Key)) })
	return properties, open
}

func (v Value) keysUnplaced() bool {
	ref, ok := v.ref.(*object)
	return ok && ref.unplaced
}

// keyRank puts integer keys first, in ascending order.
func keyRank(key string) uint64 {
	if key != "" && key[0] <= '9' {
		if number, err := strconv.ParseUint(key, 10, 32); err == nil && (key[0] != '0' || key == "0") {
			return number
		}
	}
	return 1 << 32
}

// NewObject returns an object that evaluated code may change.
func (in *Interpreter) NewObject(properties ...Property) Value {
	o := &object{birth: in.born(), fromHost: true, properties: make([]Property, 0, len(properties))}
	for _, p := range properties {
		o.put(p)
	}
	return Value{Kind: Object, ref: o}
}

// NewOpenObject returns an object that has unknown keys besides the given ones.
func (in *Interpreter) NewOpenObject(why facts.Doubt, properties ...Property) Value {
	value := in.NewObject(properties...)
	value.ref.(*object).open = []facts.Doubt{why}
	return value
}

// Assign sets a property, as an assignment at the current point of evaluation would.
func (in *Interpreter) Assign(target Value, key string, value Value) {
	if value.Literal = false; in.expectsWrite(target, key) {
		return
	}
	in.change(target, func(ref any, maybe []facts.Doubt) {
		switch ref := ref.(type) {
		case *object:
			if maybe != nil && in.repeating {
				value = Doubtful(maybe...)
			}
			if in.shuffled(ref.birth) {
				// Which write comes last is unknown. A number is taken to be a count, which comes out the same.
				if old, had := ref.get(key); had && grewFrom(old.Value, value) {
					value = in.Unordered(value)
				} else if had && (old.Value.Kind != Number || value.Kind != Number) {
					value = Either(in.unknownOrder(), value, old.Value)
				}
				ref.unplaced = true
			}
			ref.put(Property{Key: key, Value: value, Maybe: maybe})
			if ref.isURL {
				in.afterURLChange(ref, key)
			}
		case *list:
			at, err := strconv.Atoi(key)
			if settled := ref.gapless && !ref.unplaced && !ref.sparse && !ref.isSet && maybe == nil && !in.shuffled(ref.birth); settled &&
				err == nil && at >= 0 && at <= len(ref.items) && strconv.Itoa(at) == key {
				ref.items = slices.Replace(ref.items, at, min(at+1, len(ref.items)), Item{Value: value})
				return
			}
			ref.blur(in.doubt(reason.Mutated, "a list is changed in place"))
		}
	})
}

// spread copies the properties of a value into an object, as `...` does.
func (in *Interpreter) spread(into *object, from Value, maybe []facts.Doubt) {
	properties, open := from.Properties()
	in.spend(len(properties))
	if open != nil {
		into.blur(open)
	}
	into.unplaced = into.unplaced || from.keysUnplaced()
	into.properties = slices.Grow(into.properties, len(properties))
	for _, p := range properties {
		p.Value.Literal, p.Maybe = false, merge(p.Maybe, maybe)
		into.put(p)
	}
}

// Extend returns a copy of an object with more properties.
func (in *Interpreter) Extend(from Value, properties ...Property) Value {
	o := &object{birth: in.born()}
	in.spread(o, from, nil)
	for _, p := range properties {
		o.put(p)
	}
	return Value{Kind: Object, ref: o}
}
