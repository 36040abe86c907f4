package eval

import (
	"slices"

	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

// follow calls a function of the repository. If it cannot be followed to its end, it counts as unknown code.
func (in *Interpreter) follow(function *closure, arguments Arguments) (result Value) {
	before, stack, nesting, trying := in.control, in.stack, in.nesting, in.trying
	defer func() {
		in.stack = stack
		if why, ok := recovered(recover()); ok {
			before.clock = in.clock
			in.control, in.nesting, in.trying = before, nesting, trying
			result = in.unknownCall(Doubtful(why...), append(arguments, Value{Kind: Function, ref: function}))
		}
	}()
	switch node := function.node; {
	case len(in.stack) >= maxCallDepth:
		panic(abandon(in.doubt(reason.BudgetExceeded, "calls nest deeper than the limit of %d", maxCallDepth)))
	case in.maybe != nil && slices.Contains(in.stack, node) && !in.mayRecur(arguments):
		// Under an unknown condition, nothing would end the recursion.
		panic(giveUp(in.maybe))
	case node.Child("*") != nil || node.Field("parameters").Broken():
		panic(giveUp(in.unknownFrom().doubts))
	}
	in.stack = append(in.stack, function.node)
	if caches := function.scope.module.CachesOf(function.node); caches != nil && function.scope.parent == nil {
		return in.callWithCaches(function, caches, arguments)
	}
	return in.callClosure(function, arguments)
}

// mayRecur lets a function call itself for known arguments, as the walk of a folder does, while that stays shallow.
func (in *Interpreter) mayRecur(arguments Arguments) bool {
	first := arguments.At(0)
	return len(in.stack) < maxCallDepth/2 && first.Kind == String && first.text.Whole()
}

// evalAwaited evaluates an expression whose promise, if it gives one, is waited for.
func (in *Interpreter) evalAwaited(n *syntax.Node, s *scope) Value {
	in.awaited = n.Unwrap()
	return in.eval(n, s)
}

// later runs code that nothing is seen to wait for, so its writes and throws may come at any time.
func (in *Interpreter) later(run func() Value) (result Value) {
	in.Perhaps(in.doubt(reason.Conditional, "%s is not awaited", in.quote(in.here)), func() { result = run() })
	return result
}

// recovered takes a giveUp, and lets any other panic go on.
func recovered(cause any) (giveUp, bool) {
	why, ok := cause.(giveUp)
	if cause != nil && !ok {
		panic(cause)
	}
	return why, ok
}

func (in *Interpreter) callClosure(function *closure, arguments Arguments) Value {
	node, s := function.node, in.inner(function.scope)
	outer := in.control
	in.returns, in.branched = nil, false
	in.bindParameters(node, arguments, s)
	if body := node.Field("body"); body.Kind() == "statement_block" {
		in.exec(body, s)
		in.finishWith(undefined)
	} else {
		in.finishWith(in.evalAwaited(body, s))
	}
	var result Value
	if len(in.returns) == 1 {
		result = in.returns[0]
		result.Literal = result.Literal && !in.branched
	} else {
		result = Either(in.maybe, in.returns...)
	}
	if outer.clock = in.clock; len(in.returns) == 0 {
		outer.flow = threw
	}
	in.control = outer
	if node.Child("async") != nil {
		return Promised(result)
	}
	return result
}

// finishWith returns from the current function, if it is still running.
func (in *Interpreter) finishWith(value Value) {
	if in.flow == running {
		in.returns, in.flow = append(in.returns, value), returned
	}
}

func (in *Interpreter) bindParameters(function *syntax.Node, arguments Arguments, s *scope) {
	for i, pattern := range modules.Parameters(function) {
		switch pattern.Kind() {
		case "rest_pattern":
			in.declarePattern(pattern.First(), in.NewList(arguments[min(i, len(arguments)):]...), s)
		case "identifier", "object_pattern", "array_pattern":
			var fallback *syntax.Node
			if list := function.Field("parameters"); list != nil {
				fallback = list.Children[i].Field("value")
			}
			in.declarePattern(pattern, in.orDefault(arguments.At(i), fallback, s), s)
		default:
			panic(giveUp(in.doubt(reason.NotEvaluable, "the parameters of %s are not evaluated", in.quote(s.module.Span(function)))))
		}
	}
}

// Code returns the syntax of a function that is written in the repository, or nil.
func (v Value) Code() (*modules.Module, *syntax.Node) {
	if function, ok := v.ref.(*closure); ok && v.Kind == Function {
		return function.scope.module, function.node
	}
	return nil, nil
}
