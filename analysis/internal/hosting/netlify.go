package hosting

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"geo-lsp/analysis/internal/pathpattern"
	"geo-lsp/analysis/source"
)

const defaultRedirect = 301

func readNetlify(file *source.File) ([]rule, error) {
	var config struct {
		Redirects []struct {
			From, To          string
			Status            int
			Force             bool
			Conditions, Query map[string]any
		}
		Headers []struct {
			For    string
			Values map[string]any
		}
		EdgeFunctions []struct{ Path string } `toml:"edge_functions"`
	}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(file.Text, source.BOM)), &config); err != nil {
		return nil, err
	}
	var rules []rule
	for _, redirect := range config.Redirects {
		if redirect.Status != 404 || redirect.Force {
			conditional := namesHost(redirect.From) || len(redirect.Conditions)+len(redirect.Query) > 0
			rules = appendUnder(rules, conditional,
				redirectRule(locate(file, redirect.From), redirect.From, splatMatcher(redirect.From), cmp.Or(redirect.Status, defaultRedirect), redirect.To))
		}
	}
	for _, function := range config.EdgeFunctions {
		rules = append(rules, routingRule(locate(file, function.Path), function.Path, splatMatcher(function.Path)))
	}
	for _, header := range config.Headers {
		for _, name := range slices.Sorted(maps.Keys(header.Values)) {
			rules = appendUnder(rules, namesHost(header.For),
				headerRules(locate(file, header.For), name, fmt.Sprint(header.Values[name]), splatMatcher(header.For))...)
		}
	}
	return rules, nil
}

// readRedirects passes over a plain 404 rule, which only chooses the page shown for a missing path.
func readRedirects(file *source.File) []rule {
	var rules []rule
	for line, span := range statements(file) {
		fields := strings.Fields(line)
		if slices.Contains(fields, "404") {
			continue
		}
		// Anything but "FROM TO [STATUS]" holds a query or a condition.
		status, plain := defaultRedirect, len(fields) == 2
		if len(fields) == 3 {
			status, _ = strconv.Atoi(strings.TrimSuffix(fields[2], "!"))
			plain = true
		}
		rules = appendUnder(rules, !plain || namesHost(fields[0]),
			redirectRule(span, fields[0], splatMatcher(fields[0]), status, fields[min(1, len(fields)-1)]))
	}
	return rules
}

// namesHost reports whether a pattern is for one host, which is often that of previews.
func namesHost(pattern string) bool { return strings.Contains(pattern, "://") }

func readHeaders(file *source.File) []rule {
	var rules []rule
	matches, conditional := anyPath, true
	for line, span := range statements(file) {
		if line[0] == '/' || line[0] == '*' || strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://") {
			matches, conditional = splatMatcher(line), namesHost(line)
		} else if name, value, found := strings.Cut(line, ":"); found {
			rules = appendUnder(rules, conditional, headerRules(span, strings.TrimSpace(name), strings.TrimSpace(value), matches)...)
		}
	}
	return rules
}

// splatMatcher reads the patterns of Netlify and Cloudflare Pages: "*" is
// anything and ":name" one segment. A host is dropped, since it may be the site's.
func splatMatcher(pattern string) matcher {
	if _, rest, found := strings.Cut(pattern, "://"); found {
		_, pattern, _ = strings.Cut(rest, "/")
	} else if pattern == "" {
		return anyPath
	}
	pattern = strings.Trim(pattern, "/")
	if !strings.ContainsAny(pattern, "*:") {
		return func(urlPath string) bool { return strings.EqualFold(strings.Trim(urlPath, "/"), pattern) }
	}
	expression := ""
	for segment := range strings.SplitSeq(pattern, "/") {
		switch before, _, placeholder := strings.Cut(segment, ":"); {
		case segment == "*":
			expression += "(?:/.*)?"
		case placeholder:
			expression += "/" + regexp.QuoteMeta(before) + "[^/]+"
		default:
			expression += "/" + strings.ReplaceAll(regexp.QuoteMeta(segment), `\*`, ".*")
		}
	}
	return matching(pathpattern.Regexp("(?i)^" + expression + "/?$"))
}
