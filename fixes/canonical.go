package fixes

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
	"geo-lsp/fixes/internal/htmledit"
	"geo-lsp/fixes/internal/jsedit"
)

// addOwnCanonical plans G2.
func addOwnCanonical(d *draft) {
	page := d.site.Page(d.Routes[0])
	written, ok := d.ownCanonical(page)
	if !ok {
		return
	}
	layers := page.Composition.Layers
	own := slices.IndexFunc(layers, func(layer facts.Layer) bool { return layer.File == page.File })
	if !d.requireLiteral("the page's own metadata", own >= 0, page.File) {
		return
	}
	file := d.openLayer(layers[own])
	if file == nil {
		return
	}
	d.Title = "Give " + page.Path + " its own canonical"
	if !slices.Contains(layers[own].Keys, "alternates") {
		if alternates, ok := d.alternatesWith(layers[:own+1], written); ok {
			d.setMetadata(file, layers[own], alternates)
		}
		return
	}
	metadata := metadataOf(file, layers[own])
	if alternates := file.Get(metadata, "alternates"); d.requireLiteral("the page's alternates", alternates.Kind() == "object", file.Path) {
		d.doubtComputed(file, layers[own], metadata)
		d.splice(file.Path, file.Set(alternates, "canonical", jsedit.String(written))...)
	}
}

// ownCanonical returns what to write so that a Next.js page names itself, and records that it then must.
func (d *draft) ownCanonical(page *facts.Page) (string, bool) {
	d.evidence = page.Canonical.Evidence
	if _, ok := d.requireLayers(page); !ok || !d.requireKnownAddresses() {
		return "", false
	}
	if !d.require("the route has no dynamic segment", !page.Dynamic, reason.RouteParameters, "%s takes parameters", page.Path) {
		d.refusal.Advice = "Build the canonical from the route's parameters in generateMetadata."
		return "", false
	}
	urlPath := escapePath(page.Path)
	written, served := d.relativeToBase(page.Composition.Base, urlPath)
	if written == "" {
		origin, ok := d.requireOrigin()
		if !ok {
			return "", false
		}
		written, served = origin+urlPath, origin+urlPath
	}
	d.mustPass(page.Path)
	d.expect(urlPath, HasCanonical, served)
	return written, true
}

// relativeToBase returns the relative URL that metadataBase resolves to a path of the site, or "" if there is none.
// Next.js puts the base's own path before it, and never adds basePath.
func (d *draft) relativeToBase(base facts.Tag, urlPath string) (written, served string) {
	if !base.Present {
		return "", ""
	}
	if !base.Known {
		d.evidence.Downgrade(facts.Candidate, base.Doubts...)
		return urlPath, facts.Hole + urlPath
	}
	address := rules.Locate(d.site.Facts, base.Value, "/")
	rest, under := strings.CutPrefix(urlPath, strings.TrimSuffix(address.Path, "/"))
	if _, own := rules.PathOf(d.site.Facts, d.site.Config, base.Value); !own || !under || rest != "" && rest[0] != '/' {
		return "", ""
	}
	d.relyOn(base.Evidence)
	if rest == "" {
		return address.Origin + urlPath, address.Origin + urlPath // "/" would add a slash to the base's path.
	}
	return rest, address.Origin + urlPath
}

// alternatesWith returns an `alternates` for the last of the layers: the canonical, and the entries that it would otherwise discard.
func (d *draft) alternatesWith(layers []facts.Layer, canonical string) (jsedit.Prop, bool) {
	entries := jsedit.Object{jsedit.Prop{Key: "canonical", Value: jsedit.String(canonical)}}
	from := lastSetting(layers, "alternates")
	if from < 0 {
		return jsedit.Prop{Key: "alternates", Value: entries}, true
	}
	layout := layers[from]
	file := d.parse(layout.File)
	inherited := file.Resolve(file.Get(metadataOf(file, layout), "alternates"))
	copied := inherited.Kind() == "object" && !inherited.Broken()
	for i := 0; copied && i < len(inherited.Children); i++ {
		if entry := inherited.Children[i]; file.PropName(entry) != "canonical" {
			var value jsedit.Value
			value, copied = file.Copy(entry)
			entries = append(entries, value)
		}
	}
	const carried = "the inherited alternates can be carried over"
	ok := d.require(carried, copied, reason.AlternatesNotCopied, "the alternates in %s are computed", d.display(layout.File)) &&
		d.require(carried, len(entries) == 1 || lastSetting(layers, "metadataBase") <= from, reason.AlternatesNotCopied,
			"the alternates in %s would resolve against another metadataBase", d.display(layout.File))
	return jsedit.Prop{Key: "alternates", Value: entries}, ok
}

