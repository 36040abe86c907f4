package eval

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/jsonc"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// exportOfData gives the exports of a file that is not code.
func (in *Interpreter) exportOfData(file, name string) lookup {
	whole := dataFiles.Get(in.view, file)
	if name == "default" || name == "module.exports" {
		return lookup{whole, true}
	}
	return in.exportIn(whole, name)
}

var dataFiles = index.NewQuery(func(v *index.View, name string) Value {
	span := source.Span{File: name}
	if path.Ext(name) != ".json" {
		return Doubtful(facts.Doubt{Code: reason.NotEvaluable, Text: name + " is turned into a value by the bundler", Span: span})
	}
	file := v.Read(name)
	if file.Err != nil {
		return Doubtful(facts.DoubtFrom(file.Err, span))
	}
	if jsonc.NestsTooDeep(file.Text) {
		tooDeep := reason.Errorf(reason.NestingTooDeep, "%s nests deeper than the limit of %d levels", name, source.MaxNesting)
		return Doubtful(facts.DoubtFrom(tooDeep, span))
	}
	tree, err := jsonc.Parse(file.Text)
	if err != nil {
		return Doubtful(facts.Doubt{Code: reason.SyntaxError, Text: name + " does not parse: " + err.Error(), Span: span})
	}
	return fromJSON(name, tree)
})

func fromJSON(file string, node hujson.Value) (value Value) {
	span := source.Span{File: file, Start: node.StartOffset, End: node.EndOffset}
	switch content := node.Value.(type) {
	case *hujson.Object:
		o := &object{properties: make([]Property, 0, len(content.Members))}
		for _, member := range content.Members {
			o.put(Property{Key: member.Name.Value.(hujson.Literal).String(), Value: fromJSON(file, member.Value)})
		}
		value = Value{Kind: Object, ref: o}
	case *hujson.Array:
		l := &list{items: make([]Item, len(content.Elements)), gapless: true, breadth: len(content.Elements)}
		for i, element := range content.Elements {
			l.items[i].Value = fromJSON(file, element)
		}
		value = Value{Kind: List, ref: l}
	case hujson.Literal:
		switch content.Kind() {
		case '"':
			value = str(content.String())
		case '0':
			value = Num(jsonc.Float(content))
		case 'n':
			value = Value{Kind: Null}
		default:
			value = Bool(content.Bool())
		}
	}
	if file != "" {
		value.trail = trailAt(span, "")
	}
	return value
}

// stringify gives the JSON of a value that is known in full, and otherwise a
// hole. It remembers the value, so that Stringified can give its known part.
func stringify(in *Interpreter, arguments Arguments) Value {
	if in.Stringify != nil {
		return in.Stringify(arguments.At(0))
	}
	if len(arguments) == 1 && holdsDeferred(arguments[0], 0) {
		// Content mostly goes through JSON only to be parsed again, which need not read it.
		return Deferred(&unwritten{in.jsonCopy(arguments[0], 0)})
	}
	return stringifyNow(in, arguments)
}

// unwritten is the JSON of a value that no code can change.
type unwritten struct{ value Value }

func (u *unwritten) Text(in *Interpreter) facts.Text {
	return stringifyNow(in, Arguments{u.value}).text
}

func holdsDeferred(value Value, depth int) bool {
	switch ref := value.ref.(type) {
	case *object:
		return depth < maxCallDepth && slices.ContainsFunc(ref.properties, func(p Property) bool { return holdsDeferred(p.Value, depth+1) })
	case *list:
		return depth < maxCallDepth && len(ref.items) > 0 && holdsDeferred(ref.items[0].Value, depth+1)
	}
	return isDeferred(value)
}

// jsonCopy gives what JSON.parse makes of the JSON of a value.
func (in *Interpreter) jsonCopy(value Value, depth int) Value {
	in.spend(1)
	_, isURL := value.URL()
	switch {
	case value.Kind == Date || isURL:
		return in.callMethod(value, "toJSON", nil)
	case value.Kind > Object || value.Kind == Unknown || value.isMap() || depth > maxCallDepth:
		return in.unknownFrom(value)
	case value.Kind == Undefined || value.Kind == Number && !isFinite(value.number):
		return Value{Kind: Null}
	case value.Kind == List:
		items := in.itemsToWalk(value)
		for i := range items {
			items[i].Value = in.jsonCopy(items[i].Value, depth+1)
		}
		value.ref = in.listOf(items).ref
	case value.Kind == Object:
		original := value.ref.(*object)
		copied := &object{birth: in.born(), open: original.open, unplaced: original.unplaced}
		for _, p := range original.properties {
			if p.Value.Kind != Undefined && p.Value.Kind != Function {
				p.Value = in.jsonCopy(p.Value, depth+1)
				copied.put(p)
			}
		}
		value.ref = copied
	}
	value.Literal = false
	return value
}

