package nextjs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/routing"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// branch is a folder of a router, with the URL pattern that it stands for.
type branch struct {
	dir, pattern string
	inPages      bool
}

// survey is what a folder holds, with all those under it. Each has its own, so a new page adds up only its ancestors.
type survey struct {
	// pages lists the paths under which pages are listed.
	pages []string
	// rare is nil for most folders.
	rare  *rarities
	files int
}

// rarities are the things that few folders have, and that an ordinary new page leaves alone.
type rarities struct {
	// patterns lists those of the routes that take parameters, and sitemaps those of the other routes that are named like one.
	patterns, sitemaps []string
	// strays are files named like robots sources, wherever they lie.
	strays []string
	unread []facts.Doubt
}

func (s *survey) note(more rarities) {
	if len(more.patterns)+len(more.sitemaps)+len(more.strays)+len(more.unread) == 0 {
		return
	}
	all := cmp.Or(s.rare, &rarities{})
	all.patterns, all.sitemaps = append(all.patterns, more.patterns...), append(all.sitemaps, more.sitemaps...)
	all.strays, all.unread = append(all.strays, more.strays...), append(all.unread, more.unread...)
	s.rare = all
}

func (s *survey) addRoute(settings *settings, pattern string, responder facts.Responder) {
	if responder == facts.Document {
		s.pages = append(s.pages, settings.listedPath(cmp.Or(pattern, "/")))
	} else if served.IsSitemapName(path.Base(pattern)) {
		s.note(rarities{sitemaps: []string{pattern}})
	}
	if strings.Contains(pattern, "[") && brackets.Parse(pattern).Dynamic() {
		s.note(rarities{patterns: []string{pattern}})
	}
}

func (s *survey) add(inner *survey) {
	s.pages, s.files = append(s.pages, inner.pages...), s.files+inner.files
	if inner.rare != nil {
		s.note(*inner.rare)
	}
}

func (a *adapter) surveyBranch(v *index.View, b branch) *survey {
	entries, err := v.List(b.dir)
	s := &survey{files: len(entries)}
	if strings.Count(b.dir, "/") > source.MaxNesting {
		entries, err = nil, reason.Errorf(reason.NestingTooDeep, "folders nest deeper than the limit of %d levels", source.MaxNesting)
	}
	if b.inPages {
		a.surveyPages(v, s, b, entries)
	} else if err == nil {
		a.surveyApp(v, s, b)
	}
	for _, entry := range entries {
		if s.files > source.MaxFiles {
			err = reason.Errorf(reason.TooManyFiles, "the site has more than the limit of %d files", source.MaxFiles)
			break
		}
		if inner, leadsOn := b.into(entry); leadsOn {
			s.add(a.surveys.Get(v, inner))
		}
	}
	if err != nil {
		s.note(rarities{unread: []facts.Doubt{facts.DoubtFrom(err, wholeFile(b.dir))}})
	}
	return s
}

func (b branch) into(entry source.Entry) (inner branch, leadsOn bool) {
	if !entry.IsDir || entry.Link {
		return inner, false
	}
	inner = branch{b.dir + "/" + entry.Name, b.pattern, b.inPages}
	switch kind := kindOfFolder(entry.Name); {
	case b.inPages:
		inner.pattern += "/" + entry.Name
	case kind == addsSegment:
		inner.pattern += "/" + segmentOfFolder(entry.Name)
	case kind == servesNothing:
		return inner, false
	}
	return inner, true
}

func (a *adapter) surveyApp(v *index.View, s *survey, b branch) {
	f, settings := a.folders.Get(v, b.dir), a.settings.Get(v)
	if f.page != "" {
		s.addRoute(settings, b.pattern, facts.Document)
	}
	if f.handler != "" {
		s.addRoute(settings, b.pattern, facts.Handler)
	}
	for name := range f.assets {
		if !isRootOnly(name) {
			s.addRoute(settings, b.pattern+"/"+name, facts.Asset)
		}
	}
	s.note(rarities{strays: f.strays, unread: f.unread})
}

func (a *adapter) surveyPages(v *index.View, s *survey, b branch, entries []source.Entry) {
	settings := a.settings.Get(v)
	for _, entry := range entries {
		stem, _ := settings.stem(entry.Name)
		if entry.IsDir || stem == "" || strings.HasSuffix(stem,
			".d") || settings.isSpecialPage(path.Join(b.pattern, stem)[min(len(b.pattern), 1):]) {
			continue
		}
		s.addRoute(settings, strings.TrimSuffix(b.pattern+"/"+stem, "/index"), responderOfPage(b.pattern+"/"+stem))
	}
}

func (a *adapter) surveyRouters(v *index.View) *survey {
	all, dirs := &survey{}, a.routers.Get(v)
	all.add(a.surveys.Get(v, branch{dir: dirs.app}))
	if dirs.pages != "" {
		all.add(a.surveys.Get(v, branch{dir: dirs.pages, inPages: true}))
	}
	all.pages = lists.SortedSet(all.pages)
	return all
}

// overview is what a request may need to know of all the routes. It does not list the pages.
type overview struct {
	// dynamic lists the patterns that take parameters, in the order that they are tried.
	dynamic          []routing.Pattern
	sitemaps, strays []string
	unread           []facts.Doubt
	// firstFile is the outermost layout of the first page, or else that page.
	firstFile string
}

func (a *adapter) readOverview(v *index.View) *overview {
	all, o := a.allRoutes.Get(v), &overview{}
	if rare := all.rare; rare != nil {
		o.sitemaps, o.strays, o.unread = lists.SortedSet(slices.Clone(rare.sitemaps)), rare.strays, rare.unread
		for _, pattern := range lists.SortedSet(slices.Clone(rare.patterns)) {
			o.dynamic = append(o.dynamic, brackets.Parse(pattern))
		}
		slices.SortFunc(o.dynamic, routing.Compare)
	}
	if t := a.tableIn(v); len(all.pages) > 0 && t.app().layout == "" {
		if first := t.listed(all.pages[0]); first != nil {
			files := append([]string{first.file}, first.layoutFiles()...)
			o.firstFile = files[len(files)-1]
		}
	}
	return o
}

// specialPage returns a file of the Pages Router such as _app, or "".
func (t table) specialPage(stem string) string {
	for _, extension := range t.settings.extensions {
		if file := t.routers.Get(t.view).pages + "/" + stem + "." + extension; t.view.IsFile(file) {
			return file
		}
	}
	return ""
}
