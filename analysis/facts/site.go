package facts

import (
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
)

// Framework names the adapter that reads a site. It is for reports and the registry; other code asks the fields of Site.
type Framework string

// Adapter produces the facts of one site. Its methods are pure functions of
// what they read through the view, are safe for concurrent use, and never return nil.
type Adapter interface {
	Site(v *index.View) *Site
	// Routes lists the paths of the site's routes, sorted.
	Routes(v *index.View) []string
	// Page answers for a listed route, or for any URL path with an optional query.
	Page(v *index.View, path string) *Page
	Content(v *index.View, path string) *Content
	Robots(v *index.View) *Robots
	Sitemaps(v *index.View) *Sitemaps
	// Resource answers for a file that is not a page, such as /llms.txt.
	Resource(v *index.View, path string) *Resource
}

// IDFinder is an Adapter that leaves Content.IDs unknown, and finds them only for a page that a link's fragment names.
type IDFinder interface {
	IDs(v *index.View, path string) Fact[[]string]
}

// BuildTeller is an Adapter of Stored pages that can tell which of them a framework or a site generator wrote.
type BuildTeller interface {
	IsBuilt(v *index.View, file string) bool
}

// Site is what holds for a site as a whole.
type Site struct {
	Framework Framework
	// Root is the site's folder in the tree.
	Root string
	// Anchor is where a finding about the whole site, or about a missing file, belongs:
	// the root layout or the home page.
	Anchor source.Span
	// PublicDir is the folder whose files are served as they are. It need not exist.
	PublicDir string
	// BasePath is the prefix of every URL path, or "".
	BasePath string
	// BaseDoubt is set when there may be such a prefix, and it cannot be read.
	BaseDoubt *Doubt
	// AddressDoubt is set when the public URLs of routes are unknown, as under routing by host name.
	AddressDoubt *Doubt
	// Unlisted is set when routes may exist that Routes does not list.
	Unlisted *Doubt
	// WorthOpening lists the files likely to hold what generic mode cannot read.
	WorthOpening []string

	// TrailingSlash is set when the URLs of pages end in a slash.
	TrailingSlash bool
	// CleanURLs is set when a host may serve about.html as /about, which a plain file server does not.
	CleanURLs bool
	// Stored is set when each page is a file that is served as it is.
	Stored bool
	// Guessed is set when files are read by convention, with no model of what builds the site from them.
	Guessed bool
	// Observed is set when the facts come from responses, and not from source.
	Observed bool
	// ShowsAllRoutes is set when source would show any page, so that a site which lists none, and has no Unlisted, has none.
	ShowsAllRoutes bool
	// RoutesDir is the folder whose files make the routes. It, ConfigFile and MiddlewareFile are "" when there is none.
	RoutesDir, ConfigFile, MiddlewareFile string

	// Bundles holds a URL path like those of the framework's scripts, and one like those of its style sheets.
	// It is empty if there are none on the site's own origin, or if that is unknown.
	Bundles []string
	// Redirects lists the rules of the framework's configuration and of the host.
	Redirects []RedirectRule
	// Fallback is set when the host answers a path that has no page or file with a page, and 200.
	Fallback *Doubt

	// Ext holds what only one framework has. Only that framework's own checks and editor open it.
	Ext any
}

// MissingName is a path segment that no site has, for asking what a URL that does not exist answers.
const MissingName = "geo-lsp-no-such-page"

// RedirectRule is a redirect that a site declares, or that was observed.
type RedirectRule struct {
	// From is the URL path or the pattern that it is for.
	From string
	// To is where it leads, with the base path. It is Hole if it takes parts of the request.
	To Text
	Evidence
}

// Supply says how a file comes to be served.
type Supply uint8

// The origins of a served file.
const (
	// NoFile means that nothing supplies it.
	NoFile Supply = iota
	// PlainFile is served byte for byte, so offsets in the body are offsets in the file.
	PlainFile
	// Generated is computed by code that was evaluated, such as robots.ts.
	Generated
	// Opaque is made by a build step or a route handler, and its content is unknown.
	Opaque
	// Fetched was read over HTTP.
	Fetched
)

// Resource is a served file that is not a page.
type Resource struct {
	// Path is the URL path.
	Path   string
	Origin Supply
	// File is the source that supplies it, or "".
	File   string
	Status Fact[int]
	// Location is where a redirect leads.
	Location    Text
	ContentType Fact[string]
	// Body is missing unless the answer is 200 and is this file, not a page in its place.
	Body Tag
	// Intercepted is middleware that covers the path and can redirect or refuse.
	Intercepted *Evidence
}

// Robots is the robots.txt at the origin's root.
type Robots struct {
	Resource
	// RulesKnown and SitemapsKnown say which lines of a partly known Body are all there:
	// those that govern access, and the Sitemap lines, whose values may still have holes.
	RulesKnown, SitemapsKnown bool
	// LineSources gives, for a Generated body, the evidence of each of its lines.
	LineSources []Evidence
	// Unserved lists robots sources that are not what crawlers get.
	Unserved []Unserved
	// AnsweredByPage is the page that answers /robots.txt with HTML, if one does.
	AnsweredByPage *Evidence
}

// Obstacle says why a source file is not served where crawlers look.
type Obstacle uint8

// The obstacles.
const (
	// Misplaced is a file in a folder, or with a name, that is not served as this file.
	Misplaced Obstacle = iota
	// Shadowed is a file that loses to a rival.
	Shadowed
	// UnderBasePath is a file that is served, but not at the origin's root.
	UnderBasePath
)

// Unserved is a source file that does not reach crawlers.
type Unserved struct {
	File     string
	Obstacle Obstacle
	// Instead is the rival that wins, the path where the file belongs, or the URL path it is served at.
	Instead string
	Evidence
}

// Sitemaps is every sitemap that a site serves.
type Sitemaps struct {
	// Files is Known if there can be no others.
	Files Fact[[]*Sitemap]
	// RootURLs lists the <loc> values of /sitemap.xml at the origin's root. It is
	// nil if that file is not served, and empty if it lists nothing.
	RootURLs Fact[[]Text]
}

// Sitemap is one sitemap or sitemap index. Its Body is left unknown; Entries stands for it.
type Sitemap struct {
	Resource
	// Index is set when the entries are further sitemaps.
	Index   bool
	Entries Fact[[]SitemapEntry]
	// Faults lists the ways in which the file breaks the protocol.
	Faults []Step
}

// SitemapEntry is one <url> or <sitemap>.
type SitemapEntry struct {
	URL Text
	// Item is the whole element or list item, where the entry is written out as one.
	Item       source.Span
	Alternates []Alternate
	// Evidence starts at the URL's own text.
	Evidence
}
