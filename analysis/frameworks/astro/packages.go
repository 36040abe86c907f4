package astro

import (
	"cmp"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/npm"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax/template"
)

// silentComponents lists packages whose components write no link and no tag that is a fact.
// Those that may stand in the head are true. The others write an element of the body.
var silentComponents = map[string]bool{
	"astro:transitions": true, "astro-font": true, "astro-loading-indicator": true, "astro-vtbot": true, "astro-analytics": true,
	"astro-google-fonts-optimizer": true, "astro-themes": true, "@astrolib/analytics": true, "@unocss/reset": true,
	"@vercel/analytics": true, "@vercel/speed-insights": true, "@digi4care/astro-google-tagmanager": true,
	"astro:components": false, "astro-icon": false, "astro-iconify": false, "@iconify/react": false, "@iconify/svelte": false,
	"@lucide/astro": false, "lucide-astro": false, "lucide-react": false, "react-icons": false, "@tabler/icons-react": false,
	"astro-expressive-code": false, "astro-pagefind": false, "@unpic/astro": false,
}

// packaged renders a component of a package that is modelled.
func (r *renderer) packaged(component eval.Value, n *template.Node, frame eval.Frame) bool {
	at, name := spanIn(frame.Module(), n.Tag), packageOf(component)
	switch component.Name() {
	case "astro:assets#Image", "astro:assets#Picture":
		r.startBody()
		// The build fails without an alt. It serves a file of the public folder as it is.
		image := facts.Image{Source: r.in.Read(r.propsOf(n, frame).Get("src")).AsText(), HasAlt: true, Span: at}
		if image.Source.Whole() && strings.HasPrefix(string(image.Source), "/") && r.maybe == nil {
			image.URL = image.Source
		}
		r.doc.images = append(r.doc.images, image)
	case "astro:assets#Font", "astro/components/ViewTransitions.astro#default", "astro/components/ClientRouter.astro#default":
	case "astro-seo#SEO":
		r.use(name)
		r.astroSEO(r.propsOf(n, frame), at)
	case "@astrolib/seo#AstroSeo":
		r.use(name)
		r.astrolibSEO(r.propsOf(n, frame), at)
	case "astro-seo-schema#Schema":
		r.doc.hiddenJSON = cmp.Or(r.doc.hiddenJSON, new(facts.Doubtf(reason.RuntimeData, at, "a package writes the structured data")))
	case "astro-navbar#Astronav", "astro-navbar#MenuItems", "astro-navbar#MenuIcon", "astro-navbar#Dropdown", "astro-navbar#DropdownItems":
		r.startBody()
		r.nodes(n.Children, frame)
	case starlightPackage + "/components/Head.astro#default":
		r.starlightHead()
	case starlightPackage + "/components/StarlightPage.astro#default":
		r.customStarlightPage(r.propsOf(n, frame), r.givenTo(n, frame))
	default:
		inHead, silent := silentComponents[name]
		if silent && !inHead {
			r.startBody()
		}
		if silent { // One that wraps something, as astro-vtbot does Starlight's head, shows it.
			r.nodes(n.Children, frame)
		}
		return silent
	}
	return true
}

func (r *renderer) use(name string) { r.in.Assume(r.unchecked(r.view, name)...) }

// write adds a tag that a package writes, if a condition holds. Its attributes are given as names and values in turn.
func (r *renderer) write(condition eval.Value, name string, at source.Span, attributes ...eval.Property) {
	if eval.IsFalse(condition) {
		return
	}
	e := element{name: name, span: at, attributes: map[string]eval.Value{}, text: str("")}
	for _, attribute := range attributes {
		if attribute.Key == textKey {
			e.text = attribute.Value
		} else {
			e.attributes[strings.ToLower(attribute.Key)] = r.asServed(attribute.Value)
		}
	}
	var why []facts.Doubt
	if !eval.IsTrue(condition) {
		why = doubtsOf(condition)
	}
	r.perhaps(why, func() { r.open(e)() })
}

// textKey stands among the attributes of write for the element's text.
const textKey = "\x00text"

var always = eval.Bool(true)

func (r *renderer) writeMeta(condition eval.Value, at source.Span, attribute, name string, value eval.Value) {
	r.write(condition, "meta", at, key(attribute, str(name)), key("content", value))
}

// writeEach adds a tag for each object of a list. spell turns one into the tag's attributes.
func (r *renderer) writeEach(list eval.Value, name string, at source.Span, spell func(eval.Value) []eval.Property) {
	for _, item := range itemsOf(list) {
		r.perhaps(item.Gap, func() { r.write(always, name, at, spell(item.Value)...) })
	}
}

// taking spells the named attributes of a tag as the properties of the same names.
func taking(names ...string) func(eval.Value) []eval.Property {
	return func(from eval.Value) (attributes []eval.Property) {
		for _, name := range names {
			attributes = append(attributes, key(name, from.Get(name)))
		}
		return attributes
	}
}

func alternate(from eval.Value) []eval.Property {
	return []eval.Property{key("rel", str("alternate")), key("hreflang", from.Get("hrefLang")), key("href", from.Get("href"))}
}

