package eval

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

// closure is a function or a piece of JSX, with the variables it can see.
type closure struct {
	node  *syntax.Node
	scope *scope
}

// MayTake reports whether a function may look at so many arguments.
func (v Value) MayTake(count int) bool {
	function, written := v.ref.(*closure)
	if !written {
		return true
	}
	parameters := modules.Parameters(function.node)
	takesAll := slices.ContainsFunc(parameters, func(p *syntax.Node) bool { return p.Kind() == "rest_pattern" })
	return takesAll || len(parameters) >= count
}

func (in *Interpreter) call(n *syntax.Node, s *scope) (value Value, cut bool) {
	callee := n.Field("function")
	if n.Field("arguments").Kind() != "arguments" { // A tagged template.
		return in.unsupported(n, s), false
	}
	if callee.Kind() == "import" || s.module.Source(callee) == "require" {
		return in.load(n, s), false
	}
	awaited := in.awaited == n
	switch method := s.module.Source(callee.Field("property")); {
	case awaited && method == "catch":
		return in.promiseCatch(n, s), false
	case awaited && method == "then": // What it waits for has ended by the time that it has.
		in.awaited = callee.Field("object").Unwrap()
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
		in.detached = !awaited
		result := invoke(arguments)
		in.detached = false
		in.here = s.module.Span(n)
		return in.explained(result).via(in.here, "call of "+calleeName(callee, s)+"()")
	}
	if callee.Kind() == "member_expression" || callee.Kind() == "subscript_expression" {
		return in.onReceiver(callee, s, func(receiver Value) Value {
			key := in.memberKey(callee, s)
			name, known := key.Whole()
			if result, added := in.addToList(receiver, name, n, s); added {
				return result
			}
			if !known {
				in.loseSight(receiver, key.doubts)
				receiver = in.unknownFrom(key)
			}
			if receiver.Kind == Object && n.Child("?.") != nil {
				if nullish, _ := receiver.Get(name).Nullish(); nullish {
					return undefined
				}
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

// addToList handles the methods that add their arguments. However many a spread adds, what the list held stays in it.
func (in *Interpreter) addToList(receiver Value, method string, call *syntax.Node, s *scope) (Value, bool) {
	joins := method == "concat" && call.Field("arguments").Child("spread_element") != nil
	if receiver.Kind != List || !joins && method != "push" && method != "unshift" {
		return Value{}, false
	}
	added := in.items(call.Field("arguments"), s)
	if in.flow != running {
		return undefined, true
	}
	if in.here = s.module.Span(call); joins {
		return in.listOf(append(in.itemsToWalk(receiver), flatten(added)...)), true
	}
	return in.insert(receiver, method == "push", added), true
}

func calleeName(callee *syntax.Node, s *scope) string {
	if property := callee.Field("property"); property != nil {
		return s.module.Source(property)
	}
	if callee.Kind() == "identifier" {
		return s.module.Source(callee)
	}
	return "function"
}

// arguments reports false if a spread hides how many there are.
func (in *Interpreter) arguments(n *syntax.Node, s *scope) (arguments []Value, complete bool) {
	list := n.Field("arguments")
	if list.First() == nil {
		return nil, true
	}
	arguments, complete = make([]Value, 0, len(list.Children)), true
	in.eachElement(list, s, func(item Item) {
		arguments, complete = append(arguments, item.Value), complete && item.Gap == nil && !item.Unplaced
	})
	return arguments, complete
}

func (in *Interpreter) load(n *syntax.Node, s *scope) Value {
	argument := in.Read(in.eval(n.Field("arguments").First(), s))
	specifier, known := argument.Whole()
	switch {
	case !known:
		return in.unknownFrom(argument)
	case !argument.Literal && in.loadsNothing(n, specifier, s):
		return in.ThrowError()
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
			if in.detached && ref.node.Child("async") != nil {
				return Promised(in.later(func() Value { return in.followOnce(callee, ref, arguments) }))
			}
			result := in.followOnce(callee, ref, arguments)
			result.Literal = result.Literal && callee.Literal
			return result
		}
	case *native:
		return ref.call(in, arguments)
	case []Value:
		return in.forEachChoice(callee, func(choice Value) Value { return in.apply(choice, arguments) })
	}
	if builtin, ok := builtins()[callee.Name()]; ok {
		return builtin(in, in.builtinArguments(callee, arguments))
	}
	if in.host.Call != nil {
		if result, ok := in.host.Call(in, callee, arguments); ok {
			return result
		}
	}
	return in.unknownCall(callee, arguments)
}

// builtinArguments reads deferred strings, but for the functions that only pass them on or ask whether they are empty.
func (in *Interpreter) builtinArguments(callee Value, arguments Arguments) Arguments {
	switch name := callee.Name(); name {
	case "String", "Boolean", "Promise.resolve", "Array.isArray", "structuredClone", "JSON.parse", "JSON.stringify",
		"console.log", "console.warn", "console.error":
		return arguments
	}
	return in.readAll(arguments)
}

func (in *Interpreter) forEachChoice(value Value, evaluate func(choice Value) Value) Value {
	var options []func() Value
	for _, choice := range value.Choices() {
		options = append(options, func() Value { return evaluate(choice.through(value)) })
	}
	return in.choose(value.doubts, options...)
}

func (in *Interpreter) unknownCall(callee Value, arguments []Value) Value {
	in.hazards++
	why := callee.doubts
	if len(why) == 0 {
		why = in.doubt(reason.NotEvaluable, "%s is not evaluated", in.quote(in.here))
	}
	result := Doubtful(why...)
	if callee.Body() != "" { // Compiled MDX is run to get its component.
		result = result.after(callee.trail)
	}
	for _, argument := range arguments {
		// The trail shows a host that a file's text, such as the body of a post, has gone into the result.
		if slices.ContainsFunc(argument.trail, inWholeFile) {
			result = result.after(argument.trail)
		}
		if options, isObject := argument.ref.(*object); isObject && options.owner == in.owner {
			for _, p := range options.properties {
				if p.Value.Body() != "" && (p.Key == "source" || p.Key == "value") {
					result = result.after(p.Value.trail)
				}
			}
		}
		in.escape(argument, why)
	}
	return result
}

func (in *Interpreter) callMethod(receiver Value, name string, arguments Arguments) Value {
	switch _, isURL := receiver.URL(); {
	case receiver.Kind == Unknown && receiver.ref != nil:
		return in.forEachChoice(receiver, func(choice Value) Value { return in.callMethod(choice, name, arguments) })
	case receiver.Kind == String && name == "toString":
		return receiver
	case receiver.Kind == String:
		return in.stringMethod(in.Read(receiver), name, in.readAll(arguments))
	case receiver.Kind == Date:
		return in.dateMethod(receiver, name)
	case receiver.isMap():
		return in.mapMethod(receiver, name, arguments)
	case receiver.Kind == Regexp && name == "exec":
		return in.regexpExec(receiver, in.Read(arguments.At(0)))
	case receiver.Kind == Object && name == "hasOwnProperty":
		return hasOwn(in, Arguments{receiver, arguments.At(0)})
	case receiver.Kind == Number && (name == "toFixed" || name == "toLocaleString"):
		return in.unknownFrom(receiver)
	case receiver.Kind == List && name == "findIndex":
		return in.notePosition(receiver, in.listMethod(receiver, name, arguments), arguments)
	case receiver.Kind == List, receiver.Kind == Unknown && isIteration(name) && arguments.At(0).Kind == Function:
		return in.listMethod(receiver, name, arguments)
	case receiver.Kind == Regexp && name == "test":
		return in.regexpTest(receiver, in.Read(arguments.At(0)))
	case receiver.Kind == Promise:
		return in.promiseMethod(receiver, name, arguments)
	case isURL:
		return in.urlMethod(receiver, name, arguments)
	case name == "toString" && len(arguments) == 0 && receiver.Kind <= Number:
		return in.concatenate(receiver)
	}
	if slices.Contains(cuttingMethods, name) {
		receiver = receiver.excerpted()
	}
	method := in.member(receiver, name)
	if receiver.Kind == Unknown && receiver.Body() != "" { // The steps of a Markdown pipeline keep it in sight.
		return in.unknownCall(method, append(slices.Clip(arguments), receiver))
	}
	if defined, ok := method.ref.(*closure); ok && holds(defined.node, isThis) || receiver.Kind == Object && method.Kind != Function {
		in.escape(receiver, in.unknownFrom().doubts)
	}
	return in.apply(method, arguments)
}

func isThis(n *syntax.Node) bool { return n.Kind() == "this" }

// holds reports whether any node of some code passes a test.
func holds(code *syntax.Node, test func(*syntax.Node) bool) (found bool) {
	code.Walk(func(n *syntax.Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

func (in *Interpreter) promiseMethod(promise Value, name string, arguments Arguments) Value {
	if name == "then" && len(arguments) == 1 && !in.detached {
		return Promised(in.apply(arguments[0], []Value{promise.Awaited()}))
	}
	if name == "then" && len(arguments) == 1 {
		return Promised(in.later(func() Value { return in.apply(arguments[0], []Value{promise.Awaited()}) }))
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
