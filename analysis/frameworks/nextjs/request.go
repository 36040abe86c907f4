package nextjs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/internal/routing"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// request is a crawler's request on its way through the router.
type request struct {
	*adapter
	view     *index.View
	settings *settings
	table    table

	// fullPath is as requested. path lacks the base path, and follows rewrites.
	fullPath, path, query string
	outsideBase           bool
	// locale is that of the i18n option, and localePrefix how the request spells it. path lacks that too.
	locale, localePrefix string
	// built is set for a file of public/ that only the build makes.
	built *facts.Doubt
	// unlistedIn is the getStaticPaths that has turned the path down.
	unlistedIn source.Span
	// askedPath is the path before any rewrite.
	askedPath string
	// pattern is the listed route with parameters that is asked about as a whole.
	pattern *route

	// The answer.
	responder  facts.Responder
	route      *route
	parameters routing.Parameters
	// prerendered is set when the site lists the parameters, and turnedDown when it serves only others.
	prerendered, turnedDown bool
	// hazardous is set when code that is not read may throw for them.
	hazardous bool
	// file is a file of public/.
	file     string
	status   facts.Fact[int]
	location facts.Text

	// headers holds the response headers that rules and middleware set, by lower-case name.
	headers map[string]facts.Tag
	// doubts bear on the whole answer, and headerDoubts on any header.
	doubts, headerDoubts []facts.Doubt
	// diverted is set when something may answer where the folders have nothing.
	diverted  bool
	rewritten bool
	// localising is set when middleware may put a locale in front of the path.
	localising *facts.Doubt
	// passedMiddleware is set when middleware may have run, and toldLocale is what next-intl's tells the page.
	passedMiddleware bool
	toldLocale       facts.Text
	// turnedAway is set when middleware itself answers.
	turnedAway  bool
	guard       *facts.Doubt
	intercepted *facts.Evidence
	host        hosting.Effects
}

// send follows a request for a URL path, or for a listed route, to what answers it.
func (a *adapter) send(v *index.View, target string) *request {
	q := &request{adapter: a, view: v, table: a.tableIn(v)}
	q.settings = q.table.settings
	target, _, _ = strings.Cut(target, "#")
	q.fullPath, q.query, _ = strings.Cut(target, "?")
	q.fullPath = "/" + strings.TrimPrefix(q.fullPath, "/")
	if strings.Contains(q.fullPath, "[") {
		if listed := q.table.listed(q.fullPath); listed != nil && listed.dynamic() {
			q.pattern = listed
		}
	}
	rest, inside := strings.CutPrefix(q.fullPath, q.settings.basePath)
	q.path, q.outsideBase = cmp.Or(rest, "/"), !inside || rest != "" && rest[0] != '/'
	q.locale, q.localePrefix, q.path = q.settings.i18n.split(q.path)
	q.askedPath = q.path
	q.doubts = slices.Clone(q.settings.doubts)
	q.host = hosting.For(v, a.root, a.publicDir(), q.fullPath)

	q.applyHeaders()
	steps := []func() bool{
		q.normalise, q.applyRedirects, q.applyMiddleware, q.rewriteBeforeFiles,
		q.findFixed, q.rewriteAfterFiles, q.findDynamic, q.rewriteFallback,
	}
	if !slices.ContainsFunc(steps, func(answers func() bool) bool { return answers() }) {
		q.notFound()
	}
	q.doubtLocale()
	if q.route != nil {
		q.doubts = append(q.doubts, q.route.doubts()...)
		if q.route.dynamic() && (q.pattern != nil || q.responder != facts.Document) {
			q.doubts = append(q.doubts, *q.route.parameterDoubt())
		}
	}
	return q
}

func (q *request) notFound() {
	q.doubts = append(q.doubts, q.table.overview().unread...)
	if q.diverted || q.settings.hidesRoutes || q.host.Targeted || len(q.table.overview().unread) > 0 || q.isOwnOutput() {
		q.undetermined(append(slices.Clip(q.host.Routing), q.doubts...)...)
		return
	}
	if why := q.publicOutOfReach(); why != nil {
		q.undetermined(*why)
		return
	}
	q.responder = facts.Nothing
	q.status = facts.Known(404, facts.At(facts.Absent, wholeFile(q.table.rootFile()), "no route or file matches"))
	if !q.unlistedIn.IsZero() {
		q.status.Evidence = facts.At(facts.File, q.unlistedIn, "getStaticPaths does not list it")
	}
	if q.turnedDown {
		q.status.Evidence = facts.At(facts.File, wholeFile(q.table.rootFile()), "generateStaticParams does not list it")
	}
}

// isOwnOutput reports whether Next.js may serve the path without a route of the site.
func (q *request) isOwnOutput() bool {
	if q.outsideBase {
		return false
	}
	stem := strings.TrimSuffix(q.path, path.Ext(q.path))
	exported := stem == "/404" || stem == "/_not-found" || path.Base(stem) == "index" || stem != q.path && q.table.fixed(stem) != nil
	isReserved := strings.HasPrefix(q.path, "/_next/") || slices.Contains([]string{"/500", "/_error", "/_global-error"}, q.path)
	return q.settings.export && exported || isReserved
}

func (q *request) undetermined(doubts ...facts.Doubt) {
	if len(doubts) == 0 {
		doubts = append(doubts, facts.Doubtf(reason.BuiltFile, wholeFile(q.table.rootFile()), "the build may make this file"))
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
	if tidy == q.fullPath && !q.outsideBase && q.pattern == nil && !s.keepsSlashes && !s.slashUnknown {
		tidy = s.listedPath(path.Clean(q.localePrefix + q.path))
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
		why := facts.Doubtf(reason.HostRule, evidence.Cause(), "the host of the exported files decides about trailing slashes")
		q.doubts = append(q.doubts, why)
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
