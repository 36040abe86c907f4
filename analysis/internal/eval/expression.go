package eval

import (
	"slices"
	"strconv"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

func (in *Interpreter) eval(n *syntax.Node, s *scope) Value {
	if n == nil || in.flow != running {
		return undefined
	}
	if n.Broken() && !syntax.IsFunction(n.Unwrap()) && !isJSX(n.Unwrap()) {
		return syntaxError(s.module.Span(n))
	}
	n = n.Unwrap()
	in.enter(n, s)
	value, isLiteral := in.literal(n, s)
	if isLiteral {
		value.Literal, value.trail = true, trailAt(s.module.Span(n), "")
	} else {
		value = in.computed(n, s)
		value.Literal = false
	}
	in.nesting--
	in.here = s.module.Span(n)
	return in.explained(value)
}

// literal evaluates what is written out, as opposed to computed.
func (in *Interpreter) literal(n *syntax.Node, s *scope) (Value, bool) {
	if text, ok := s.module.StringValue(n); ok {
		return str(text), true
	}
	switch n.Kind() {
	case "number":
		return parseNumber(strings.ReplaceAll(s.module.Source(n), "_", "")), true
	case "true", "false":
		return Bool(n.Kind() == "true"), true
	case "null":
		return Value{Kind: Null}, true
	case "undefined":
		return undefined, true
	case "object":
		return in.objectLiteral(n, s), true
	case "array":
		if s.module.Template.Markup(n) != nil {
			return in.markup(n, s), true
		}
		return in.listLiteral(n, s), true
	case "regex":
		return newRegexp(s.module.Source(n)), true
	case "arrow_function", "function_expression", "function_declaration", "method_definition":
		return Value{Kind: Function, ref: &closure{n, s}}, true
	case "jsx_element", "jsx_self_closing_element":
		return Value{Kind: Element, ref: &closure{n, s}}, true
	case "new_expression":
		// A URL made of literals is as good a place to edit as a string.
		arguments := modules.Arguments(n)
		isURL := s.module.Source(n.Field("constructor")) == "URL"
		if isURL && len(arguments) == 1 && arguments[0].Kind() == "string" {
			return in.construct(n, s), true
		}
	}
	return Value{}, false
}

func (in *Interpreter) computed(n *syntax.Node, s *scope) Value {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier":
		return in.read(n, s)
	case "template_string":
		return in.template(n, s)
	case "member_expression", "subscript_expression", "call_expression":
		value, _ := in.chain(n, s)
		return value
	case "new_expression":
		return in.construct(n, s)
	case "await_expression":
		value := in.evalAwaited(n.Last(), s)
		in.effects.Waited = in.effects.Waited || value.Vague()
		return value.Awaited()
	case "ternary_expression":
		return in.ternary(n, s)
	case "binary_expression":
		return in.binary(s.module.Source(n.Field("operator")), n, s)
	case "unary_expression":
		return in.unary(n, s)
	case "assignment_expression", "augmented_assignment_expression", "update_expression":
		return in.assignment(n, s)
	case "sequence_expression":
		var last Value
		for _, part := range n.Children {
			last = in.eval(part, s)
		}
		return last
	case "class_declaration", "class":
		return in.class(n, s)
	case "this", "super":
		return in.self(n, s)
	case "enum_declaration":
		return in.enum(n, s)
	case "meta_property":
		return in.foreign(s.module.Source(n), in.unknownFrom().doubts...)
	}
	return in.unsupported(n, s)
}

func (in *Interpreter) unsupported(n *syntax.Node, s *scope) Value {
	in.here = s.module.Span(n)
	result := in.unknownFrom()
	in.hazards++
	in.forgetWrites(n, s, result.doubts)
	return result
}

func parseNumber(text string) Value {
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789.eE+-") == "" {
		return Num(number)
	}
	if number, err := strconv.ParseInt(text, 0, 53); err == nil {
		return Num(float64(number))
	}
	return Value{}
}

func (in *Interpreter) template(n *syntax.Node, s *scope) Value {
	var parts []Value
	start := n.Start() + 1
	addText := func(end int) {
		if end > start {
			parts = append(parts, str(syntax.Unescape(s.module.Text[start:end])).via(s.module.Span(n), "template string"))
		}
	}
	for substitution := range n.All("template_substitution") {
		addText(substitution.Start())
		parts = append(parts, in.eval(substitution.First(), s))
		start = substitution.End()
	}
	addText(n.End() - 1)
	return in.concatenate(parts...)
}

// concatenate joins values as text. The trail starts at the last part, which is usually the one that tells such strings apart.
func (in *Interpreter) concatenate(parts ...Value) Value {
	var text strings.Builder
	parts = in.joinLists(in.readAll(parts))
	for _, part := range parts {
		piece := string(part.AsText())
		if strings.HasSuffix(text.String(), facts.Hole) {
			piece = strings.TrimPrefix(piece, facts.Hole)
		}
		text.WriteString(piece)
		if text.Len() > maxTextBytes {
			break
		}
	}
	result := in.text(facts.Text(text.String()))
	for i := len(parts) - 1; i >= 0; i-- {
		result = result.from(parts[i])
	}
	return result
}

