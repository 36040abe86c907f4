package nextjs

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// folder is one folder under app/. Its file fields hold paths in the tree, or "".
type folder struct {
	dir, name string
	parent    *folder
	// children are the folders that add a URL segment.
	children      map[string]*folder
	groups, slots []*folder

	page, layout, template, loading, fallback, handler string
	// assets maps the names that metadata files are served under to those files, the winner first.
	assets map[string][]string
}

type folderReader struct {
	view       *index.View
	extensions []string
	unread     []facts.Doubt
	// strays are files named like robots or sitemap sources, wherever they lie.
	strays []string
	files  int
}

func (r *folderReader) read(dir string, parent *folder, depth int) *folder {
	f := &folder{dir: dir, name: path.Base(dir), parent: parent}
	for _, entry := range r.list(dir, depth) {
		name := entry.Name
		switch {
		case !entry.IsDir:
			r.addFile(f, name)
		case entry.Link:
			r.unread = append(r.unread, doubt(reason.FileUnreadable, source.Span{}, "%s/%s is a link to a folder, which is not followed", dir, name))
		case name[0] == '_' || name == "node_modules" || strings.HasPrefix(name, "(."):
			// Private folders serve nothing, and interceptors only serve client-side navigation.
		case name[0] == '@':
			f.slots = append(f.slots, r.read(dir+"/"+name, f, depth+1))
		case name[0] == '(' && strings.HasSuffix(name, ")"):
			f.groups = append(f.groups, r.read(dir+"/"+name, f, depth+1))
		default:
			if f.children == nil {
				f.children = map[string]*folder{}
			}
			f.children[strings.ReplaceAll(name, "%5F", "_")] = r.read(dir+"/"+name, f, depth+1)
		}
	}
	return f
}

func (r *folderReader) list(dir string, depth int) []source.Entry {
	entries, err := r.view.List(dir)
	r.files += len(entries)
	switch {
	case err != nil:
	case depth > source.MaxNesting:
		err = reason.Errorf(reason.NestingTooDeep, "folders nest deeper than the limit of %d levels", source.MaxNesting)
	case r.files > source.MaxFiles:
		err = reason.Errorf(reason.TooManyFiles, "the site has more than the limit of %d files", source.MaxFiles)
	default:
		return entries
	}
	r.unread = append(r.unread, facts.DoubtFrom(err, wholeFile(dir)))
	return nil
}

// stem returns a file's name without its page extension, and that extension's rank.
func (r *folderReader) stem(name string) (stem string, rank int) {
	for rank, extension := range r.extensions {
		if stem, ok := strings.CutSuffix(name, extension); ok && strings.HasSuffix(stem, ".") {
			return stem[:len(stem)-1], rank
		}
	}
	return "", len(r.extensions)
}

func (r *folderReader) addFile(f *folder, name string) {
	file := f.dir + "/" + name
	stem, rank := r.stem(name)
	var place *string
	switch stem {
	case "page":
		place = &f.page
	case "layout":
		place = &f.layout
	case "template":
		place = &f.template
	case "loading":
		place = &f.loading
	case "default":
		place = &f.fallback
	case "route":
		place = &f.handler
	default:
		r.addAsset(f, name, stem)
		return
	}
	if _, rival := r.stem(*place); *place == "" || rank < rival {
		*place = file
	}
}

var (
	imageNames      = []string{"icon", "apple-icon", "opengraph-image", "twitter-image"}
	imageExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico"}
	generatedNames  = map[string]string{"robots": "robots.txt", "sitemap": "sitemap.xml", "manifest": "manifest.webmanifest"}
	plainNames      = []string{"robots.txt", "sitemap.xml", "manifest.json", "manifest.webmanifest", "favicon.ico"}
)

func (r *folderReader) addAsset(f *folder, name, stem string) {
	file, served := f.dir+"/"+name, ""
	base, _, _ := strings.Cut(name, ".")
	isImage := slices.Contains(imageNames, strings.TrimRight(base, "0123456789"))
	if strings.EqualFold(base, "robots") {
		r.strays = append(r.strays, file)
	}
	switch {
	case slices.Contains(plainNames, name), isImage && slices.Contains(imageExtensions, path.Ext(name)):
		served = name
	case isImage && stem == base:
		served = stem
	case generatedNames[stem] != "":
		served = generatedNames[stem]
	default:
		return
	}
	if f.assets == nil {
		f.assets = map[string][]string{}
	}
	if served == name { // A plain file beats a generator.
		f.assets[served] = slices.Insert(f.assets[served], 0, file)
	} else {
		f.assets[served] = append(f.assets[served], file)
	}
}

// socialImage returns a file that adds an Open Graph or Twitter image to the folder's routes.
func (f *folder) socialImage() (found string) {
	for name, files := range f.assets {
		if strings.Contains(name, "-image") && (found == "" || files[0] < found) {
			found = files[0]
		}
	}
	return found
}
