package discover

import (
	"path"
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/htmldoc"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/walk"
)

// StaticFiles lists the files that belong to the static site at root, and the doubts about folders
// that could not be gone through. It leaves out ignored files, build output, fixtures and nested projects.
func StaticFiles(v *index.View, root string) (files []string, unread []facts.Doubt) {
	failures := walk.Walk(v, root, func(name string, entry source.Entry) bool {
		if !entry.IsDir {
			files = append(files, name)
			return false
		}
		isOutput := path.Dir(name) == root && slices.Contains(buildOutput, entry.Name)
		return !isOutput && !isNeverServed(entry.Name) && !openProject(v, name).standsAlone()
	})
	for _, failure := range failures {
		unread = append(unread, facts.DoubtFrom(failure.Err, source.Span{File: failure.Dir}))
	}
	return files, unread
}

// isDocument tells a page from a fragment. A file that cannot be read counts, so that the reason is reported.
var isDocument = index.NewQuery(func(v *index.View, name string) bool {
	file := v.Read(name)
	return file != nil && (file.Err != nil || !htmldoc.Parse(name, file.Text).IsFragment())
}).StopAtEqual(func(a, b bool) bool { return a == b })

// hasDocument reports whether the folder itself holds a page whose file name is accepted.
func hasDocument(p project, folder walk.Folder, accept func(name string) bool) bool {
	return slices.ContainsFunc(p.entries, func(entry source.Entry) bool {
		return !entry.IsDir && accept(entry.Name) && !folder.Skips(entry) && isDocument.Get(p.view, path.Join(p.dir, entry.Name))
	})
}

func isHomePage(name string) bool { return name == "index.html" || name == "index.htm" }

// hasRootFile reports whether the folder holds a file that only makes sense at the root of a site.
func (p project) hasRootFile() bool {
	return slices.ContainsFunc([]string{"robots.txt", "sitemap.xml", "CNAME"}, p.has)
}
