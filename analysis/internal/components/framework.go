package components

import (
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/internal/modules"
)

// Framework is all that a Walker knows of a framework, which it knows by name alone.
type Framework struct {
	// These are the modules of the functions that end a render, and of the framework's own components.
	Navigation, Link, Image, Script, Lazy, Head, Document string
	// OwnPackages are the framework itself, which is modelled and not guessed at.
	OwnPackages []string
	// PackageWords mark a package as made for the framework, and so able to end a render.
	PackageWords []string
	// RequestReaders make a page render anew for each request. Each is written "module#export".
	RequestReaders []string
	// Interruptions maps the functions that end a render to the status that they give.
	Interruptions map[string]int
	// RouterHook navigates from code.
	RouterHook string
	// QueryHooks read the query in a component, which a prerender then leaves to the browser. Each is written "module#export".
	QueryHooks []string
	// QueryProp is the prop of a page that holds the query.
	QueryProp string
	// RouteFiles are the stems of the files that the framework imports, and MDXComponents of the one that every MDX file does.
	RouteFiles, MDXComponents []string

	scannerOnce sync.Once
	scanner     hintScanner
}

func (names *Framework) isNavigation(specifier string) bool {
	return strings.TrimSuffix(specifier, ".js") == names.Navigation
}

func (names *Framework) navigates(imported modules.Import) bool {
	return imported.Name == names.RouterHook || imported.Name == "*" && names.isNavigation(imported.Specifier)
}

func (names *Framework) readsRequest(imported modules.Import) bool {
	return slices.Contains(names.RequestReaders, strings.TrimSuffix(imported.Specifier, ".js")+"#"+imported.Name)
}

// mayReadRequest also counts the server side of a package, which often reads cookies or headers.
func (names *Framework) mayReadRequest(imported modules.Import) bool {
	isPackage := !strings.HasPrefix(imported.Specifier, ".") && !strings.HasPrefix(imported.Specifier, "@/")
	serverWords := []string{"server", "auth", "auth0", "clerk", "flags"}
	return names.readsRequest(imported) || isPackage && anyOf(wordsOf(imported.Specifier), serverWords) &&
		imported.Specifier != "server-only"
}

func (names *Framework) isQueryHook(imported modules.Import) bool {
	return slices.Contains(names.QueryHooks, strings.TrimSuffix(imported.Specifier, ".js")+"#"+imported.Name)
}

// isRouteFile reports whether the framework itself may import a file, and so use what it only passes on.
func (names *Framework) isRouteFile(name string) bool {
	stem, _, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return slices.Contains(names.RouteFiles, stem) || strings.Contains("/"+name, "/pages/")
}
