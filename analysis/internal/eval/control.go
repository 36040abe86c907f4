package eval

import (
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

// flow says how the last statement ended. Of two possible endings, the lesser lets more code run.
type flow uint8

const (
	running flow = iota
	continued
	broke
	returned
	threw
)

// control is where evaluation stands, and how sure it is to have got there.
type control struct {
	flow flow
	// returns collects the values that the current function may return.
	returns []Value
	// mayContinue and mayBreak are set when some path through the current loop body has left it that way.
	mayContinue, mayBreak bool
	// branched is set once the current function has passed a condition.
	branched bool

	// maybe says why the current code may not run at all. A write to anything
	// born before `since` then only adds an alternative.
	maybe []facts.Doubt
	since int
	// repeating is set when the current code may also run many times.
	repeating bool
	// shuffledUntil is set while a list is gone through in an unknown order, to the time at which that began.
	shuffledUntil int

	// owner identifies the evaluation that may change what is born now.
	owner uint64
	clock int
}

// birth says who made an object or variable, and when.
type birth struct {
	owner uint64
	time  int
}

func (b birth) bornAt() birth { return b }

func (in *Interpreter) born() birth {
	in.clock++
	return birth{in.owner, in.clock}
}

// uncertain marks what follows as code that may not run.
func (in *Interpreter) uncertain(why []facts.Doubt) {
	// The tick lets an enclosing fork see that this happened, even if nothing was born in between.
	in.clock++
	in.maybe, in.since = merge(orUnexplained(why), in.maybe), in.clock
}

// weakness says why a write to something may not happen as far as its other readers go.
func (in *Interpreter) weakness(b birth) []facts.Doubt {
	if b.owner != in.owner {
		in.wroteShared = true
		panic(abandon(in.doubt(reason.Mutated, "%s changes a value that other code shares", in.quote(in.here))))
	}
	in.noteWrite(b)
	if b.time < in.since {
		return in.maybe
	}
	return in.mayHaveThrownSince(b)
}

func (in *Interpreter) noteWrite(to birth) {
	in.earliestWrite = min(in.earliestWrite, to.time)
	in.trial.noteWrite(to)
}

// change applies a write to each object or list that the target may be.
func (in *Interpreter) change(target Value, write func(ref any, maybe []facts.Doubt)) {
	for _, choice := range target.Choices() {
		if ref, ok := choice.ref.(interface{ bornAt() birth }); ok {
			maybe := in.weakness(ref.bornAt())
			if target.Kind == Unknown {
				maybe = merge(maybe, orUnexplained(target.doubts))
			}
			if changed, isList := ref.(*list); isList {
				changed.own()
				in.forgetPositions(changed)
			}
			write(ref, maybe)
		}
	}
}

// fork runs each of several arms, of which exactly one really runs. A nil arm does nothing.
func (in *Interpreter) fork(why []facts.Doubt, arms ...func()) {
	before := in.control
	ending, leaves := threw, false
	for _, arm := range arms {
		in.flow, in.maybe = running, before.maybe
		in.uncertain(why)
		if arm != nil {
			returns, since := len(in.returns), in.since
			arm()
			leaves = leaves || len(in.returns) > returns || in.since != since || in.flow == continued || in.flow == broke
		}
		ending = min(ending, in.flow)
	}
	in.flow, in.maybe, in.since = ending, before.maybe, before.since
	if leaves {
		in.uncertain(why)
	}
}

// Perhaps runs code that may not really run.
func (in *Interpreter) Perhaps(why []facts.Doubt, run func()) { in.fork(why, run, nil) }

// choose evaluates expressions of which exactly one is really evaluated.
func (in *Interpreter) choose(why []facts.Doubt, options ...func() Value) Value {
	values := make([]Value, 0, len(options))
	arms := make([]func(), len(options))
	for i, option := range options {
		arms[i] = func() {
			if value := option(); in.flow == running {
				values = append(values, value)
			}
		}
	}
	in.fork(why, arms...)
	return Either(why, values...)
}

// repeat runs code that really runs any number of times. The second round sees what the first has changed.
func (in *Interpreter) repeat(why []facts.Doubt, body func()) {
	repeating := in.repeating
	in.repeating = true
	for range 2 {
		in.Perhaps(why, body)
	}
	in.repeating = repeating
}

// forgetWrites makes unknown all that a piece of code, which is not followed, may change.
func (in *Interpreter) forgetWrites(code *syntax.Node, s *scope, why []facts.Doubt) {
	if in.noteLost(s.module.Path); s.parent == nil {
		return
	}
	in.spend((code.End() - code.Start()) >> 6)
	// The code may also call the local functions that it names.
	code.Walk(func(n *syntax.Node) bool {
		if in.watching && len(n.Children) == 0 {
			if held := s.find(s.module.Source(n)); held != nil {
				in.loseSight(held.value, why)
			}
		}
		if held := s.find(s.module.Source(n)); n.Kind() == "identifier" && held != nil && held.value.Kind == Function {
			in.escape(held.value, why)
		}
		return true
	})
	for name, write := range s.module.Writes(code) {
		if held := s.find(name); held != nil && held.owner == in.owner {
			in.escape(held.value, why)
			if write.Rebinds {
				held.value = Doubtful(why...)
			}
		}
	}
}

// escape accounts for handing a value to unknown code, which may change it or call it.
// Top-level values are taken to be left alone, unless their module shows otherwise.
func (in *Interpreter) escape(value Value, why []facts.Doubt) {
	in.loseSight(value, why)
	in.escapeOnce(value, why, map[any]bool{})
}

func (in *Interpreter) escapeOnce(value Value, why []facts.Doubt, seen map[any]bool) {
	for _, choice := range value.Choices() {
		if choice.Kind == Unknown || choice.ref == nil || seen[choice.ref] {
			continue
		}
		seen[choice.ref] = true
		switch ref := choice.ref.(type) {
		case *closure:
			in.escapeFunction(ref, why)
		case *object:
			if ref.owner == in.owner && !ref.isURL && !ref.fromHost {
				for _, p := range ref.properties {
					in.escapeOnce(p.Value, why, seen)
				}
				in.noteWrite(ref.birth)
				ref.blur(why)
			}
		case *list:
			if ref.owner == in.owner {
				items := ref.items
				if ref.original != nil {
					items = nil
				}
				in.noteWrite(ref.birth)
				ref.blur(why)
				for _, item := range items {
					in.escapeOnce(item.Value, why, seen)
				}
			}
		}
	}
}

func (in *Interpreter) escapeFunction(function *closure, why []facts.Doubt) {
	s := function.scope
	if in.noteLost(s.module.Path); s.parent == nil || s.owner != in.owner || in.escaping[function] {
		return
	}
	if in.escaping == nil {
		in.escaping = map[*closure]bool{}
	}
	in.escaping[function] = true
	in.forgetWrites(function.node, s, why)
}
