package nextjs

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/reason"
)

// request is a crawler's request on its way through the router.
type request struct {
	*adapter
	view     *index.View
	settings *settings
	table    *table

	// fullPath is as requested. path lacks the base path, and follows rewrites.
	fullPath, path, query string
	outsideBase           bool
	// askedPath is the path before any rewrite.
	askedPath string
	// pattern is the listed route with parameters that is asked about as a whole.
	pattern *route

	// The answer.
	responder  facts.Responder
	route      *route
	parameters parameters
	// file is a file of public/.
	file     string
	status   facts.Fact[int]
	location facts.Text

	// headers holds the response headers that rules and middleware set, by lower-case name.
	headers map[string]facts.Tag
	// doubts bear on the whole answer, and headerDoubts on any header.
	doubts, headerDoubts []facts.Doubt
	// diverted is set when something may answer where the folders have nothing.
	diverted    bool
	rewritten   bool
	guard       *facts.Doubt
	intercepted *facts.Evidence
	host        hosting.Effects
}

// send follows a request for a URL path, or for a listed route, to what answers it.
func (a *adapter) send(v *index.View, target string) *request {
	q := &request{adapter: a, view: v, settings: a.settings.Get(v, ""), table: a.table.Get(v, "")}
	target, _, _ = strings.Cut(target, "#")
	q.fullPath, q.query, _ = strings.Cut(target, "?")
	q.fullPath = "/" + strings.TrimPrefix(q.fullPath, "/")
	if listed := q.table.listed[q.fullPath]; listed != nil && listed.dynamic() {
		q.pattern = listed
	}
	rest, inside := strings.CutPrefix(q.fullPath, q.settings.basePath)
	q.path, q.outsideBase = cmp.Or(rest, "/"), !inside || rest != "" && rest[0] != '/'
	q.askedPath = q.path
	q.doubts = slices.Clone(q.settings.doubts)
	q.host = hosting.For(v, a.root, a.publicDir(), q.fullPath)

	q.applyHeaders()
	steps := []func() bool{q.normalise, q.applyRedirects, q.applyMiddleware, q.rewriteBeforeFiles, q.findFixed, q.rewriteAfterFiles, q.findDynamic, q.rewriteFallback}
	if !slices.ContainsFunc(steps, func(answers func() bool) bool { return answers() }) {
		q.notFound()
	}
	if q.route != nil {
		q.doubts = append(q.doubts, q.route.doubts()...)
	}
	return q
}

func (q *request) notFound() {
	q.doubts = append(q.doubts, q.table.unread...)
	generated := q.settings.export && q.path == "/404"
	if q.diverted || q.host.Targeted || len(q.table.unread) > 0 || generated || strings.HasPrefix(q.path, "/_next/") {
		q.undetermined(append(slices.Clip(q.host.Routing), q.doubts...)...)
		return
	}
	q.responder = facts.Nothing
	q.status = facts.Known(404, facts.At(facts.Absent, wholeFile(q.table.rootFile()), "no route or file matches"))
}

func (q *request) undetermined(doubts ...facts.Doubt) {
	if len(doubts) == 0 {
		doubts = append(doubts, doubt(reason.BuiltFile, wholeFile(q.table.rootFile()), "the build may make this file"))
	}
	q.responder, q.status = facts.Undetermined, facts.Unknown[int](doubts...)
}

func (q *request) redirect(status int, location facts.Text, evidence facts.Evidence) {
	q.responder, q.status, q.location = facts.Redirect, facts.Known(status, evidence), location
}

// normalise redirects repeated and trailing slashes.
func (q *request) normalise() bool {
	s, tidy := q.settings, path.Clean(q.fullPath)
	evidence := facts.At(facts.File, wholeFile(cmp.Or(s.file, q.table.rootFile())), "trailingSlash")
	if strings.HasSuffix(q.fullPath, "/") && tidy != "/" {
		tidy += "/"
	}
	if tidy == q.fullPath && !q.outsideBase && q.pattern == nil && !s.keepsSlashes {
		tidy = s.listedPath(path.Clean(q.path))
		// Next.js leaves alone a name that has a dot but no plain extension, and adds nothing under .well-known.
		last := path.Base(q.path)
		oddlyDotted := strings.Contains(last, ".") && !hasPlainExtension(last)
		if s.trailingSlash && (oddlyDotted || strings.HasPrefix(q.path, "/.well-known")) {
			return false
		}
	}
	switch {
	case tidy == q.fullPath || q.pattern != nil:
		return false
	case s.export:
		q.doubts = append(q.doubts, doubt(reason.HostRule, evidence.Cause(), "the host of the exported files decides about trailing slashes"))
		return false
	case q.query != "":
		tidy += "?" + q.query
	}
	q.redirect(308, facts.Text(tidy), evidence)
	return true
}

func hasPlainExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && len(extension) < len(name) && !strings.ContainsAny(extension, "-~%+@,:;=!$&'()*")
}

func (q *request) applyHeaders() {
	for i := range q.settings.headers {
		r := &q.settings.headers[i]
		_, may, does := r.match(q)
		if !may {
			continue
		}
		for _, header := range r.value.Get("headers").Items() {
			name, known := header.Value.Get("key").Whole()
			if !known {
				q.headerDoubts = append(q.headerDoubts, r.doubt)
				continue
			}
			value := header.Value.Get("value")
			evidence := evidenceOf(value, r.span(), name+" header")
			evidence.Downgrade(facts.Candidate, r.doubt)
			q.setHeader(name, textTag(value, evidence), does && header.Gap == nil, r.doubt)
		}
	}
}

