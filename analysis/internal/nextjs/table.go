package nextjs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
)

// route is something that the folders serve at a URL pattern.
type route struct {
	// segments are the pattern's parts, without the base path.
	segments []string
	// listed is the path under which a page is listed.
	listed    string
	responder facts.Responder
	file      string
	// folder is nil for the Pages Router.
	folder *folder
	// rivals are other files that claim the same URL.
	rivals []string
}

func (r *route) dynamic() bool { return slices.ContainsFunc(r.segments, isParameter) }

func (r *route) inSlot() bool { return strings.Contains(r.file, "/@") && r.folder != nil }

func (r *route) layoutFiles() (files []string) {
	for f := r.folder; f != nil; f = f.parent {
		if f.layout != "" {
			files = append(files, f.layout)
		}
	}
	return files
}

func isParameter(segment string) bool {
	return strings.HasPrefix(segment, "[") && strings.HasSuffix(segment, "]")
}

func parameterName(segment string) string { return strings.Trim(segment, "[].") }

// looseness orders segments as Next.js tries them: fixed, one parameter, catch-all, optional catch-all.
func looseness(segment string) int {
	switch {
	case strings.HasPrefix(segment, "[[..."):
		return 3
	case strings.HasPrefix(segment, "[..."):
		return 2
	case isParameter(segment):
		return 1
	}
	return 0
}

// table holds every route of a site. It rests on folder listings alone.
type table struct {
	app      *folder
	pagesDir string
	// byPattern holds every route; listed holds the pages by their listed path.
	byPattern, listed map[string]*route
	// dynamic lists the routes that take parameters, in the order that they are tried.
	dynamic []*route
	paths   []string
	// pagesFiles holds _app and _document.
	pagesFiles map[string]string
	strays     []string
	unread     []facts.Doubt
}

func (a *adapter) readTable(v *index.View, _ string) *table {
	s := a.settings.Get(v, "")
	reader := &folderReader{view: v, extensions: s.extensions}
	t := &table{byPattern: map[string]*route{}, listed: map[string]*route{}, pagesFiles: map[string]string{}}
	t.app = reader.read(a.routerDir(v, "app"), nil, 0)
	t.addFolder(t.app, nil)
	t.pagesDir = a.routerDir(v, "pages")
	t.addPages(reader, t.pagesDir, nil)
	t.unread, t.strays = reader.unread, reader.strays
	for pattern, r := range t.byPattern {
		if r.responder == facts.Document {
			r.listed = s.listedPath(pattern)
			t.listed[r.listed] = r
		}
		if r.dynamic() {
			t.dynamic = append(t.dynamic, r)
		}
	}
	t.paths = slices.Sorted(maps.Keys(t.listed))
	slices.SortFunc(t.dynamic, func(a, b *route) int {
		return slices.CompareFunc(a.segments, b.segments, func(x, y string) int {
			return cmp.Or(cmp.Compare(looseness(x), looseness(y)), cmp.Compare(x, y))
		})
	})
	return t
}

// routerDir finds app/ or pages/. One in the root hides the one in src/.
func (a *adapter) routerDir(v *index.View, name string) string {
	if dir := path.Join(a.root, name); v.IsDir(dir) || !v.IsDir(path.Join(a.root, "src", name)) {
		return dir
	}
	return path.Join(a.root, "src", name)
}

func (t *table) add(r *route) {
	pattern := "/" + strings.Join(r.segments, "/")
	switch first, taken := t.byPattern[pattern]; {
	case !taken, first.inSlot() && !r.inSlot():
		t.byPattern[pattern] = r
	case !r.inSlot():
		first.rivals = append(first.rivals, r.file)
	}
}

func (t *table) addFolder(f *folder, segments []string) {
	segments = slices.Clip(segments)
	if f.page != "" {
		t.add(&route{segments: segments, responder: facts.Document, file: f.page, folder: f})
	}
	if f.handler != "" {
		t.add(&route{segments: segments, responder: facts.Handler, file: f.handler, folder: f})
	}
	for name, files := range f.assets {
		rootOnly := name == "robots.txt" || name == "favicon.ico" || strings.HasPrefix(name, "manifest.")
		if !rootOnly || f == t.app {
			t.add(&route{segments: append(segments, name), responder: facts.Asset, file: files[0], folder: f, rivals: slices.Clip(files[1:])})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.children)) {
		t.addFolder(f.children[name], append(segments, name))
	}
	for _, unnamed := range slices.Concat(f.groups, f.slots) {
		t.addFolder(unnamed, segments)
	}
}

