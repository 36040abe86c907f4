package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// closure is a function or a piece of JSX, with the variables it can see.
type closure struct {
	node  *syntax.Node
	scope *scope
}

type native struct {
	call func(in *Interpreter, arguments Arguments) Value
	// properties are those of a function that is also used as an object.
	properties []Property
}

// Arguments are the arguments of a call.
type Arguments []Value

// At returns an argument, which is undefined if it was not given.
func (a Arguments) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return undefined
}

// Native returns a function that is written in Go.
func Native(call func(in *Interpreter, arguments Arguments) Value, properties ...Property) Value {
	return Value{Kind: Function, ref: &native{call, properties}}
}

// Definition returns where a function or a piece of JSX is written.
func (v Value) Definition() (source.Span, bool) {
	if defined, ok := v.ref.(*closure); ok {
		return defined.scope.module.Span(defined.node), true
	}
	return source.Span{}, false
}

func (in *Interpreter) call(n *syntax.Node, s *scope) (value Value, cut bool) {
	callee := n.Field("function")
	if n.Field("arguments").Kind() != "arguments" { // A tagged template.
		return in.unsupported(n, s), false
	}
	if callee.Kind() == "import" || s.module.Source(callee) == "require" {
		return in.load(n, s), false
	}
	finish := func(invoke func(arguments []Value) Value) Value {
		arguments, complete := in.arguments(n, s)
		in.here = s.module.Span(n)
		switch {
		case in.flow != running:
			return undefined
		case !complete:
			in.forgetWrites(n, s, in.unknownFrom(arguments...).doubts)
			return in.unknownCall(Doubtful(), arguments)
		}
		result := invoke(arguments)
		in.here = s.module.Span(n)
		return in.explained(result).via(in.here, "call")
	}
	if callee.Kind() == "member_expression" || callee.Kind() == "subscript_expression" {
		return in.onReceiver(callee, s, func(receiver Value) Value {
			key := in.memberKey(callee, s)
			name, known := key.Whole()
			if !known {
				receiver = in.unknownFrom(key)
			}
			if nullish, _ := receiver.Get(name).Nullish(); nullish && receiver.Kind == Object && n.Child("?.") != nil {
				return undefined
			}
			return finish(func(arguments []Value) Value { return in.callMethod(receiver, name, arguments) })
		})
	}
	function, cut := in.chain(callee, s)
	if nullish, _ := function.Nullish(); cut || nullish && n.Child("?.") != nil {
		return undefined, true
	}
	return finish(func(arguments []Value) Value { return in.apply(function, arguments) }), false
}

// arguments reports false if a spread hides how many there are.
func (in *Interpreter) arguments(n *syntax.Node, s *scope) (arguments []Value, complete bool) {
	complete = true
	if list := n.Field("arguments"); list != nil {
		for _, item := range in.items(list, s) {
			arguments, complete = append(arguments, item.Value), complete && item.Gap == nil
		}
	}
	return arguments, complete
}

func (in *Interpreter) load(n *syntax.Node, s *scope) Value {
	argument := in.eval(n.Field("arguments").First(), s)
	specifier, known := argument.Whole()
	switch {
	case !known:
		return in.unknownFrom(argument)
	case n.Field("function").Kind() == "import":
		return Promised(in.require(n, specifier, s))
	}
	return in.require(n, specifier, s)
}

// Invoke calls a function from within a Native or the host's Call, so that what it throws goes on up.
func (in *Interpreter) Invoke(function Value, arguments ...Value) Value {
	return in.apply(function, arguments)
}

func (in *Interpreter) apply(callee Value, arguments []Value) Value {
	if in.flow != running {
		return undefined
	}
	switch ref := callee.ref.(type) {
	case *closure:
		if callee.Kind == Function {
			result := in.follow(ref, arguments)
			result.Literal = result.Literal && callee.Literal
			return result
		}
	case *native:
		return ref.call(in, arguments)
	case []Value:
		return in.forEachChoice(callee, func(choice Value) Value { return in.apply(choice, arguments) })
	}
	if builtin, ok := builtins()[callee.Name()]; ok {
		return builtin(in, arguments)
	}
	if in.host.Call != nil {
		if result, ok := in.host.Call(in, callee, arguments); ok {
			return result
		}
	}
	return in.unknownCall(callee, arguments)
}

