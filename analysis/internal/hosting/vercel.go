package hosting

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/internal/jsonc"
	"geo-lsp/analysis/internal/pathpattern"
	"geo-lsp/analysis/source"
)

type vercelConfig struct {
	CleanURLs         bool
	TrailingSlash     *bool
	BulkRedirectsPath string
	Redirects         []vercelRedirect
	Rewrites          []vercelMatch
	Headers           []struct {
		vercelMatch
		Headers []struct{ Key, Value string }
	}
	// Routes is the older form, whose sources are regular expressions.
	Routes []struct {
		Src, Source, Dest, Destination string
		Status                         int
		Headers                        map[string]string
	}
}

type vercelMatch struct {
	Source       string
	Has, Missing []any
}

// compile takes a source that it cannot read to be a condition.
func (m vercelMatch) compile() (matches matcher, conditional bool) {
	pattern, err := pathpattern.Compile(m.Source)
	return matching(pattern, err), err != nil || len(m.Has)+len(m.Missing) > 0
}

type vercelRedirect struct {
	vercelMatch
	Destination string
	Permanent   *bool
	StatusCode  int
}

func (r vercelRedirect) status() int {
	if r.Permanent != nil && !*r.Permanent {
		return cmp.Or(r.StatusCode, 307)
	}
	return cmp.Or(r.StatusCode, 308)
}

func readVercel(file *source.File) ([]rule, error) {
	var config vercelConfig
	if err := jsonc.Unmarshal(file.Text, &config); err != nil {
		return nil, err
	}
	rules := config.settings(file)
	for _, route := range config.Redirects {
		matches, conditional := route.compile()
		rules = appendUnder(rules, conditional, redirectRule(locate(file, route.Source), route.Source, matches, route.status(), route.Destination))
	}
	for _, route := range config.Rewrites {
		rules = append(rules, routingRule(locate(file, route.Source), route.Source, matching(pathpattern.Compile(route.Source))))
	}
	for _, route := range config.Headers {
		matches, conditional := route.compile()
		for _, header := range route.Headers {
			rules = appendUnder(rules, conditional, headerRules(locate(file, route.Source), header.Key, header.Value, matches)...)
		}
	}
	for _, route := range config.Routes {
		pattern := cmp.Or(route.Src, route.Source)
		span, matches := locate(file, pattern), matching(pathpattern.Regexp("(?i)^(?:"+pattern+")$"))
		if route.Dest != "" || route.Destination != "" || route.Status != 0 {
			rules = append(rules, routingRule(span, pattern, matches))
		}
		for _, name := range slices.Sorted(maps.Keys(route.Headers)) {
			// Whether a route is reached depends on those before it.
			rules = appendUnder(rules, true, headerRules(span, name, route.Headers[name], matches)...)
		}
	}
	return rules, nil
}

// settings gives the redirects that follow from switches.
func (c *vercelConfig) settings(file *source.File) []rule {
	var rules []rule
	add := func(key string, matches matcher) {
		rules = append(rules, rule{changes: routing, matches: matches, span: locate(file, key), text: key + " in " + file.Path + " may redirect this path"})
	}
	if c.BulkRedirectsPath != "" {
		add("bulkRedirectsPath", anyPath)
	}
	if c.CleanURLs {
		add("cleanUrls", func(urlPath string) bool { return path.Ext(urlPath) == ".html" })
	}
	if c.TrailingSlash != nil {
		add("trailingSlash", func(urlPath string) bool {
			exempt := urlPath == "/" || path.Ext(urlPath) != "" || strings.HasPrefix(urlPath, "/.well-known/")
			return !exempt && strings.HasSuffix(urlPath, "/") != *c.TrailingSlash
		})
	}
	return rules
}