func (t *table) addPages(reader *folderReader, dir string, segments []string) {
	segments = slices.Clip(segments)
	for _, entry := range reader.list(dir, len(segments)) {
		file := dir + "/" + entry.Name
		r := &route{segments: segments, responder: facts.Document, file: file}
		switch stem, _ := reader.stem(entry.Name); {
		case entry.IsDir && !entry.Link:
			t.addPages(reader, file, append(segments, entry.Name))
		case entry.IsDir || stem == "" || strings.HasSuffix(stem, ".d"):
		case len(segments) == 0 && slices.Contains([]string{"_app", "_document", "_error", "404", "500"}, stem):
			t.pagesFiles[stem] = file
		default:
			if stem != "index" {
				r.segments = append(r.segments, stem)
			}
			// A page named like a file, such as sitemap.xml.js, writes its own response.
			if len(r.segments) > 0 && r.segments[0] == "api" || path.Ext(stem) == ".xml" || path.Ext(stem) == ".txt" {
				r.responder = facts.Handler
			}
			t.add(r)
		}
	}
}

// fixed returns the route without parameters that serves a path.
func (t *table) fixed(urlPath string) *route {
	if r := t.byPattern[cmp.Or(strings.TrimSuffix(urlPath, "/"), "/")]; r != nil && !r.dynamic() {
		return r
	}
	return nil
}

// parameters maps the name of each parameter to the segments that it takes.
type parameters map[string][]string

// matchDynamic returns the first route with parameters that serves a path.
func (t *table) matchDynamic(urlPath string) (*route, parameters) {
	parts := strings.FieldsFunc(urlPath, func(r rune) bool { return r == '/' })
	for _, r := range t.dynamic {
		if found, ok := r.match(parts); ok {
			return r, found
		}
	}
	return nil, nil
}

func (r *route) match(parts []string) (found parameters, ok bool) {
	take := func(segment string, values []string) {
		if found == nil {
			found = parameters{}
		}
		found[parameterName(segment)] = values
	}
	for i, segment := range r.segments {
		switch level := looseness(segment); {
		case level == 3 || level == 2 && i < len(parts):
			take(segment, parts[min(i, len(parts)):])
			return found, i <= len(parts)
		case i >= len(parts) || level == 0 && segment != parts[i]:
			return nil, false
		case level == 1:
			take(segment, parts[i:i+1])
		}
	}
	return found, len(parts) == len(r.segments)
}

// unknownParameters stands for any URL of the route.
func (r *route) unknownParameters() parameters {
	found := parameters{}
	for _, segment := range r.segments {
		if isParameter(segment) {
			found[parameterName(segment)] = []string{facts.Hole}
		}
	}
	return found
}

// rootFile returns the root layout, or the nearest thing to one.
func (t *table) rootFile() string {
	if t.app.layout != "" || len(t.paths) == 0 {
		return t.app.layout
	}
	first := t.listed[t.paths[0]]
	if layouts := first.layoutFiles(); len(layouts) > 0 {
		return layouts[len(layouts)-1]
	}
	return first.file
}

// doubts says what about a route's files makes its prediction unsure.
func (r *route) doubts() (doubts []facts.Doubt) {
	if len(r.rivals) > 0 && r.responder != facts.Asset {
		doubts = append(doubts, doubt(reason.BuildBroken, wholeFile(r.rivals[0]), "%s claims the same URL", r.rivals[0]))
	}
	for _, segment := range r.segments {
		switch {
		case isParameter(segment):
			return append(doubts, doubt(reason.RouteParameters, wholeFile(r.file), "the route takes the parameter %s", segment))
		case strings.ContainsFunc(segment, func(c rune) bool { return c > '~' || c <= ' ' || c == '%' }):
			doubts = append(doubts, doubt(reason.NotEvaluable, wholeFile(r.file), "Next.js may not match the folder name %q, which a URL must escape", segment))
		}
	}
	return doubts
}
