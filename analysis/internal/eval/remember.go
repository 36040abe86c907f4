package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
)

// Every post's page may ask for all the posts, sort them and pick its own. To keep that from costing the
// square of their number, a dear call whose arguments are known is evaluated once, in a query of its own.
// A cheap one is not, since its result should keep the trail of its arguments.

// callKey names a call of a function, or with a method a call on a frozen list.
type callKey struct {
	method string
	// values describes the function or the list, and then the arguments.
	values  any
	ambient any
}

// remembered is the outcome of a call.
type remembered struct {
	Outcome
	// owner is that of the values that the call made.
	owner uint64
	// threw is set if it gave no value, and mayThrow if it called unknown code.
	threw, mayThrow bool
	// impure is set if it changes something that was there before it, and so has to run each time.
	impure bool
	// dear is set if it goes through the repository's data, or uses what was remembered of that.
	dear bool
	// askedAmbient is set if it may come out otherwise for another ambient value.
	askedAmbient bool
	assumed      []facts.Doubt
}

// cheapSteps is how long a call may take before it is worth remembering.
const cheapSteps = 400

// trial is a call that is being followed to see whether it is cheap.
type trial struct {
	outer *trial
	left  int
	// since is the time at which it began. Once it has changed something older it cannot be taken back.
	since     int
	committed bool
}

func (t *trial) spend(steps int) {
	if t.left -= steps; t.left < 0 && !t.committed {
		panic(t)
	}
}

func (t *trial) noteWrite(to birth) {
	for ; t != nil && to.time <= t.since; t = t.outer {
		t.committed = true
	}
}

// remembers reports whether results may be shared with other evaluations, which read every import and read lazily.
func (in *Interpreter) remembers() bool {
	return !in.forgetful && in.Follows == nil && in.scripts == nil
}

// followOnce calls a function of the repository, unless another evaluation has made the same dear call.
func (in *Interpreter) followOnce(callee Value, function *closure, arguments Arguments) Value {
	if function.scope.parent != nil || !in.remembers() || slices.Contains(in.stack, function.node) {
		return in.follow(function, arguments)
	}
	callee.particular = false
	values, ok := in.keyOf(callee, arguments)
	if !ok {
		return in.follow(function, arguments)
	}
	if len(arguments) > 0 || !in.isDear(callKey{values: values}) {
		if result, cheap := in.try(function, arguments); cheap {
			return result
		}
	}
	if result, ok := in.recall(callKey{values: values}); ok {
		return result
	}
	return in.follow(function, arguments)
}

// isDear spares each page a trial of a call such as getPosts(). One with no arguments has no trail to keep, and only one key.
func (in *Interpreter) isDear(key callKey) bool {
	result, ok := in.outcomeOf(key)
	return ok && result.dear
}

// try follows a call unless that takes long, and then leaves no trace of it.
func (in *Interpreter) try(function *closure, arguments Arguments) (result Value, cheap bool) {
	control, nesting, effects, hazards, trying := in.control, in.nesting, in.effects, in.hazards, in.trying
	outer, own := in.trial, &trial{outer: in.trial, left: cheapSteps, since: in.clock}
	in.trial = own
	defer func() {
		in.trial = outer
		if cause := recover(); cause == own {
			control.clock = in.clock
			in.control, in.nesting, in.effects, in.hazards, in.trying = control, nesting, effects, hazards, trying
		} else if cause != nil {
			panic(cause)
		} else if outer != nil {
			outer.spend(cheapSteps - own.left)
		}
	}()
	return in.follow(function, arguments), true
}

// outcomeOf makes a call anew for an ambient value only if it asks for that. Else each locale would have its own list of posts.
func (in *Interpreter) outcomeOf(key callKey) (*remembered, bool) {
	result, ok := in.calls.GetUnlessCyclic(in.view, key)
	if !ok || !result.askedAmbient {
		return result, ok
	}
	if key.ambient = in.Ambient(); key.ambient == nil {
		return result, true
	}
	return in.calls.GetUnlessCyclic(in.view, key)
}

// recall gives the result of a remembered call, as if it had been made here.
func (in *Interpreter) recall(key callKey) (Value, bool) {
	result, ok := in.outcomeOf(key)
	if !ok || result.impure {
		return Value{}, false
	}
	in.remembered = true
	in.Assume(result.assumed...)
	if in.replay(result.Effects); result.mayThrow {
		in.hazards++
	}
	if result.threw {
		in.flow = threw
	}
	adoption := adoption{in: in, from: result.owner, left: maxAdopted}
	return adoption.adopt(result.Value), true
}

func (e *Evaluator) computeCall(v *index.View, key callKey) *remembered {
	in, values := e.Start(v), valuesOf(key.values)
	in.ambient = key.ambient
	result := &remembered{owner: in.owner}
	result.Outcome = in.Observe(func() Value {
		return in.guarded(func() (value Value) {
			defer func() { result.impure, result.threw = in.wroteShared, in.flow == threw }()
			in.effects = Effects{}
			if key.method != "" {
				return in.eachItem(in.copyOf(values[0]), key.method, values[1:])
			}
			function := values[0].ref.(*closure)
			in.home, in.here = function.scope.module.Path, function.scope.module.Span(function.node)
			return in.follow(function, values[1:])
		})
	})
	result.mayThrow, result.assumed = in.hazards > 0, in.assumed
	result.dear, result.askedAmbient = in.remembered || in.breadth >= longList, in.askedAmbient
	if v.InCycle() {
		return &remembered{Outcome: Outcome{Value: inCycle("the call", source.Span{})}, mayThrow: true}
	}
	return result
}

// adoption gives an evaluation its own copy of the outer parts of a remembered result, which it may then change.
type adoption struct {
	in     *Interpreter
	from   uint64
	left   int
	copies map[any]any
}

// maxAdopted bounds the properties that are copied. A change to what lies beyond makes the evaluation start again.
const maxAdopted = 64

func (a *adoption) adopt(value Value) Value {
	switch ref := value.ref.(type) {
	case *Value:
		value.ref = new(a.adopt(*ref))
	case *list:
		if ref.owner == a.from && !a.reuse(&value) {
			value = a.in.copyOf(value)
			a.copies[ref] = value.ref
		}
	case *object:
		if ref.owner == a.from && !a.reuse(&value) && len(ref.properties) <= a.left {
			a.left -= len(ref.properties)
			own := &object{
				birth: a.in.born(), open: ref.open, isURL: ref.isURL, isMap: ref.isMap,
				fromHost: ref.fromHost, unplaced: ref.unplaced, properties: make([]Property, 0, len(ref.properties)),
			}
			value.ref, a.copies[ref] = own, own
			for _, p := range ref.properties {
				p.Value = a.adopt(p.Value)
				own.put(p)
			}
		}
	}
	return value
}

// reuse keeps two references to one thing from becoming two things.
func (a *adoption) reuse(value *Value) bool {
	own, copied := a.copies[value.ref]
	if copied {
		value.ref = own
	} else if a.copies == nil {
		a.copies = map[any]any{}
	}
	return copied
}
