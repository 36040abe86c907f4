package eval

import (
	"strings"
	"unicode"

	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/syntax"
)

func isJSX(n *syntax.Node) bool {
	return n.Kind() == "jsx_element" || n.Kind() == "jsx_self_closing_element"
}

// JSX is an element whose parts have not been evaluated yet.
type JSX struct {
	Module *modules.Module
	// Opening is the opening tag, which holds the attributes.
	Opening *syntax.Node
	// Tag is the name as written, which is "" for a fragment.
	Tag string

	closure
}

// JSX returns the parts of an Element.
func (v Value) JSX() JSX {
	element := *v.ref.(*closure)
	opening := element.node
	if tag := opening.Field("open_tag"); tag != nil {
		opening = tag
	}
	module := element.scope.module
	return JSX{Module: module, Opening: opening, Tag: module.Source(opening.Field("name")), closure: element}
}

// ElementAt returns an element of a module, seen apart from any call. The variables of the functions around it are unknown.
func (in *Interpreter) ElementAt(module *modules.Module, element *syntax.Node) JSX {
	s := in.inner(&scope{module: module})
	for _, outer := range module.Enclosing(module.Span(element))[1:] {
		for _, parameter := range modules.Parameters(outer) {
			in.declareUnknown(parameter, s)
		}
		if outer.Kind() == "for_in_statement" {
			in.declareUnknown(outer.Field("left"), s)
		}
		if outer.Kind() == "statement_block" {
			in.declareConstants(outer, element, s)
		}
	}
	return Value{ref: &closure{element, s}}.JSX()
}

func (in *Interpreter) declareUnknown(pattern *syntax.Node, s *scope) {
	for _, name := range modules.PatternNames(pattern) {
		in.here = s.module.Span(name)
		in.declare(s, s.module.Source(name), in.unknownFrom())
	}
}

// declareConstants evaluates the object literals that a block declares before an element, and never changes.
func (in *Interpreter) declareConstants(block, element *syntax.Node, s *scope) {
	writes := s.module.Writes(block)
	for _, statement := range block.Children {
		for declarator := range statement.All("variable_declarator") {
			name, value := declarator.Field("name"), declarator.Field("value").Unwrap()
			_, changed := writes[s.module.Source(name)]
			if changed || name.Kind() != "identifier" || value.Kind() != "object" || declarator.End() > element.Start() {
				in.declareUnknown(name, s)
			} else {
				in.declare(s, s.module.Source(name), in.guarded(func() Value { return in.eval(value, s) }))
			}
		}
	}
}

// Node returns the whole element.
func (e JSX) Node() *syntax.Node { return e.node }

// IsComponent reports whether the tag names a component and not an HTML element.
func (e JSX) IsComponent() bool {
	return e.Tag != "" && (!unicode.IsLower(rune(e.Tag[0])) || strings.Contains(e.Tag, "."))
}

// Local reports whether the component's name is a variable of a function, and not a top-level name.
func (e JSX) Local() bool {
	root, _, _ := strings.Cut(e.Tag, ".")
	return e.scope.find(root) != nil
}

// Component evaluates what the tag names.
func (in *Interpreter) Component(e JSX) Value {
	return in.guarded(func() Value { return in.eval(e.Opening.Field("name"), e.scope) })
}

// Attribute evaluates one attribute, which is undefined if it is not given.
func (in *Interpreter) Attribute(e JSX, name string) Value {
	return in.guarded(func() Value { return in.Located(in.attributes(e, name).Get(name)) })
}

// Passed is Attribute for a value that is only looked at from outside, and so is not read.
func (in *Interpreter) Passed(e JSX, name string) Value {
	return in.guarded(func() Value { return in.attributes(e, name).Get(name) })
}

// Props evaluates all that a component is given, its children included.
func (in *Interpreter) Props(e JSX) Value {
	return in.guarded(func() Value {
		props := in.attributes(e, "")
		switch children := in.children(e); {
		case len(children) == 1:
			in.Assign(props, "children", children[0])
		case len(children) > 1:
			in.Assign(props, "children", in.NewList(children...))
		}
		return props
	})
}

// attributes evaluates the spreads and the attribute of one name, or all for "".
func (in *Interpreter) attributes(e JSX, only string) Value {
	if e.Opening.Broken() {
		return syntaxError(e.Module.Span(e.Opening))
	}
	props := &object{birth: in.born()}
	for _, attribute := range e.Opening.Children {
		if attribute.Kind() == "jsx_expression" {
			in.spread(props, in.eval(attribute.First().First(), e.scope), nil)
			continue
		}
		if name := e.Module.Source(attribute.First()); attribute.Kind() == "jsx_attribute" && (only == "" || name == only) {
			props.put(Property{Key: name, Value: in.attributeValue(e, attribute), Span: e.Module.Span(attribute.First())})
		}
	}
	return Value{Kind: Object, ref: props, Literal: true}
}

func (in *Interpreter) attributeValue(e JSX, attribute *syntax.Node) Value {
	switch written := attribute.Last(); {
	case len(attribute.Children) == 1:
		return Bool(true)
	case written.Kind() == "jsx_expression":
		return in.eval(written.First(), e.scope)
	case written.Kind() == "string" && !strings.Contains(e.Module.Source(written), "\n"):
		value := str(e.Module.AttributeValue(written))
		value.Literal, value.trail = true, trailAt(e.Module.Span(written), "")
		return value
	default:
		return in.unsupported(written, e.scope)
	}
}

// Children evaluates what stands between the tags.
func (in *Interpreter) Children(e JSX) Value {
	return in.guarded(func() Value { return in.NewList(in.children(e)...) })
}

func (in *Interpreter) children(e JSX) (children []Value) {
	start := e.Opening.End()
	for _, child := range e.node.Children {
		if e.node == e.Opening || child == e.Opening || child.Kind() == "jsx_text" || child.Kind() == "html_character_reference" {
			continue
		}
		if text := jsxText(e.Module.Text[start:child.Start()]); text != "" {
			span := e.Module.Span(e.node)
			span.Start, span.End = start, child.Start()
			children = append(children, str(text).via(span, ""))
		}
		start = child.End()
		if child.Kind() == "jsx_expression" {
			child = child.First()
		}
		if child != nil && child.Kind() != "jsx_closing_element" {
			children = append(children, in.eval(child, e.scope))
		}
	}
	return children
}

// jsxText drops the white space around line breaks, as JSX does.
func jsxText(raw string) string {
	if strings.Contains(raw, "\n") && strings.Trim(raw, " \t\r\n") == "" { // As between most elements.
		return ""
	}
	lines := strings.Split(raw, "\n")
	var kept []string
	for i, line := range lines {
		if i > 0 {
			line = strings.TrimLeft(line, " \t\r")
		}
		if i < len(lines)-1 {
			line = strings.TrimRight(line, " \t\r")
		}
		if line != "" {
			kept = append(kept, line)
		}
	}
	return syntax.DecodeEntities(strings.Join(kept, " "))
}
