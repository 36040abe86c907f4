// Package nextjs predicts what a Next.js App Router site serves in production.
//
// A request goes through the steps that Next.js takes: next.config headers and
// redirects, middleware, rewrites and the folder tree. The route that it reaches
// then has its metadata merged, and its components are followed as far as they
// can write head tags or cut the response short. Each step that is not fully
// known lowers the provenance of the facts that it could change.
package nextjs

import (
	"path"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks/nextjs/nextfacts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/components"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/internal/models"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/source"
)

type adapter struct {
	root      string
	config    *config.Config
	resolver  *modules.Resolver
	evaluator *eval.Evaluator
	packages  *models.Site
	walker    *components.Walker
	// nodeResolver is for next.config, which is loaded before the bundler's settings exist.
	nodeResolver *modules.Resolver
	// scripts evaluates the configuration of the tools that run beside the build.
	scripts *eval.Evaluator

	settings index.Single[*settings]

	// The routes.
	routers      index.Single[routers]
	folders      index.Query[string, *folderFiles]
	surveys      index.Query[branch, *survey]
	allRoutes    index.Single[*survey]
	overviews    index.Single[*overview]
	staticParams index.Query[string, *staticParams]
	expansions   index.Query[string, expansion]

	// What many requests read of one file. Each stops an edit that leaves it equal.
	middleware index.Single[*middleware]
	passages   index.Query[visit, passage]
	locales    index.Single[siteLocales]
	options    index.Query[string, segmentOptions]
	layers     index.Query[layoutKey, *layer]
	wrappings  index.Query[wrappingKey, components.Wrapping]
	layouts    index.Query[layoutKey, *components.Rendering]
	shown      index.Query[shownKey, *components.Shown]
	fileLinks  index.Single[bool]

	// The Pages Router and its packages.
	staticPaths   index.Query[string, *staticPaths]
	shownByPages  index.Query[string, *components.Shown]
	shownByApp    index.Single[*components.Shown]
	buildEndings  index.Query[string, buildEnding]
	appCanonical  index.Single[facts.Text]
	toolFiles     index.Single[[]string]
	seoTemplates  index.Single[bool]
	i18nextConfig index.Single[i18nextConfig]

	namedSitemaps index.Single[[]served.NamedSitemap]
}

// New returns the adapter for the site in a folder.
func New(root string, cfg *config.Config) facts.Adapter {
	a := &adapter{root: root, config: cfg, nodeResolver: modules.NewResolver(root)}
	a.resolver = modules.NewBundlerResolver(root, func(v *index.View) modules.Overrides { return a.settings.Get(v).bundler })
	a.resolver.RouteDirs = []string{path.Join(root, "app"), path.Join(root, "src/app")}
	a.packages = models.NewSite(root, eval.Host{
		Resolver: a.resolver, Env: cfg.Env, Foreign: serverGlobal, Call: a.call, ClientBoundary: true,
		Notable: names.Notable,
	})
	a.evaluator, a.packages.Loaders = a.packages.Evaluator, index.NewSingle(a.markdownLoaders).StopAtEqual().Get
	a.walker = components.New(names, components.Site{
		Dir: root, Origin: cfg.Site.Origin, Resolver: a.resolver, Evaluator: a.evaluator,
		BasePath: func(v *index.View) string { return a.settings.Get(v).basePath },
	})
	a.settings = index.NewSingle(a.readSettings)
	a.routers = index.NewSingle(a.findRouters).StopAtEqual()
	a.folders = index.NewQuery(a.readFolder).StopAtEqual()
	a.surveys = index.NewQuery(a.surveyBranch).StopAtEqual()
	a.allRoutes = index.NewSingle(a.surveyRouters)
	a.overviews = index.NewSingle(a.readOverview).StopAtEqual()
	a.staticParams = index.NewQuery(a.listStaticParams).StopAtEqual()
	a.middleware = index.NewSingle(a.readMiddleware).StopAtEqual()
	a.passages = index.NewQuery(a.runMiddleware).StopAtEqual()
	a.locales = index.NewSingle(a.readSiteLocales).StopAtEqual()
	a.options = index.NewQuery(a.readOptions).StopAtEqual()
	a.layers = index.NewQuery(a.readLayoutLayer).StopAtEqual()
	a.layouts = index.NewQuery(a.renderLayout).StopAtEqual()
	a.expansions = index.NewQuery(a.expand).StopAtEqual()
	a.shown = index.NewQuery(a.show).StopAtEqual()
	a.fileLinks = index.NewSingle(a.resolvesFileLinks).StopAtEqual()
	a.wrappings = index.NewQuery(a.wrapLayout).StopAtEqual()
	a.scripts = models.NewEvaluator(root, eval.Host{Resolver: a.nodeResolver, Env: cfg.Env, Foreign: serverGlobal})
	a.staticPaths = index.NewQuery(a.listStaticPaths).StopAtEqual()
	a.shownByPages = index.NewQuery(a.showPagesRouterPage).StopAtEqual()
	a.shownByApp = index.NewSingle(a.showApp).StopAtEqual()
	a.buildEndings = index.NewQuery(a.readBuildEnding).StopAtEqual()
	a.appCanonical = index.NewSingle(a.readAppCanonical).StopAtEqual()
	a.toolFiles = index.NewSingle(a.listToolFiles).StopAtEqual()
	a.seoTemplates = index.NewSingle(a.findSEOTemplates).StopAtEqual()
	a.i18nextConfig = index.NewSingle(a.readI18nextConfig).StopAtEqual()
	a.namedSitemaps = served.NewNamedSitemaps(a.Robots)
	return a
}

func (a *adapter) publicDir() string { return path.Join(a.root, "public") }

func (a *adapter) Site(v *index.View) *facts.Site {
	s, t, m := a.settings.Get(v), a.tableIn(v), a.middleware.Get(v)
	site := &facts.Site{
		Framework: nextfacts.AppRouter, Root: a.root, PublicDir: a.publicDir(), BasePath: s.basePath,
		Anchor:       source.Span{File: t.rootFile()},
		AddressDoubt: m.hostRouting, BaseDoubt: s.baseDoubt,
		TrailingSlash: s.trailingSlash, ShowsAllRoutes: true,
		RoutesDir: t.app().dir, ConfigFile: s.file, MiddlewareFile: m.file,
		Ext: &nextfacts.Site{
			Major: s.version.Major, PageExtensions: s.extensions, Export: s.export,
			PagesDir: a.routers.Get(v).pages, Localised: s.i18n != nil,
			TypeScript: v.IsFile(path.Join(a.root, "tsconfig.json")) || path.Ext(t.rootFile()) == ".tsx",
		},
	}
	if pages := a.routers.Get(v).pages; pages != "" && !v.IsDir(site.RoutesDir) {
		site.Framework, site.RoutesDir = nextfacts.PagesRouter, pages
	}
	site.Bundles, site.Redirects = s.bundles, a.redirectRules(v, s)
	if s.export {
		site.Fallback = hosting.Fallback(v, a.root, a.publicDir(), true)
	}
	if site.Anchor.File == "" {
		site.Anchor.File = path.Join(a.root, "package.json")
	} else {
		site.Anchor = anchorOf(modules.Load(v, site.Anchor.File))
	}
	if unread := t.overview().unread; len(unread) > 0 {
		site.Unlisted = &unread[0]
	}
	return site
}

func wholeFile(name string) source.Span { return source.Span{File: name} }
