package astro

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax/template"
)

func str(text string) eval.Value { return eval.Text(facts.Text(text)) }

func number(n int) eval.Value { return eval.Num(float64(n)) }

func key(name string, value eval.Value) eval.Property { return eval.Property{Key: name, Value: value} }

var undefined = eval.Value{Kind: eval.Undefined}

// orUndefined gives undefined for "".
func orUndefined(text string) eval.Value {
	if text == "" {
		return undefined
	}
	return str(text)
}

// dig reads a path of properties.
func dig(value eval.Value, keys ...string) eval.Value {
	for _, name := range keys {
		value = value.Get(name)
	}
	return value
}

func isNullish(value eval.Value) bool {
	nullish, _ := value.Nullish()
	return nullish
}

// or is JavaScript's ||.
func or(value, fallback eval.Value) eval.Value {
	return pick(value, value, fallback)
}

// pick is JavaScript's ?:.
func pick(condition, yes, no eval.Value) eval.Value {
	switch {
	case eval.IsTrue(condition):
		return yes
	case eval.IsFalse(condition):
		return no
	}
	return eval.Either(condition.Doubts(), yes, no)
}

// itemsOf lists what a list holds. Nothing holds nothing, and any other known value holds itself.
func itemsOf(value eval.Value) (items []eval.Item) {
	for _, choice := range value.Choices() {
		var more []eval.Item
		switch {
		case choice.Kind == eval.List:
			more = choice.Items()
		case !eval.IsFalse(choice):
			more = []eval.Item{{Value: choice}}
		}
		for _, item := range more {
			if len(value.Choices()) > 1 && item.Gap == nil {
				item.Gap = doubtsOf(value)
			}
			items = append(items, item)
		}
	}
	return items
}

// flattened is itemsOf for a list that may hold lists, and values that stand for nothing.
func flattened(value eval.Value) (items []eval.Item) {
	for _, item := range itemsOf(value) {
		inner := itemsOf(item.Value)
		if slices.ContainsFunc(item.Value.Choices(), func(choice eval.Value) bool { return choice.Kind == eval.List }) {
			inner = flattened(item.Value)
		}
		for _, part := range inner {
			part.Gap, part.Span = slices.Concat(item.Gap, part.Gap), cmp.Or(part.Span, item.Span)
			items = append(items, part)
		}
	}
	return items
}

// doubtsOf says why a value is of no use. It is never empty.
func doubtsOf(value eval.Value) []facts.Doubt {
	if doubts := value.Doubts(); len(doubts) > 0 {
		return doubts
	}
	return []facts.Doubt{facts.Doubtf(reason.NotEvaluable, head.SpanOf(value, source.Span{}), "a value is not of the expected kind")}
}

func wholeFile(name string) source.Span { return source.Span{File: name} }

func spanIn(module *modules.Module, r template.Range) source.Span {
	return source.Span{File: module.Path, Start: r.Start, End: r.End}
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// firstFile returns the first of some stems, each with each extension of a script, that names a file, or "".
func firstFile(v *index.View, dir string, stems ...string) string {
	for _, stem := range stems {
		for _, extension := range []string{".mjs", ".js", ".ts", ".mts", ".cjs", ".cts"} {
			if name := path.Join(dir, stem+extension); v.IsFile(name) {
				return name
			}
		}
	}
	return ""
}
