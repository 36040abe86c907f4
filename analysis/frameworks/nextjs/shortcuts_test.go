package nextjs_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks/nextjs"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
	"geo-lsp/internal/testsite"
)

// requireEqualWithoutShortCuts compares all facts of a site with those found by parsing every file. It returns the number of routes.
func requireEqualWithoutShortCuts(t *testing.T, tree *source.Tree, root string) int {
	t.Helper()
	cfg := config.Default()
	cfg.Site.Origin = "https://example.com"
	quick, quickView := nextjs.New(root, cfg), index.SinglePass(tree).View()
	full, fullView := nextjs.NewWithoutShortCuts(root, cfg), index.SinglePass(tree).View()
	compare := func(subject string, ask func(facts.Adapter, *index.View) any) {
		t.Helper()
		if got, want := ask(quick, quickView), ask(full, fullView); !reflect.DeepEqual(got, want) {
			everything := cmp.Exporter(func(reflect.Type) bool { return true })
			t.Errorf("a short cut changes %s (-parsed +scanned):\n%s", subject, cmp.Diff(want, got, everything))
		}
	}
	compare("the site", func(a facts.Adapter, v *index.View) any {
		return []any{a.Site(v), a.Routes(v), a.Robots(v), a.Sitemaps(v)}
	})
	routes := quick.Routes(quickView)
	for _, route := range routes {
		compare(route, func(a facts.Adapter, v *index.View) any { return a.Page(v, route) })
		compare("the content of "+route, func(a facts.Adapter, v *index.View) any { return a.Content(v, route) })
	}
	return len(routes)
}

var routeFile = regexp.MustCompile(`^(|.*?/)(?:src/)?(?:app/(?:.*/)?(?:page|layout)|pages/.*)\.(?:[jt]sx?|mdx)$`)

// TestShortCutsChangeNoFact goes through every recording and scenario of the repository that holds a route.
func TestShortCutsChangeNoFact(t *testing.T) {
	const repository = "../../.."
	routes := 0
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".txtar" {
			return err
		}
		archive, err := txtar.ParseFile(filepath.Join(repository, name))
		if err == nil {
			t.Run(name, func(t *testing.T) { routes += compareSitesOf(t, archive) })
		}
		return err
	})
	if t.Logf("%d routes", routes); err != nil || routes < 300 {
		t.Errorf("compared %d routes: %v", routes, err)
	}
}

func compareSitesOf(t *testing.T, archive *txtar.Archive) (routes int) {
	roots, files := map[string]bool{}, &txtar.Archive{}
	for _, file := range archive.Files {
		if match := routeFile.FindStringSubmatch(file.Name); match != nil && !roots[match[1]] {
			roots[match[1]] = true
			// Many scenarios are laid over a base. Their own manifest, if they have one, comes later and wins.
			manifest := txtar.File{Name: match[1] + "package.json", Data: []byte(`{"dependencies": {"next": "16.5.0"}}`)}
			files.Files = append(files.Files, manifest)
		}
	}
	if len(roots) == 0 {
		return 0
	}
	files.Files = append(files.Files, archive.Files...)
	tree := testsite.Tree(t, string(txtar.Format(files)))
	for root := range roots {
		routes += requireEqualWithoutShortCuts(t, tree, path.Clean(root))
	}
	return routes
}

// TestShortCutsChangeNoFactOfWholeSites takes the demo, and the folders that GEO_TEST_NEXT_SITES lists as PATH does.
// A site inside a larger repository is written REPOSITORY//FOLDER.
func TestShortCutsChangeNoFactOfWholeSites(t *testing.T) {
	for _, site := range append(filepath.SplitList(os.Getenv("GEO_TEST_NEXT_SITES")), "../../../testdata/demo") {
		t.Run(filepath.Base(site), func(t *testing.T) {
			repository, folder, _ := strings.Cut(site, "//")
			repository, err := filepath.Abs(repository)
			if err != nil {
				t.Fatal(err)
			}
			routes := requireEqualWithoutShortCuts(t, source.NewTree(repository), path.Clean(folder))
			if t.Logf("%d routes", routes); routes == 0 {
				t.Errorf("%s has no routes", site)
			}
		})
	}
}

// Each of these is near to code that the scan passes over.
func TestShortCutsMissNoNearCase(t *testing.T) {
	for name, code := range map[string]string{
		"created tag":         `import { createElement } from "react"; export const A = () => createElement( "title", null, "B")`,
		"created by an alias": `import { createElement as h } from "react"; export const A = () => h("meta", { name: "robots" })`,
		"created after a comment": `import React from "react"; ` +
			`export const A = () => React.createElement(/* a */ "link", { rel: "canonical" })`,
		"created component": `import { createElement } from "react"; const B = () => null; export const A = () => createElement(B)`,
		"email":             `import { Html } from "@react-email/components"; export const A = () => <Html lang="de" />`,
		"broken email":      `import { Html } from "@react-email/components"; export const A = () => { <Html lang="de" ) }`,
		"email under another name": `import { Html as Mail } from "@react-email/components"; import { Html } from "next/document"; ` +
			`export const A = () => <Html lang="de" />`,
		"login in a client":   `"use client"; import { signIn } from "next-auth/react"; export const A = async () => { await signIn() }`,
		"login on the server": `import { signIn } from "next-auth/react"; export const A = async () => { await signIn() }`,
		"spaced redirect":     "import * as n from './n'; const { redirect } = n; export const A = () => redirect\n('/b')",
	} {
		t.Run(name, func(t *testing.T) {
			compareSitesOf(t, txtar.Parse([]byte(`-- app/layout.tsx --
export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html> }
-- app/page.tsx --
import * as z from "zod"
import { A } from "../a"
export default function Page() { return <A /> }
-- a.tsx --
`+code)))
		})
	}
}