// directive gives one of two words of a robots tag, with the place of the flag that chooses.
func directive(flag eval.Value, yes, no string) eval.Value {
	return pick(flag, str(yes).Derived(flag), str(no).Derived(flag))
}

// templated applies a title template as String.replace does.
func (r *renderer) templated(title, pattern eval.Value, method string) eval.Value {
	if eval.IsFalse(pattern) || eval.IsFalse(title) {
		return title
	}
	return pick(pattern, r.in.Apart(func() eval.Value {
		if r.in.Read(pattern).AsText() == "%s" && !strings.Contains(string(r.in.Read(title).AsText()), "$") {
			return title
		}
		return r.in.Method(pattern, method, str("%s"), title)
	}), title)
}

// astroSEO models the SEO component of astro-seo.
func (r *renderer) astroSEO(props eval.Value, at source.Span) {
	in, title := r.in, props.Get("title")
	title = pick(title, r.templated(title, props.Get("titleTemplate"), "replaceAll"), props.Get("titleDefault"))
	text := r.gather(true, func() { r.raw(title, at) })
	r.write(title, "title", at, key(textKey, in.Concatenate(text.parts...)))

	own, _ := r.requestURL().URL()
	if site, given := r.siteURL(); given {
		own.Origin = site.Origin
	}
	if own.Pathname == "/" && !eval.IsFalse(props.Get("removeTrailingSlashForRoot")) {
		own.Pathname = pick(props.Get("removeTrailingSlashForRoot"), str(""), str("/")).AsText()
	}
	canonical := props.Get("canonical")
	version, _ := npm.VersionOf(r.view, r.root, "astro-seo")
	r.write(eval.Bool(canonical.Kind != eval.Null || version.Before(1, 2)), "link", at,
		key("rel", str("canonical")), key("href", or(canonical, eval.Text(own.Href(), r.requestURL().Doubts()...))))
	r.writeMeta(props.Get("description"), at, "name", "description", props.Get("description"))

	rules := []eval.Value{str(", "), directive(props.Get("nofollow"), "nofollow", "follow")}
	if version.Major >= 1 {
		extras := props.Get("robotsExtras")
		rules = append(rules,
			pick(props.Get("noarchive"), str(", noarchive"), str("")),
			pick(props.Get("nocache"), str(", nocache"), str("")),
			pick(extras, in.Concatenate(str(", "), extras), str("")))
	}
	r.writeRobots(directive(props.Get("noindex"), "noindex", "index"), rules, at)

	basic := dig(props, "openGraph", "basic")
	r.writeMeta(basic, at, "property", "og:image", basic.Get("image"))
	r.writeMeta(basic, at, "property", "og:url", or(basic.Get("url"), r.requestURL()))
	r.writeEach(dig(props, "extend", "link"), "link", at, taking("rel", "href", "hreflang", "type"))
	r.writeEach(dig(props, "extend", "meta"), "meta", at, taking("name", "property", "content"))
	r.writeEach(props.Get("languageAlternates"), "link", at, alternate)
}

// writeRobots gives the tag the places of its first word, which says whether to index.
func (r *renderer) writeRobots(first eval.Value, rest []eval.Value, at source.Span) {
	all := r.in.Concatenate(append([]eval.Value{first}, rest...)...)
	r.writeMeta(always, at, "name", "robots", eval.Text(all.AsText(), all.Doubts()...).Derived(first))
}

// astrolibSEO models the AstroSeo component of @astrolib/seo.
func (r *renderer) astrolibSEO(props eval.Value, at source.Span) {
	title := props.Get("title")
	r.write(title, "title", at, key(textKey, r.templated(title, props.Get("titleTemplate"), "replace")))
	r.writeMeta(props.Get("description"), at, "name", "description", props.Get("description"))

	var words []eval.Value
	for _, name := range []string{"noindex", "nofollow"} {
		if flag := props.Get(name); flag.Kind != eval.Undefined {
			words = append(words, str(","), directive(flag, name, strings.TrimPrefix(name, "no")))
		}
	}
	if more := props.Get("robotsProps"); !eval.IsFalse(more) {
		r.doc.gaps = append(r.doc.gaps, gap{len(r.doc.tags), facts.Doubtf(reason.NotEvaluable, at, "robotsProps is not read")})
	}
	if len(words) > 0 {
		r.writeRobots(words[1], words[2:], at)
	}
	r.write(props.Get("canonical"), "link", at, key("rel", str("canonical")), key("href", props.Get("canonical")))
	r.writeEach(props.Get("languageAlternates"), "link", at, alternate)

	social := props.Get("openGraph")
	address := or(social.Get("url"), props.Get("canonical"))
	r.writeMeta(pick(social, address, undefined), at, "property", "og:url", address)
	r.writeEach(social.Get("images"), "meta", at, func(image eval.Value) []eval.Property {
		return []eval.Property{key("property", str("og:image")), key("content", image.Get("url"))}
	})
	r.writeEach(props.Get("additionalMetaTags"), "meta", at, taking("name", "property", "content"))
	r.writeEach(props.Get("additionalLinkTags"), "link", at, taking("rel", "href"))
}
