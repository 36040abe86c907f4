package nextjs

import (
	"net/url"
	"path"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/pathpattern"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// rule is a redirect, rewrite or header rule of next.config.
type rule struct {
	// pattern is nil when the source is not known in full; prefix is then what every match starts with.
	pattern *pathpattern.Pattern
	prefix  string
	// unsure is set when the rule may be missing.
	unsure bool
	// outsideBase is set by basePath: false.
	outsideBase bool
	// seesLocale is set by locale: false.
	seesLocale bool
	value      eval.Value
	doubt      facts.Doubt
}

func (s *settings) readRules(in *eval.Interpreter, config eval.Value) {
	s.headers = s.rulesOf("header rule", s.callOption(in, config, "headers"))
	s.redirects = s.rulesOf("redirect", s.callOption(in, config, "redirects"))
	rewrites := s.callOption(in, config, "rewrites")
	var before, after, fallback []eval.Value
	for _, choice := range rewrites.Choices() {
		phases := [3]eval.Value{choice, null, null}
		switch choice.Kind {
		case eval.Object:
			phases = [3]eval.Value{choice.Get("beforeFiles"), choice.Get("afterFiles"), choice.Get("fallback")}
		case eval.List:
			phases = [3]eval.Value{null, choice, null}
		}
		before, after, fallback = append(before, phases[0]), append(after, phases[1]), append(fallback, phases[2])
	}
	s.beforeFiles = s.rulesOf("rewrite", eval.Either(rewrites.Doubts(), before...))
	s.afterFiles = s.rulesOf("rewrite", eval.Either(rewrites.Doubts(), after...))
	s.fallback = s.rulesOf("rewrite", eval.Either(rewrites.Doubts(), fallback...))
}

// callOption returns what an option that is a function may give, with null for its being left out.
func (s *settings) callOption(in *eval.Interpreter, config eval.Value, name string) eval.Value {
	function := s.option(config, name)
	_, open := config.Properties()
	var results []eval.Value
	for _, choice := range function.Choices() {
		switch {
		case eval.IsFalse(choice) || choice.Vague() && open != nil: // The doubt about the whole object covers this.
			results = append(results, null)
		case choice.Kind == eval.Unknown:
			results = append(results, eval.Doubtful(function.Doubts()...))
		default:
			results = append(results, in.Call(choice).Value.Awaited())
		}
	}
	return eval.Either(function.Doubts(), results...)
}

func (s *settings) rulesOf(kind string, list eval.Value) (rules []rule) {
	choices := list.Choices()
	for _, choice := range choices {
		if eval.IsFalse(choice) {
			continue
		}
		for _, item := range choice.Items() {
			r := s.ruleOf(kind, item.Value)
			r.unsure = item.Gap != nil || len(choices) > 1
			rules = append(rules, r)
		}
	}
	return rules
}

func (s *settings) ruleOf(kind string, value eval.Value) rule {
	written := value.Get("source")
	r := rule{value: value, outsideBase: value.Get("basePath").Kind == eval.Boolean, seesLocale: value.Get("locale").Kind == eval.Boolean}
	r.doubt = facts.Doubtf(reason.ConfigRule, head.SpanOf(written, wholeFile(s.file)),
		"the %s for %s in %s may apply", kind, written.AsText(), path.Base(s.file))
	if text, known := written.Whole(); known {
		r.pattern, _ = pathpattern.Compile(text)
	}
	text := string(written.AsText())
	if r.prefix = text; strings.ContainsAny(text, ":({\\"+facts.Hole) {
		r.prefix = text[:strings.IndexAny(text, ":({\\"+facts.Hole)]
	}
	r.prefix = strings.TrimRight(r.prefix, "/.")
	if causes := written.Doubts(); r.pattern == nil && len(causes) > 0 {
		r.doubt = facts.Doubtf(reason.ConfigUnreadable, causes[0].Span,
			"a %s in %s cannot be read: %s", kind, path.Base(s.file), causes[0].Text)
	}
	return r
}

// conditionsHold reports whether `has` and `missing` are known to hold for a request with no cookies.
func (r *rule) conditionsHold(query string) bool {
	asked, _ := url.ParseQuery(query)
	for _, list := range []string{"has", "missing"} {
		if eval.IsFalse(r.value.Get(list)) {
			continue
		}
		for _, item := range r.value.Get(list).Items() {
			kind, key := item.Value.Get("type").AsText(), string(item.Value.Get("key").AsText())
			wanted := item.Value.Get("value")
			present := kind == "query" && asked.Has(key) && (eval.IsFalse(wanted) || string(wanted.AsText()) == asked.Get(key))
			absent := kind == "cookie" || kind == "query" && !asked.Has(key)
			if list == "has" && !present || list == "missing" && !absent {
				return false
			}
		}
	}
	return true
}

// match reports whether the rule may apply to a request, and whether it is taken to.
func (r *rule) match(q *request) (parameters map[string]string, may, does bool) {
	subject := q.path
	if r.outsideBase {
		subject = q.fullPath
	} else if q.outsideBase {
		return nil, false, false
	}
	if r.seesLocale && q.locale != "" {
		subject = path.Join("/", q.locale, subject)
	}
	if len(subject) < len(r.prefix) || !strings.EqualFold(subject[:len(r.prefix)], r.prefix) {
		return nil, false, false
	}
	if r.pattern == nil {
		return nil, true, false
	}
	parameters, may = r.pattern.Match(subject)
	return parameters, may, may && parameters != nil && !r.unsure && r.conditionsHold(q.query)
}

func (r *rule) span() source.Span { return r.doubt.Span }

func (r *rule) destination(parameters map[string]string) facts.Text {
	return facts.Text(pathpattern.Expand(string(r.value.Get("destination").AsText()), parameters))
}

// redirectStatus returns the status of a redirect, if it is known.
func (r *rule) redirectStatus() (int, bool) {
	if status, ok := r.value.Get("statusCode").Int(); ok {
		return status, true
	}
	permanent, known := r.value.Get("permanent").Truth()
	if permanent {
		return 308, known
	}
	return 307, known
}
