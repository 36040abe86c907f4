// Package eval interprets a pure subset of TypeScript over syntax trees. It runs
// nothing and knows no framework.
//
// What it cannot follow becomes an unknown value with a reason, and evaluation
// goes on around it: strings get holes, lists get gaps, and both arms of an
// unknown condition are taken. A value that comes out known is what the code computes.
//
// Top-level bindings are evaluated one at a time, on demand, and are read-only
// afterwards; one that the module may change later is unknown. Objects that a
// function makes may be changed while that evaluation lasts. Run is the
// exception: it follows a whole module from top to bottom.
package eval

import (
	"sync/atomic"
	"time"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// Evaluator evaluates the modules of one site, remembering top-level values and dear calls in the index.
type Evaluator struct {
	host     Host
	exports  index.Query[topLevelName, resting[lookup]]
	declared index.Query[topLevelName, resting[Outcome]]
	calls    index.Query[callKey, *remembered]
	tables   index.Query[tableKey, *table]
	files    index.Query[string, resting[lookup]]
	// now is when the evaluator was made, in milliseconds. Any build comes later.
	now float64
}

// New returns an evaluator.
func New(host Host) *Evaluator {
	e := &Evaluator{host: host, now: float64(time.Now().UnixMilli())}
	e.exports = index.NewQuery(e.computeExport).Bulky()
	e.declared = index.NewQuery(e.computeBinding).Bulky()
	e.calls = index.NewQuery(e.computeCall)
	e.tables = index.NewQuery(e.computeTable)
	e.files = index.NewQuery(e.computeFile)
	return e
}

// Interpreter is one evaluation, with its budget. It must not outlive its view.
type Interpreter struct {
	*Evaluator
	view     *index.View
	bindings map[bindingKey]*Value
	// escaping holds the functions that unknown code has been handed.
	escaping map[*closure]bool
	// scripts holds the modules that Run has reached; it is nil in any other evaluation.
	scripts map[string]*script
	control
	// Follows, if set, chooses the imports that are worth reading. The others are unknown.
	Follows func(importer string, imported modules.Import) bool

	// ambient and watching are set by SetAmbient and Watch, and askedAmbient by Ambient.
	ambient                any
	watching, askedAmbient bool
	// found holds the elements at unknown positions of a list, by their labels, for as long as it is not changed.
	found map[*list]map[facts.Text]Value
	// stage is set by Stage.
	stage any

	effects Effects
	// Stringify, if set, stands in for JSON.stringify.
	Stringify func(Value) Value
	// home is the file whose skipped branches are noted, and skippedOnLoad those of its top-level code.
	home          string
	skippedOnLoad []source.Span

	steps, nesting int
	// spent counts the steps of earlier requests that were made Apart.
	spent int
	// breadth is the length of the longest list of the repository's data that has been worked on.
	breadth int
	// oneOfMany is set by Parameter.
	oneOfMany bool
	trial     *trial
	// remembered is set once a remembered call has been used, and forgetful once that has proved to be in the way.
	remembered, forgetful bool
	// wroteShared is set when code tries to change what is frozen; earliestWrite is the oldest birth that it did change.
	wroteShared   bool
	earliestWrite int

	// awaited is the expression that an await or a return is about; detached is set during any other call.
	awaited  *syntax.Node
	detached bool
	// closing is the assignment that the last statement ended with, if any.
	closing *closing
	// stack holds the functions being called.
	stack []*syntax.Node
	// hazards counts the points so far at which something may have been thrown, such as calls that were not followed.
	hazards int
	// trying is the innermost try statement being followed.
	trying *tryBlock
	// assumed holds the doubts that the known results of this evaluation rest on.
	assumed []facts.Doubt
	// here is the place being evaluated, for doubts.
	here source.Span
}

var owners atomic.Uint64

// Start begins an evaluation.
func (e *Evaluator) Start(v *index.View) *Interpreter {
	return &Interpreter{Evaluator: e, view: v, bindings: map[bindingKey]*Value{}, control: control{owner: owners.Add(1)}}
}

// Here returns the place being evaluated.
func (in *Interpreter) Here() source.Span { return in.here }

func (in *Interpreter) doubt(code reason.Code, format string, arguments ...any) []facts.Doubt {
	return []facts.Doubt{facts.Doubtf(code, in.here, format, arguments...)}
}

// unknownFrom returns an unknown result of operands, with a reason of its own if they bring none.
func (in *Interpreter) unknownFrom(operands ...Value) Value {
	return in.explained(Doubtful().from(operands...))
}

func (in *Interpreter) explained(v Value) Value {
	if len(v.doubts) == 0 && (v.Vague() || !v.text.Whole() && !isDeferred(v)) {
		v.doubts = in.doubt(reason.NotEvaluable, "%s is not evaluated", in.quote(in.here))
	}
	return v
}

// quote shows the start of the code at a span.
func (in *Interpreter) quote(span source.Span) string {
	file := in.view.Read(span.File)
	if file == nil || span.End > len(file.Text) {
		return "the code"
	}
	const longest = 40
	code := file.Text[span.Start:span.End]
	for i, character := range code {
		if i >= longest || character == '\n' || character == '\r' {
			return "`" + code[:i] + "…`"
		}
	}
	return "`" + code + "`"
}

var unexplained = []facts.Doubt{{Code: reason.NotEvaluable, Text: "the value is not of the expected kind"}}

func orUnexplained(doubts []facts.Doubt) []facts.Doubt {
	if len(doubts) == 0 {
		return unexplained
	}
	return doubts
}