func (in *Interpreter) forEachChoice(value Value, evaluate func(choice Value) Value) Value {
	var options []func() Value
	for _, choice := range value.Choices() {
		options = append(options, func() Value { return evaluate(choice.through(value)) })
	}
	return in.choose(value.doubts, options...)
}

func (in *Interpreter) unknownCall(callee Value, arguments []Value) Value {
	in.unknownCalls++
	why := callee.doubts
	if len(why) == 0 {
		why = in.doubt(reason.NotEvaluable, "%s is not evaluated", in.quote(in.here))
	}
	for _, argument := range arguments {
		in.escape(argument, why)
	}
	return Doubtful(why...)
}

// follow calls a function of the repository. If it cannot be followed to its end, it counts as unknown code.
func (in *Interpreter) follow(function *closure, arguments Arguments) (result Value) {
	before, stack, nesting := in.control, in.stack, in.nesting
	defer func() {
		in.stack = stack
		if why, ok := recovered(recover()); ok {
			before.clock = in.clock
			in.control, in.nesting = before, nesting
			result = in.unknownCall(Doubtful(why...), append(arguments, Value{Kind: Function, ref: function}))
		}
	}()
	switch node := function.node; {
	case len(in.stack) >= maxCallDepth:
		panic(abandon(in.doubt(reason.BudgetExceeded, "calls nest deeper than the limit of %d", maxCallDepth)))
	case in.maybe != nil && slices.Contains(in.stack, node):
		// Under an unknown condition, nothing would end the recursion.
		panic(giveUp(in.maybe))
	case node.Child("*") != nil || node.Field("parameters").Broken():
		panic(giveUp(in.unknownFrom().doubts))
	}
	in.stack = append(stack, function.node)
	return in.callClosure(function, arguments)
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
		in.finishWith(in.eval(body, s))
	}
	result := Either(in.maybe, in.returns...)
	if len(in.returns) == 1 {
		result = in.returns[0]
		result.Literal = result.Literal && !in.branched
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

func (in *Interpreter) callMethod(receiver Value, name string, arguments Arguments) Value {
	switch _, isURL := receiver.URL(); {
	case receiver.Kind == Unknown && receiver.ref != nil:
		return in.forEachChoice(receiver, func(choice Value) Value { return in.callMethod(choice, name, arguments) })
	case receiver.Kind == String:
		return in.stringMethod(receiver, name, arguments)
	case receiver.Kind == List, receiver.Kind == Unknown && isIteration(name) && arguments.At(0).Kind == Function:
		return in.listMethod(receiver, name, arguments)
	case receiver.Kind == Regexp && name == "test":
		return in.regexpTest(receiver, arguments.At(0))
	case receiver.Kind == Promise:
		return in.promiseMethod(receiver, name, arguments)
	case isURL:
		return in.urlMethod(receiver, name, arguments)
	case name == "toString" && len(arguments) == 0 && receiver.Kind <= Number:
		return in.concatenate(receiver)
	}
	method := in.member(receiver, name)
	if defined, ok := method.ref.(*closure); ok && usesThis(defined.node) || method.Kind == Undefined {
		in.escape(receiver, in.unknownFrom().doubts)
	}
	return in.apply(method, arguments)
}

func usesThis(function *syntax.Node) (uses bool) {
	function.Walk(func(n *syntax.Node) bool {
		uses = uses || n.Kind() == "this"
		return !uses
	})
	return uses
}

func (in *Interpreter) promiseMethod(promise Value, name string, arguments Arguments) Value {
	if name == "then" && len(arguments) == 1 {
		return Promised(in.apply(arguments[0], []Value{promise.Awaited()}))
	}
	// What the promise threw may be caught here.
	why := in.doubt(reason.NotEvaluable, "%s is not evaluated", in.quote(in.here))
	return in.unknownCall(Doubtful(why...), arguments)
}

func (in *Interpreter) construct(n *syntax.Node, s *scope) Value {
	constructor := in.eval(n.Field("constructor"), s)
	arguments, complete := in.arguments(n, s)
	in.here = s.module.Span(n)
	if !complete || constructor.Kind != Foreign {
		return in.unknownCall(Doubtful(constructor.doubts...), arguments)
	}
	constructor.text = facts.Text("new ") + constructor.text
	return in.apply(constructor, arguments)
}
