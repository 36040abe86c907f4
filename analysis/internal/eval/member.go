package eval

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

// chain evaluates property accesses and calls. It reports whether a `?.` cut the chain short.
func (in *Interpreter) chain(n *syntax.Node, s *scope) (value Value, cut bool) {
	switch n.Kind() {
	case "call_expression":
		return in.call(n, s)
	case "member_expression", "subscript_expression":
		return in.onReceiver(n, s, func(receiver Value) Value { return in.index(receiver, in.memberKey(n, s)) })
	case "non_null_expression":
		return in.chain(n.First(), s)
	}
	return in.eval(n, s), false
}

// onReceiver evaluates the object of a property access and goes on with it, unless `?.` meets null or undefined.
func (in *Interpreter) onReceiver(access *syntax.Node, s *scope, next func(receiver Value) Value) (value Value, cut bool) {
	in.enter(access, s)
	defer func() { in.nesting-- }()
	receiver, cut := in.chain(access.Field("object"), s)
	if nullish, _ := receiver.Nullish(); cut || nullish && access.Field("optional_chain") != nil {
		return undefined.from(receiver), true
	}
	in.here = s.module.Span(access)
	return next(receiver), false
}

func (in *Interpreter) memberKey(access *syntax.Node, s *scope) Value {
	if property := access.Field("property"); property != nil {
		return str(s.module.Source(property))
	}
	return in.Read(in.eval(access.Field("index"), s))
}

// index reads a property whose key is a value.
func (in *Interpreter) index(receiver, key Value) Value {
	if element, found := in.elementFound(receiver, key); found {
		return element
	}
	name := key.AsText()
	if !name.Whole() {
		in.loseSight(receiver, key.doubts)
		return in.unknownFrom(key, receiver)
	}
	return receiver.each(func(choice Value) Value {
		if nullish, _ := choice.Nullish(); nullish && receiver.Kind == Unknown {
			return undefined
		}
		return in.member(choice, string(name))
	})
}

// inherited lists what every object has without owning it.
var inherited = []string{"constructor", "toString", "valueOf", "hasOwnProperty", "__proto__"}

func (in *Interpreter) member(receiver Value, name string) Value {
	switch receiver.Kind {
	case Object:
		if address, ok := receiver.URL(); ok {
			return in.urlMember(receiver, address, name)
		}
		if receiver.isMap() {
			return in.mapMember(receiver, name)
		}
		if !slices.Contains(inherited, name) || receiver.mayOwn(name) {
			return receiver.Get(name)
		}
	case List:
		return in.listMember(receiver, name)
	case String:
		return in.stringMember(in.Read(receiver), name)
	case Function:
		if function, ok := receiver.ref.(*native); ok {
			if p, found := (&object{properties: function.properties}).get(name); found {
				return p.Value
			}
			if function.closed && !slices.Contains(ofEveryFunction, name) {
				return undefined
			}
		}
	case Foreign:
		if receiver.Instance() != nil {
			return in.instanceMember(receiver, name)
		}
		return in.foreignMember(receiver, name)
	case namespace:
		if export := in.imported(string(receiver.text), name); export.found {
			return export.value.through(receiver)
		}
	case Undefined, Null:
		in.hazards++ // It throws, which an enclosing try may expect.
		return Doubtful(in.doubt(reason.NotEvaluable, "%s reads a property of %s", in.quote(in.here), receiver.AsText())...)
	}
	if nullish, known := receiver.Nullish(); nullish || !known {
		in.hazards++
	}
	return in.unknownFrom(receiver)
}

func (in *Interpreter) foreignMember(receiver Value, name string) Value {
	owner := receiver.Name()
	if owner == "process.env" {
		if name == "NODE_ENV" {
			return str("production")
		}
		if value, ok := in.host.Env[name]; ok {
			return str(value).via(in.here, name+", declared under env")
		}
		why := in.doubt(reason.EnvUndeclared, "%s is an environment variable", name)
		why[0].Variable = name
		return Doubtful(why...)
	}
	if rest, isMeta := strings.CutPrefix(owner+"."+name, "import.meta."); isMeta && in.host.Meta != nil {
		if value, ok := in.host.Meta(in, in.here.File, rest); ok {
			return value
		}
	}
	// For CommonJS packages the default export is the module itself.
	if owner = strings.TrimSuffix(owner, "default"); !strings.HasSuffix(owner, "#") {
		owner = receiver.Name() + "."
	}
	return in.foreign(owner+name, receiver.doubts...)
}

func (in *Interpreter) foreign(name string, doubts ...facts.Doubt) Value {
	if in.host.Foreign != nil {
		if value, ok := in.host.Foreign(name); ok {
			return value
		}
	}
	return Value{Kind: Foreign, text: facts.Text(name), doubts: doubts}
}

func (in *Interpreter) assignMember(access *syntax.Node, value Value, s *scope) {
	target, key := in.eval(access.Field("object"), s), in.memberKey(access, s)
	in.here = s.module.Span(access)
	if target.Kind != Object {
		// What is stored in something unknown may be changed through it.
		in.escape(value, in.unknownFrom(target).doubts)
	}
	if name := key.AsText(); name.Whole() {
		in.Assign(target, string(name), value)
	} else {
		in.blur(target, in.unknownFrom(key).doubts)
	}
}

// blur accounts for an unknown change to an object or list.
func (in *Interpreter) blur(target Value, why []facts.Doubt) {
	in.change(target, func(ref any, _ []facts.Doubt) { ref.(interface{ blur([]facts.Doubt) }).blur(why) })
}

// Member reads a property of any value, a module included.
func (in *Interpreter) Member(receiver Value, name string) Value {
	return in.index(receiver, str(name))
}
