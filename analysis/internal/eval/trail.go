package eval

import (
	"iter"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

// trail holds the places that a value passed through. It is copied at every step of an evaluation,
// so the steps themselves are shared, and no one may change one.
type trail []*facts.Step

// maxTrail keeps a long computation from piling up history that no one would read.
const maxTrail = 12

func trailAt(span source.Span, note string) trail {
	// One allocation holds both the list and its step.
	both := &struct {
		list [1]*facts.Step
		step facts.Step
	}{step: facts.Step{Span: span, Note: note}}
	both.list[0] = &both.step
	return both.list[:]
}

// Trail lists the places that the value passed through, starting where it was written.
func (v Value) Trail() []facts.Step {
	if len(v.trail) == 0 {
		return nil
	}
	steps := make([]facts.Step, len(v.trail))
	for i, step := range v.trail {
		steps[i] = *step
	}
	return steps
}

// Steps is Trail without the copy.
func (v Value) Steps() iter.Seq[facts.Step] {
	return func(yield func(facts.Step) bool) {
		for _, step := range v.trail {
			if !yield(*step) {
				return
			}
		}
	}
}

// Placeless reports whether the value has no trail.
func (v Value) Placeless() bool { return len(v.trail) == 0 }

// via returns the value as seen after passing through a place.
func (v Value) via(span source.Span, note string) Value {
	v.Literal, v.trail = false, v.trail.followedBy(trailAt(span, note))
	return v
}

// through returns a part of a container as seen from outside it.
func (v Value) through(container Value) Value {
	v.Literal = v.Literal && container.Literal
	v.Imported, v.particular = v.Imported || container.Imported, v.particular || container.particular
	for i, step := range container.trail {
		if step.Note != "" {
			v.trail = v.trail.followedBy(container.trail[i:])
			break
		}
	}
	return v
}

func (v Value) after(steps trail) Value {
	v.trail = v.trail.followedBy(steps)
	return v
}

func (t trail) followedBy(steps trail) trail {
	if len(steps) == 0 {
		return t
	}
	if len(t) == 0 {
		return steps
	}
	// This allocates once, and no more than it keeps.
	var room [2 * maxTrail]*facts.Step
	all := append(append(room[:0], t...), steps...)
	// The places where parts are written say more than the names that they passed through, so those go first.
	for i := len(all) - maxTrail/4; len(all) > maxTrail && i > 0; i-- {
		if all[i].Note != "" && !inWholeFile(all[i]) && !strings.Contains(all[i].Note, " ") {
			all = append(all[:i], all[i+1:]...)
		}
	}
	if over := len(all) - maxTrail; over > 0 {
		all = append(all[:maxTrail/2], all[maxTrail/2+over:]...)
	}
	kept := make(trail, len(all))
	copy(kept, all)
	return kept
}
