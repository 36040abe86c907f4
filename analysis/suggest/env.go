package suggest

import (
	"maps"
	"slices"
	"strings"

	"geo-lsp/analysis"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// variable is an undeclared environment variable that leaves a fact unknown.
type variable struct {
	name      string
	fallbacks []fallback
}

// fallback is the string that the source uses when a variable is unset.
type fallback struct {
	text string
	span source.Span
}

// candidates offers the fallbacks. One on localhost is no production value,
// but it shows that the variable holds an origin.
func (v variable) candidates(origins []Candidate) []Candidate {
	var values poll
	holdsOrigin := false
	for _, f := range v.fallbacks {
		if isLocal(f.text) {
			holdsOrigin = holdsOrigin || strings.HasPrefix(f.text, "http")
		} else {
			values.add(f.text, "the fallback in the source", f.span)
		}
	}
	if len(values.candidates) == 0 && holdsOrigin {
		return origins
	}
	return values.leaders()
}

func variablesOf(files source.Reader, site *analysis.Site, pages []*facts.Page) []variable {
	doubts := slices.Concat(site.Robots().Body.Doubts, site.Sitemaps().RootURLs.Doubts)
	for _, page := range pages {
		for _, evidence := range page.Evidence() {
			doubts = append(doubts, evidence.Doubts...)
		}
	}
	seen, trees, fallbacks := map[source.Span]bool{}, map[string]*syntax.File{}, map[string][]fallback{}
	for _, doubt := range doubts {
		file := files.Read(doubt.Span.File)
		if doubt.Code != reason.EnvUndeclared || seen[doubt.Span] || file == nil {
			continue
		}
		seen[doubt.Span] = true
		if trees[file.Path] == nil {
			trees[file.Path] = syntax.Parse(file.Path, file.Text)
		}
		if name, found := readVariable(trees[file.Path], doubt.Span); name != "" {
			fallbacks[name] = append(fallbacks[name], found...)
		}
	}
	var variables []variable
	for _, name := range slices.Sorted(maps.Keys(fallbacks)) {
		variables = append(variables, variable{name, fallbacks[name]})
	}
	return variables
}

// readVariable names the variable that is read at a span, and finds the string after its ?? or ||.
func readVariable(file *syntax.File, span source.Span) (name string, found []fallback) {
	chain := file.Enclosing(span)
	for i := len(chain) - 1; i >= 0; i-- {
		node := chain[i]
		if name == "" {
			name = variableName(file, node)
		}
		if operator := file.Source(node.Field("operator")); name != "" && (operator == "??" || operator == "||") {
			if text, ok := file.StringValue(node.Field("right").Unwrap()); ok {
				return name, []fallback{{text, file.Span(node.Field("right"))}}
			}
		} else if name != "" && variableName(file, node) == "" && node.Unwrap() == node {
			break
		}
	}
	return name, nil
}

// variableName reads process.env.NAME, process.env["NAME"] and a name destructured from it.
func variableName(file *syntax.File, node *syntax.Node) string {
	switch {
	case node.Kind() == "shorthand_property_identifier_pattern":
		return file.Source(node)
	case file.Source(node.Field("object")) != "process.env":
		return ""
	case node.Kind() == "member_expression":
		return file.Source(node.Field("property"))
	}
	name, _ := file.StringValue(node.Field("index"))
	return name
}