// joinLists replaces each list with its text.
func (in *Interpreter) joinLists(parts []Value) []Value {
	for i, part := range parts {
		// The limit ends a list that holds itself.
		if ref, isList := part.ref.(*list); isList && !ref.isSet && in.nesting < maxNodeDepth {
			if elements, known := elementsOf(in.itemsToWalk(part)); known {
				in.nesting++
				parts = slices.Clone(parts)
				parts[i] = in.join(elements, undefined)
				in.nesting--
			}
		}
	}
	return parts
}

func (in *Interpreter) objectLiteral(n *syntax.Node, s *scope) Value {
	o := &object{birth: in.born(), properties: make([]Property, 0, len(n.Children))}
	for _, member := range n.Children {
		keyNode, valueNode := member, member
		switch member.Kind() {
		case "spread_element":
			in.spread(o, in.eval(member.First(), s), nil)
			continue
		case "pair":
			keyNode, valueNode = member.Field("key"), member.Field("value")
		case "method_definition":
			keyNode = member.Field("name")
		}
		key, value := in.key(keyNode, s), in.eval(valueNode, s)
		if member.Child("get") != nil || member.Child("set") != nil {
			value = Doubtful(in.doubt(reason.NotEvaluable, "getters and setters are not evaluated")...)
		}
		if name, ok := key.Whole(); ok && name != "__proto__" {
			o.put(Property{Key: name, Value: value, Span: s.module.Span(keyNode)})
		} else {
			o.blur(in.unknownFrom(key).doubts)
		}
	}
	return Value{Kind: Object, ref: o}
}

func (in *Interpreter) key(n *syntax.Node, s *scope) Value {
	if name, ok := s.module.KeyName(n); ok {
		return str(name)
	}
	return in.concatenate(in.eval(n.First(), s))
}

func (in *Interpreter) listLiteral(n *syntax.Node, s *scope) Value {
	if len(n.Children) != 1 || n.First().Kind() != "spread_element" {
		return in.listOf(in.items(n, s))
	}
	// A copy is mostly made only to be sorted, which for a frozen list may have been done before.
	spread := in.eval(n.First().First(), s)
	if ref, ok := spread.ref.(*list); ok && !ref.isSet && len(ref.items) >= longList {
		return in.copyOf(spread)
	}
	return in.listOf(in.itemsToWalk(spread))
}

// items evaluates the elements of a list literal, or the arguments of a call.
func (in *Interpreter) items(n *syntax.Node, s *scope) (items []Item) {
	items = slices.Grow(items, len(n.Children))
	in.eachElement(n, s, func(item Item) { items = append(items, item) })
	return items
}

func (in *Interpreter) eachElement(n *syntax.Node, s *scope, take func(Item)) {
	end, commas := n.Start(), 0
	for _, element := range n.Children {
		if between := s.module.Text[end:element.Start()]; strings.Count(between, ",") > commas && !strings.Contains(between, "/") {
			why := in.doubt(reason.NotEvaluable, "a list with empty places is not evaluated")
			take(Item{Value: Doubtful(why...), Gap: why})
		}
		end, commas = element.End(), 1
		if element.Kind() != "spread_element" {
			take(Item{Value: in.eval(element, s), Span: s.module.Span(element)})
			continue
		}
		for _, item := range in.itemsToWalk(in.eval(element.First(), s)) {
			take(item)
		}
	}
}

func (in *Interpreter) enum(n *syntax.Node, s *scope) Value {
	o, next := &object{birth: in.born()}, Num(0)
	for _, member := range n.Field("body").Children {
		name := member
		if member.Kind() == "enum_assignment" {
			name, next = member.Field("name"), in.eval(member.Field("value"), s)
		}
		key, _ := s.module.KeyName(name)
		o.put(Property{Key: key, Value: next})
		if next.Kind == Number {
			o.put(Property{Key: string(next.AsText()), Value: str(key)})
			next = Num(next.number + 1)
		}
	}
	return Value{Kind: Object, ref: o}
}

func (in *Interpreter) ternary(n *syntax.Node, s *scope) Value {
	condition := in.eval(n.Field("condition"), s)
	taken, other := n.Field("consequence"), n.Field("alternative")
	truthy, known := condition.Truth()
	if !known {
		return in.choose(tested(condition.doubts), func() Value { return in.eval(taken, s) }, func() Value { return in.eval(other, s) })
	}
	if !truthy {
		taken, other = other, taken
	}
	in.skip(other, s)
	return in.chosen(in.eval(taken, s), condition, truthy)
}

func (in *Interpreter) skip(n *syntax.Node, s *scope) {
	if n != nil && (s.module.Path == in.home || in.stage != nil || in.host.Notable != nil && in.host.Notable(s.module.Source(n))) {
		in.noteSkipped(s.module.Span(n))
	}
}

func (in *Interpreter) assignment(n *syntax.Node, s *scope) Value {
	target, operator := n.Field("left").Unwrap(), s.module.Source(n.Field("operator"))
	var value, result Value
	switch n.Kind() {
	case "update_expression":
		target = n.Field("argument").Unwrap()
		result = in.eval(target, s)
		value = arithmetic(operator[:1], result, Num(1))
	case "augmented_assignment_expression":
		value = in.binary(strings.TrimSuffix(operator, "="), n, s)
	default:
		value = in.eval(n.Field("right"), s)
	}
	if n.First().Role() != "argument" {
		result = value
	}
	if in.flow == running && !in.gather(n, target, value, s) {
		in.bind(target, in.explained(value), s, func(name string, part Value) { in.write(s, name, part) })
	}
	return result
}
