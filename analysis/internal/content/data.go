package content

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/jsonc"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

func parseJSON(data region) (*Node, *facts.Doubt) {
	if jsonc.NestsTooDeep(data.text) {
		return nil, &facts.Doubt{Code: reason.NestingTooDeep, Span: data.span(0, 0),
			Text: fmt.Sprintf("%s nests deeper than the limit of %d levels", data.file, source.MaxNesting)}
	}
	tree, err := jsonc.Parse(data.text)
	if err != nil {
		return nil, data.invalid(data.start, err.Error())
	}
	return fromJSON(data, tree), nil
}

func fromJSON(data region, from hujson.Value) (n *Node) {
	switch value := from.Value.(type) {
	case *hujson.Object:
		n = &Node{Kind: Map}
		for _, member := range value.Members {
			child := fromJSON(data, member.Value)
			child.Key, child.Span.Start = member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset
			n.Children = append(n.Children, child)
		}
	case *hujson.Array:
		n = &Node{Kind: List}
		for _, element := range value.Elements {
			n.Children = append(n.Children, fromJSON(data, element))
		}
	case hujson.Literal:
		switch value.Kind() {
		case '"':
			n = &Node{Kind: String, Text: value.String()}
		case '0':
			n = &Node{Kind: Number, Number: jsonc.Float(value)}
		case 'n':
			n = &Node{Kind: Null}
		default:
			n = boolean(value.Bool())
		}
	}
	if n.Span = data.span(from.StartOffset, from.EndOffset); n.Kind >= List {
		n.Span.End = n.Span.Start + 1
	}
	return n
}

func parseTOML(data region) (*Node, *facts.Doubt) {
	if jsonc.NestsTooDeep(data.content()) {
		return nil, data.invalid(data.start, "it nests too deep")
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(data.content()), &table); err != nil {
		at := data.start
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			at += source.NewLines(data.content()).Start(line)
		}
		return nil, data.invalid(at, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return tomlKeysIn(data).convert(table, "", data.toLineEnd(data.start)), nil
}

// tomlKeys maps the dotted name of each key to where it is first written.
type tomlKeys map[string]source.Span

func tomlKeysIn(data region) tomlKeys {
	keys, table := tomlKeys{}, ""
	var parser unstable.Parser
	for parser.Reset([]byte(data.content())); parser.NextExpression(); {
		expression, name := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			name = table
		}
		for part := expression.Key(); part.Next(); {
			name += "." + string(part.Node().Data)
			if _, seen := keys[name]; !seen {
				keys[name] = data.toLineEnd(data.start + int(part.Node().Raw.Offset))
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = name
		}
	}
	return keys
}

func (keys tomlKeys) convert(from any, name string, near source.Span) *Node {
	n := &Node{Span: cmp.Or(keys[name], near)}
	switch value := from.(type) {
	case map[string]any:
		n.Kind = Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			child := keys.convert(value[key], name+"."+key, n.Span)
			child.Key, n.Children = key, append(n.Children, child)
		}
		slices.SortStableFunc(n.Children, func(a, b *Node) int { return a.Span.Start - b.Span.Start })
	case []any:
		n.Kind = List
		for _, item := range value {
			n.Children = append(n.Children, keys.convert(item, name, n.Span))
		}
	case string:
		n.Kind, n.Text = String, value
	case bool:
		n.Kind, n.Number = Boolean, boolean(value).Number
	case int64:
		n.Kind, n.Number = Number, float64(value)
	case float64:
		n.Kind, n.Number = Number, value
	case time.Time:
		n.Kind, n.Text = Timestamp, value.Format(time.RFC3339Nano)
	case toml.LocalDate:
		n.Kind, n.Text = Timestamp, value.String()
	}
	return n
}