// JSONSource is a TextSource that can give what JSON.parse makes of it, without the evaluation depending on all its text.
type JSONSource interface {
	TextSource
	ParseJSON(in *Interpreter) Value
}

func (u *unwritten) ParseJSON(in *Interpreter) Value { return in.jsonCopy(u.value, 0) }

func parseJSON(in *Interpreter, arguments Arguments) Value {
	from, _ := arguments.At(0).Source()
	if parser, ok := from.(JSONSource); ok && len(arguments) == 1 {
		return parser.ParseJSON(in)
	}
	text, whole := in.Whole(arguments.At(0))
	if !whole || len(arguments) > 1 || jsonc.NestsTooDeep(text) {
		return in.unknownCall(in.unknownFrom(arguments...), arguments)
	}
	in.spend(len(text) >> 4)
	tree, err := jsonc.Parse(text)
	if err != nil || !json.Valid([]byte(text)) {
		return in.ThrowError()
	}
	return in.jsonCopy(fromJSON("", tree), 0).from(arguments[0])
}

func stringifyNow(in *Interpreter, arguments Arguments) Value {
	writer := jsonWriter{in: in}
	writer.write(arguments.At(0), 0)
	result := in.text(facts.Text(writer.String()))
	if !result.text.Whole() || len(arguments) > 1 || arguments.At(0).Kind == Undefined {
		result = in.explained(Text(facts.Hole, writer.doubts...))
	}
	if nullish, _ := arguments.At(1).Nullish(); nullish {
		in.effects.Stringified = append(in.effects.Stringified, facts.Text(writer.String()))
	}
	return result.from(arguments.At(0))
}

// jsonWriter writes an unknown value as a string that holds a hole, and marks an open object with the key Hole.
type jsonWriter struct {
	strings.Builder
	in     *Interpreter
	doubts []facts.Doubt
}

func (w *jsonWriter) write(value Value, depth int) {
	w.in.spend(1)
	value = w.in.Read(value)
	_, isURL := value.URL()
	switch {
	case value.Kind == Null || value.Kind == Undefined:
		w.WriteString("null")
	case (value.Kind == Boolean || value.Kind == Number) && value.AsText().Whole():
		w.WriteString(string(value.AsText()))
	case value.Kind == Date:
		w.write(w.in.dateMethod(value, "toJSON"), depth)
	case value.Kind == List && depth < maxCallDepth:
		w.writeList(value, depth+1)
	case value.Kind == Object && !isURL && depth < maxCallDepth:
		w.writeObject(value, depth+1)
	default:
		w.doubts = merge(w.doubts, value.Doubts())
		w.writeText(value.AsText())
	}
}

func (w *jsonWriter) writeText(text facts.Text) {
	w.in.spend(len(text) >> 8)
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(string(text)) // A string always encodes.
	w.WriteString(strings.TrimSuffix(quoted.String(), "\n"))
}

func (w *jsonWriter) writeList(value Value, depth int) {
	w.WriteByte('[')
	for i, item := range value.Items() {
		if i > 0 {
			w.WriteByte(',')
		}
		if item.Gap != nil || item.Unplaced {
			item.Value = Doubtful(orUnexplained(item.Gap)...)
		}
		w.write(item.Value, depth)
	}
	w.WriteByte(']')
}

func (w *jsonWriter) writeObject(value Value, depth int) {
	properties, open := value.Properties()
	if open != nil {
		properties = append(properties, Property{Key: facts.Hole, Value: Doubtful(open...)})
	}
	separator := ""
	w.WriteByte('{')
	for _, p := range properties {
		if p.Maybe != nil {
			p.Value = Doubtful(p.Maybe...)
		}
		if p.Value.Kind != Undefined {
			w.WriteString(separator)
			w.writeText(facts.Text(p.Key))
			w.WriteByte(':')
			w.write(p.Value, depth)
			separator = ","
		}
	}
	w.WriteByte('}')
}
