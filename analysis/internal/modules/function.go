package modules

import "geo-lsp/analysis/syntax"

// Parameters returns the patterns of a function's parameters.
func Parameters(function *syntax.Node) (patterns []*syntax.Node) {
	if only := function.Field("parameter"); only != nil {
		return []*syntax.Node{only}
	}
	if list := function.Field("parameters"); list != nil {
		for _, parameter := range list.Children {
			patterns = append(patterns, parameter.Field("pattern"))
		}
	}
	return patterns
}

// Arguments returns the arguments of a call or a `new`.
func Arguments(call *syntax.Node) []*syntax.Node {
	if list := call.Field("arguments"); list.Kind() == "arguments" {
		return list.Children
	}
	return nil
}