// followRoute plans G6.
func followRoute(d *draft) {
	page := d.site.Page(d.Routes[0])
	layers, ok := d.requireLayers(page)
	if !ok || !d.requireKnownAddresses() {
		return
	}
	from := lastSetting(layers, "alternates")
	if !d.requireLiteral("the layout's canonical", from >= 0, d.finding.Span.File) {
		return
	}
	origin, ok := d.requireRelativeCanonical(page, from)
	if !ok {
		return
	}
	file := d.code(layers[from].File)
	if file == nil {
		return
	}
	metadata := metadataOf(file, layers[from])
	alternates := file.Resolve(file.Get(metadata, "alternates"))
	if !d.requireLiteral("the layout's canonical", file.Prop(alternates, "canonical") != nil, file.Path) {
		return
	}
	d.doubtComputed(file, layers[from], metadata)
	d.splice(file.Path, file.Set(alternates, "canonical", jsedit.String("./"))...)
	d.Title = "Make the canonical in " + d.display(file.Path) + " follow each route"
	for _, page := range d.staticPages() {
		d.mustPass(page.Path)
		d.expect(escapePath(page.Path), HasCanonical, origin+escapePath(page.Path))
	}
}

// requireRelativeCanonical makes sure that './' in a layer names each page that inherits it, and returns the origin that it gives.
func (d *draft) requireRelativeCanonical(page *facts.Page, from int) (string, bool) {
	layers, base := page.Composition.Layers, page.Composition.Base
	var rewritten []string
	for _, user := range d.site.PagesUsing(layers[from].File) {
		if user.Composition != nil && user.Composition.Rewritten {
			rewritten = append(rewritten, user.Path)
		}
	}
	unsafe := func(precondition string, holds bool, format string, args ...any) bool {
		return !d.require(precondition, holds, reason.RelativeCanonicalUnsafe, format, args...)
	}
	setAt := lastSetting(layers, "metadataBase")
	if unsafe("there is no basePath", d.site.Facts.BasePath == "", "'./' leaves out the base path %s", d.site.Facts.BasePath) ||
		unsafe("no rewrite serves the pages", len(rewritten) == 0, "a rewrite may serve %s under another path", some(rewritten)) ||
		unsafe("a metadataBase is in force in the layout", base.Present && setAt <= from, "%s has no metadataBase to resolve './' against", d.display(layers[from].File)) {
		return "", false
	}
	if !base.Known {
		d.evidence.Downgrade(facts.Candidate, base.Doubts...)
		return facts.Hole, true
	}
	d.relyOn(base.Evidence)
	address := rules.Locate(d.site.Facts, base.Value, "/")
	named := rules.Locate(d.site.Facts, page.Canonical.Value, "/").Origin
	return address.Origin, !unsafe("metadataBase is the canonical's bare origin", address.Path == "/" && (named == "" || named == address.Origin),
		"metadataBase is %s, and the canonical is %s", base.Value, page.Canonical.Value)
}

// addCanonicalLink plans G11.
func addCanonicalLink(d *draft) {
	page := d.site.Page(d.Routes[0])
	origin, ok := d.requireOrigin()
	if !ok || !d.requireAdapter() {
		return
	}
	text, ok := d.read(page.File)
	if !ok {
		return
	}
	doc := htmledit.ParseHead(page.File, text)
	if !d.requireLiteral("the head", !doc.Unfinished && doc.InsertAfter.End > doc.InsertAfter.Start, page.File) {
		return
	}
	urlPath := d.publicPath(page)
	splice := htmledit.AddLink(text, doc, "canonical", origin+urlPath)
	for _, link := range doc.Links {
		if href := link.Attr("href"); link.InHead && link.HasRel("canonical") && href != nil && link.Value("href") == "" {
			splice = htmledit.SetValue(href, origin+urlPath)
		}
	}
	d.splice(page.File, splice)
	d.Title = "Give " + page.Path + " the canonical " + origin + urlPath
	d.mustPass(page.Path)
	d.expect(urlPath, HasCanonical, origin+urlPath)
}
