package eval

import (
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
)

func (in *Interpreter) global(name string) Value {
	switch name {
	case "fetch", "Date", "Math", "process", "globalThis", "crypto":
		return in.foreign(name, in.doubt(reason.RuntimeData, "`%s` gives its value only at run time", name)...)
	}
	return in.foreign(name, in.doubt(reason.NotEvaluable, "this use of `%s` is not evaluated", name)...)
}

type builtin func(in *Interpreter, arguments Arguments) Value

var (
	builtinsOnce  sync.Once
	builtinsTable map[string]builtin
)

// builtins is filled on first use, because its functions lead back to it.
func builtins() map[string]builtin {
	builtinsOnce.Do(func() {
		nothing := func(*Interpreter, Arguments) Value { return undefined }
		builtinsTable = map[string]builtin{
			"console.log": nothing, "console.info": nothing, "console.warn": nothing, "console.error": nothing, "console.debug": nothing,
			"new URL": constructURL, "new url#URL": constructURL, "new Set": newSet,
			"Object.keys": objectKeys, "Object.values": objectValues, "Object.entries": objectEntries,
			"Object.fromEntries": objectFromEntries, "Object.assign": objectAssign,
			"Object.freeze":      func(_ *Interpreter, a Arguments) Value { return a.At(0) },
			"Array.from":         arrayFrom,
			"Array.isArray":      isArray,
			"Promise.resolve":    func(_ *Interpreter, a Arguments) Value { return Promised(a.At(0)) },
			"Promise.all":        promiseAll,
			"JSON.stringify":     stringify,
			"String":             func(in *Interpreter, a Arguments) Value { return in.concatenate(a...) },
			"Number":             toNumber,
			"Boolean":            toBoolean,
			"encodeURIComponent": encodeURIComponent,
			"decodeURIComponent": decodeURIComponent,
			"encodeURI":          unchangedIfPlain,
			"decodeURI":          unchangedIfPlain,
		}
	})
	return builtinsTable
}

func toBoolean(_ *Interpreter, arguments Arguments) Value {
	truthy, known := arguments.At(0).Truth()
	return truthOf(truthy, known, arguments.At(0))
}

func toNumber(_ *Interpreter, arguments Arguments) Value {
	if text := arguments.At(0).AsText(); strings.Trim(string(text), "0123456789") == "" {
		return parseNumber(string(text)).from(arguments.At(0))
	}
	return Doubtful().from(arguments.At(0))
}

func isArray(_ *Interpreter, arguments Arguments) Value {
	ref, isList := arguments.At(0).ref.(*list)
	return truthOf(isList && !ref.isSet, !arguments.At(0).Vague(), arguments.At(0))
}

func (in *Interpreter) mapProperties(from Value, convert func(Property) Value) Value {
	properties, open := from.Properties()
	items := make([]Item, len(properties))
	for i, p := range properties {
		items[i] = Item{Value: convert(p), Gap: p.Maybe}
	}
	if open != nil {
		items = append(items, Item{Value: Doubtful(open...), Gap: open})
	}
	return in.listOf(items)
}

func keyOf(p Property) Value {
	if p.Span.IsZero() {
		return str(p.Key)
	}
	return str(p.Key).via(p.Span, "key")
}

func objectKeys(in *Interpreter, arguments Arguments) Value {
	return in.mapProperties(arguments.At(0), keyOf)
}

func objectValues(in *Interpreter, arguments Arguments) Value {
	return in.mapProperties(arguments.At(0), func(p Property) Value { return p.Value })
}

func objectEntries(in *Interpreter, arguments Arguments) Value {
	return in.mapProperties(arguments.At(0), func(p Property) Value { return in.NewList(keyOf(p), p.Value) })
}

func objectFromEntries(in *Interpreter, arguments Arguments) Value {
	o := &object{birth: in.born()}
	for _, item := range arguments.At(0).Items() {
		key := in.index(item.Value, Num(0))
		if name := key.AsText(); name.Whole() {
			o.put(Property{Key: string(name), Value: in.index(item.Value, Num(1)), Maybe: item.Gap})
		} else {
			o.blur(in.unknownFrom(key).doubts)
		}
	}
	return Value{Kind: Object, ref: o}
}

func objectAssign(in *Interpreter, arguments Arguments) Value {
	in.change(arguments.At(0), func(ref any, maybe []facts.Doubt) {
		target, ok := ref.(*object)
		if !ok || target.isURL {
			in.blur(arguments[0], in.unknownFrom().doubts)
			return
		}
		for _, from := range arguments[1:] {
			in.spread(target, from, maybe)
		}
	})
	return arguments.At(0)
}

func arrayFrom(in *Interpreter, arguments Arguments) Value {
	result := in.listOf(arguments.At(0).Items())
	if length, ok := arguments.At(0).Get("length").Int(); ok && length >= 0 {
		in.spend(length)
		items := make([]Item, length)
		for i := range items {
			items[i].Value = undefined
		}
		result = in.listOf(items)
	}
	if len(arguments) > 1 {
		return in.iterate(result, "map", arguments[1])
	}
	return result
}

func promiseAll(in *Interpreter, arguments Arguments) Value {
	items := arguments.At(0).Items()
	for i := range items {
		in.Waited = in.Waited || items[i].Value.Vague()
		items[i].Value = items[i].Value.Awaited()
	}
	return Promised(in.listOf(items))
}

func encodeURIComponent(in *Interpreter, arguments Arguments) Value {
	restore := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*", url.QueryEscape(facts.Hole), facts.Hole)
	return in.text(facts.Text(restore.Replace(url.QueryEscape(string(arguments.At(0).AsText()))))).from(arguments.At(0))
}

func decodeURIComponent(in *Interpreter, arguments Arguments) Value {
	if text, whole := arguments.At(0).Whole(); whole {
		if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
			return str(decoded).from(arguments.At(0))
		}
	}
	in.unknownCalls++
	return in.unknownFrom(arguments.At(0))
}

// unchangedIfPlain stands for an escaping function, given a text that has nothing to escape.
func unchangedIfPlain(_ *Interpreter, arguments Arguments) Value {
	text := arguments.At(0).AsText()
	if strings.ContainsFunc(string(text), func(r rune) bool {
		return (r <= ' ' || r > 'z' || strings.ContainsRune("\"%<>[\\]^`", r)) && string(r) != facts.Hole
	}) {
		text = facts.Hole
	}
	return Text(text).from(arguments.At(0))
}