// setHeader records a header; the last one for a name wins.
func (q *request) setHeader(name string, value facts.Tag, certain bool, why facts.Doubt) {
	name = strings.ToLower(name)
	if name != "x-robots-tag" && name != "link" && name != "content-type" {
		return
	}
	if !certain {
		before, ok := q.headers[name]
		if !ok {
			before = facts.NotServed(value.Evidence)
		}
		value = eitherTag(value, before, []facts.Doubt{why})
	}
	if q.headers == nil {
		q.headers = map[string]facts.Tag{}
	}
	q.headers[name] = value
}

// firstMatch returns the first rule that is taken to apply, and records the doubt of each that may.
func (q *request) firstMatch(rules []rule) (at int, parameters map[string]string) {
	for i := range rules {
		parameters, may, does := rules[i].match(q)
		if may {
			q.doubts, q.diverted = append(q.doubts, rules[i].doubt), q.diverted || !does && !q.keepsPath(&rules[i])
		}
		if does {
			return i, parameters
		}
	}
	return -1, nil
}

// keepsPath recognises a rule that only moves requests to another host, as from www to the bare domain.
func (q *request) keepsPath(r *rule) bool {
	source, destination := string(r.value.Get("source").AsText()), string(r.value.Get("destination").AsText())
	return r.prefix == "" && strings.Contains(destination, "://") && strings.HasSuffix(destination, source) && !isFalse(r.value.Get("has"))
}

func (q *request) applyRedirects() bool {
	at, parameters := q.firstMatch(q.settings.redirects)
	if at < 0 {
		return false
	}
	r := &q.settings.redirects[at]
	location := r.destination(parameters)
	if strings.HasPrefix(string(location), "/") && !r.outsideBase {
		location = facts.Text(q.settings.basePath) + location
	}
	status, known := r.redirectStatus()
	q.redirect(status, location, facts.At(facts.Candidate, r.span(), "redirect"))
	q.status.Known = known
	return true
}

// rewrite applies rules in turn, until one leads outside the site or `found` answers.
func (q *request) rewrite(rules []rule, found func() bool) bool {
	for {
		at, parameters := q.firstMatch(rules)
		if at < 0 {
			return false
		}
		if !q.rewriteTo(rules[at].destination(parameters)) || found() {
			return true
		}
		rules = rules[at+1:]
	}
}

// rewriteTo reports false, leaving the answer undetermined, for a destination that is not a known path of the site.
func (q *request) rewriteTo(destination facts.Text) bool {
	if !destination.Whole() || !strings.HasPrefix(string(destination), "/") || q.pattern != nil {
		q.undetermined(q.doubts...)
		return false
	}
	target, query, _ := strings.Cut(string(destination), "?")
	q.path, q.query, q.rewritten = target, strings.Trim(q.query+"&"+query, "&"), true
	return true
}

func (q *request) findAny() bool { return q.findFixed() || q.findDynamic() }

func (q *request) rewriteBeforeFiles() bool {
	return q.rewrite(q.settings.beforeFiles, func() bool { return false })
}

func (q *request) rewriteAfterFiles() bool { return q.rewrite(q.settings.afterFiles, q.findAny) }

func (q *request) rewriteFallback() bool { return q.rewrite(q.settings.fallback, q.findAny) }

func (q *request) findFixed() bool {
	if q.outsideBase || q.pattern != nil {
		return false
	}
	name, err := url.PathUnescape(q.path)
	if err != nil {
		name = q.path
	}
	public := path.Join(q.publicDir(), path.Clean(name))
	candidates := []string{public}
	if q.settings.export {
		candidates = append(candidates, public+".html", public+"/index.html")
	}
	// Looking in public/ first keeps a site without that folder from depending on every path.
	if i := slices.IndexFunc(candidates, func(file string) bool { return q.view.IsDir(q.publicDir()) && q.view.IsFile(file) }); i >= 0 {
		q.responder, q.file = facts.Asset, candidates[i]
		q.status = facts.Known(200, facts.At(facts.Exact, wholeFile(q.file), "served as it is"))
		return true
	}
	if q.settings.export && !q.settings.trailingSlash {
		name = strings.TrimSuffix(strings.TrimSuffix(name, "index.html"), ".html")
	}
	// With generateSitemaps, only the numbered parts are served.
	if r := q.table.fixed(name); r != nil && !isNumbered(q.view, r) {
		if strings.Contains(q.path, "%") {
			q.undetermined(doubt(reason.NotEvaluable, wholeFile(r.file), "whether an escaped path matches a folder depends on the version of Next.js"))
			return true
		}
		if r.responder == facts.Asset && strings.Count(path.Base(r.file), ".") > 1 {
			q.undetermined(doubt(reason.NotEvaluable, wholeFile(r.file), "whether Next.js serves %s depends on its bundler", path.Base(r.file)))
			return true
		}
		return q.arrive(r, nil)
	}
	if r := q.table.fixed(path.Dir(name) + ".xml"); r != nil && path.Ext(name) == ".xml" && isNumbered(q.view, r) {
		q.undetermined(doubt(reason.RuntimeData, wholeFile(r.file), "generateSitemaps decides which parts are served"))
		return true
	}
	return false
}

func (q *request) findDynamic() bool {
	switch {
	case q.outsideBase:
		return false
	case q.pattern != nil:
		return q.arrive(q.pattern, q.pattern.unknownParameters())
	}
	r, found := q.table.matchDynamic(q.path)
	if r != nil && r.responder == facts.Document && !q.isGenerated(r, found) {
		return false
	}
	return q.arrive(r, found)
}

func (q *request) arrive(r *route, found parameters) bool {
	if r != nil {
		q.responder, q.route, q.parameters = r.responder, r, found
		q.status = facts.Known(200, facts.At(facts.Exact, wholeFile(r.file), "the route's file"))
	}
	return r != nil
}
