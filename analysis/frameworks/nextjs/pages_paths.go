package nextjs

import (
	"net/url"
	"path"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/internal/routing"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// staticPaths is what the getStaticPaths of a page lists. It is worked out once for all its URLs.
type staticPaths struct {
	// declared is zero for a page that has none.
	declared source.Span
	// fallback is "false", "true", "blocking", or unknown.
	fallback facts.Text
	// paths holds those that are known, and tells whether each is certainly in the list.
	paths map[localisedPath]bool
	// open says why there may be others, and assumed what the list rests on.
	open, assumed []facts.Doubt
}

// localisedPath is a path without escapes or a prefix. Its locale is "" without the i18n option.
type localisedPath struct{ locale, path string }

func (a *adapter) listStaticPaths(v *index.View, pattern string) *staticPaths {
	t, listed := a.tableIn(v), &staticPaths{paths: map[localisedPath]bool{}}
	r := t.at(routing.Split(pattern))
	if r == nil {
		return listed
	}
	in := a.evaluator.Start(v)
	list, found := in.Export(r.file, "getStaticPaths")
	if !found {
		return listed
	}
	_, locales, first := t.settings.i18n.values(in, "")
	if t.settings.i18n == nil && t.settings.behaves.Major >= 15 {
		why := facts.Doubtf(reason.VersionUnrecorded, wholeFile(r.file),
			"without the i18n option, some releases give an empty list of locales")
		locales = eval.Either([]facts.Doubt{why}, undefined, in.NewList())
	}
	result := in.Call(list, in.NewObject(property("locales", locales), property("defaultLocale", first))).Value.Awaited()
	listed.declared, listed.fallback = anchorNamed(modules.Load(v, r.file), "getStaticPaths"), result.Get("fallback").AsText()
	for _, item := range itemsOfAny(result.Get("paths")) {
		if entry, known := t.settings.i18n.entry(in, r.pattern, item.Value); known {
			listed.paths[entry] = listed.paths[entry] || item.Gap == nil
		} else if listed.open == nil {
			listed.open = []facts.Doubt{facts.Doubtf(reason.RouteParameters, listed.declared, "not all that getStaticPaths lists is known")}
		}
	}
	listed.assumed = in.Assumed()
	return listed
}

// entry reads one of the paths: a string, or its parameters and locale.
func (o *i18nOption) entry(in *eval.Interpreter, pattern routing.Pattern, value eval.Value) (entry localisedPath, known bool) {
	if written, whole := in.Whole(value); whole {
		entry.locale, _, written = o.split(written)
		decoded, err := url.PathUnescape(written)
		entry.path = path.Clean(decoded)
		return entry, err == nil
	}
	entry.locale, _, _ = o.split("/")
	if locale := value.Get("locale"); !eval.IsFalse(locale) {
		if entry.locale, known = in.Whole(locale); !known {
			return entry, false
		}
	}
	parameters := routing.Parameters{}
	for _, segment := range pattern {
		if segment.Kind == routing.Fixed {
			continue
		}
		if parameters[segment.Name()], known = partsOf(in, value.Get("params").Get(segment.Name())); !known {
			return entry, false
		}
	}
	entry.path, known = pattern.Fill(parameters)
	entry.path = path.Clean(entry.path)
	return entry, known
}

func (a *adapter) expandPages(v *index.View, pattern string) (e expansion) {
	s, listed := a.settings.Get(v), a.staticPaths.Get(v, pattern)
	for entry := range listed.paths {
		e.urls = append(e.urls, s.localisedURLs(entry.locale, escapePath(entry.path))...)
	}
	e.urls, e.complete = lists.SortedSet(e.urls), !listed.declared.IsZero() && listed.open == nil
	return e
}

// servesPath reports whether a page of the Pages Router may serve the request's path. With fallback: false it turns down
// what getStaticPaths does not list, and the next route is tried.
func (q *request) servesPath(r *route) bool {
	listed := q.staticPaths.Get(q.view, r.pattern.String())
	if listed.declared.IsZero() {
		return true
	}
	decoded, _ := url.PathUnescape(q.path)
	certainly, maybe := listed.paths[localisedPath{q.locale, path.Clean(decoded)}]
	q.prerendered = certainly && listed.assumed == nil
	switch {
	case q.prerendered || listed.fallback == "blocking":
	case listed.fallback == "true":
		q.doubts = append(q.doubts, facts.Doubtf(reason.RouteParameters, listed.declared,
			"with fallback: true, most crawlers first get a shell with no data"))
	case maybe || listed.open != nil || listed.fallback != "false":
		q.doubts = append(q.doubts, listed.assumed...)
		q.doubts = append(q.doubts, facts.Doubtf(reason.RouteParameters, listed.declared,
			"only the URLs that getStaticPaths lists are served"))
	default:
		q.doubts, q.unlistedIn = append(q.doubts, listed.assumed...), listed.declared
		return false
	}
	return true
}
