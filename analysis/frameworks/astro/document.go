package astro

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// document holds what a page's output has been seen to hold.
type document struct {
	tags []head.Tag
	gaps []gap
	// html and head are the first such tags, and canonical the value of the first canonical link.
	html, head source.Span
	canonical  eval.Value
	refresh    *element
	// assumed is what the evaluation rested on when the last tag was written, or the head ended.
	assumed []facts.Doubt

	links  []facts.Link
	images []facts.Image
	jsonLD []facts.JSONLD
	ids    []string
	// These say why the lists may lack something. hidden holds for all.
	hidden, hiddenLinks, hiddenJSON, hiddenIDs *facts.Doubt
	lastJSON                                   facts.Text
	// bodies lists the content files whose prose is shown.
	bodies []string

	// textLength, hasProse and island tell a page that is empty until its scripts have run.
	textLength int
	hasProse   bool
	island     source.Span
	// navigates is set by a script that sends its visitor elsewhere.
	navigates bool

	// hasBase is set by a <base>, after which relative links are not followed.
	inBody, hasBase bool
	// These count the open elements: SVG and MathML, <template>, those and <noscript>, and what surrounds the content.
	foreign, template, inert, chrome int
	// open counts the renderings of each component that have not ended.
	open map[string]int
	// headFiles holds the components that were being rendered when a part of the head was.
	headFiles map[string]bool
}

// gap is unknown output that may hold head tags, before the tag at a position.
type gap struct {
	at  int
	why facts.Doubt
}

func (d *document) enter(file string) {
	if d.open == nil {
		d.open, d.headFiles = map[string]int{}, map[string]bool{}
	}
	d.open[file]++
}

func (d *document) hide(why facts.Doubt) { d.hidden = cmp.Or(d.hidden, &why) }

// shellText is the most text, such as a header and a footer, that surrounds a page with no content of its own.
const shellText = 200

func (d *document) addText(value eval.Value) {
	if d.chrome > 0 || d.foreign > 0 || d.inert > 0 {
		return
	}
	if d.textLength += len(value.AsText()); !value.AsText().Whole() {
		d.textLength += shellText
	}
}

// element is a start tag as it is served.
type element struct {
	name       string
	span       source.Span
	attributes map[string]eval.Value
	// text is that of a <title> or a <script>.
	text eval.Value
}

func (e element) attribute(name string) eval.Value {
	if value, given := e.attributes[name]; given {
		return value
	}
	return undefined
}

var staysInHead = []string{"html", "head", "title", "meta", "link", "base", "script", "style", "noscript", "template", "noframes"}

var navigation = regexp.MustCompile(`\blocation(\.(href|pathname))?\s*=[^=]|\blocation\.(replace|assign)\(`)

// navigates looks for the word first, since every page repeats its layout's scripts and the expression is slow.
func navigates(script string) bool {
	return strings.Contains(script, "location") && navigation.MatchString(script)
}

// open adds an element to the document, and returns what accounts for its end.
func (r *renderer) open(e element) (leave func()) {
	doc := r.doc
	if !slices.Contains(staysInHead, e.name) {
		r.startBody()
	}
	if doc.template == 0 {
		r.record(e)
	}
	var counts []*int
	switch e.name {
	case "svg", "math":
		counts = []*int{&doc.foreign}
	case "template":
		counts = []*int{&doc.template, &doc.inert}
	case "noscript":
		counts = []*int{&doc.inert}
	case "header", "footer", "nav", "aside":
		counts = []*int{&doc.chrome}
	}
	add := func(change int) {
		for _, count := range counts {
			*count += change
		}
	}
	add(1)
	return func() { add(-1) }
}

func (r *renderer) record(e element) {
	doc := r.doc
	r.addID(e.attribute("id"))
	switch e.name {
	case "head":
		doc.head = cmp.Or(doc.head, e.span)
	case "html", "title", "meta", "link":
		if doc.foreign == 0 {
			r.addTag(e)
		}
	case "a", "area":
		r.addID(e.attribute("name"))
		r.addLink(e.attribute("href"), e.span)
	case "img":
		r.addImage(e)
	case "base":
		doc.hasBase = doc.hasBase || !isNullish(e.attribute("href"))
	case "script":
		if doc.navigates = doc.navigates || navigates(string(e.text.AsText())); isJSONLD(e.attribute("type")) {
			r.addJSONLD(e)
		}
	case "p", "form", "canvas", "video", "iframe", "table":
		doc.hasProse = doc.hasProse || doc.chrome == 0 && doc.inert == 0
	}
}

// addID does not read an id that is a field of a content file, which would tie the page to each post that it lists.
func (r *renderer) addID(value eval.Value) {
	for _, choice := range value.Choices() {
		if id, known := choice.Whole(); known {
			r.doc.ids = append(r.doc.ids, id)
		} else if !eval.IsFalse(choice) && r.doc.hiddenIDs == nil {
			r.doc.hiddenIDs = &doubtsOf(choice)[0]
		}
	}
}

func (r *renderer) addLink(value eval.Value, tag source.Span) {
	if isNullish(value) {
		return
	}
	value = r.in.Located(value)
	text, doc := value.AsText(), r.doc
	switch {
	case doc.hasBase && !strings.HasPrefix(string(text), "/"):
	case text.Whole() && r.likely():
		// A condition that is not known may be just what keeps a link, such as that to a next page, from being dead.
		doc.links = append(doc.links, facts.Link{URL: text, Span: r.writtenAt(value, tag)})
		if r.maybe == nil {
			return
		}
	case leadsElsewhere.MatchString(string(text)):
		return
	}
	if doc.hiddenLinks == nil {
		doc.hiddenLinks = new(facts.Doubtf(reason.RuntimeData, tag, "source does not settle a link in %s", path.Base(tag.File)))
	}
}

// leadsElsewhere matches the start of a link, such as one for sharing, whose unknown rest cannot make it a link to a page of the site.
var leadsElsewhere = regexp.MustCompile(`^(mailto:|tel:|#|https?://[^/` + facts.Hole + `]+/[^` + facts.Hole + `]*\?)`)

func (r *renderer) addImage(e element) {
	given := func(name string) bool { return !isNullish(e.attribute(name)) }
	size := e.attribute("width").AsText()
	if !given("src") || given("hidden") || r.doc.inert > 0 || (size == "0" || size == "1") && size == e.attribute("height").AsText() {
		return
	}
	address := r.in.Located(e.attribute("src"))
	image := facts.Image{Source: address.AsText(), Span: e.span}
	image.HasAlt = slices.ContainsFunc([]string{"alt", "role", "aria-hidden", "aria-label", "aria-labelledby"}, given)
	if image.Source.Whole() && r.maybe == nil {
		image.URL = image.Source
	}
	r.doc.images = append(r.doc.images, image)
}

var tagNotes = map[head.Kind]string{
	head.Title: TitleTag, head.Description: "meta description", head.Robots: "robots tag", head.Canonical: "canonical link",
	head.Alternates: "hreflang link", head.SocialImage: "og:image", head.SocialURL: "og:url", head.Lang: "lang",
}

func (r *renderer) addTag(e element) {
	doc := r.doc
	text := func(name string) facts.Text { return r.in.Read(or(e.attribute(name), str(""))).AsText() }
	tag, value := head.Tag{Span: e.span, Maybe: r.maybe}, e.attribute("content")
	switch e.name {
	case "html":
		tag.Kind, value, doc.html = head.Lang, e.attribute("lang"), cmp.Or(doc.html, e.span)
	case "title":
		tag.Kind, value = head.Title, r.minified(e.text)
	case "meta":
		tag.Name = text("name")
		tag.Kind = head.MetaKind(tag.Name, text("property"))
		if strings.EqualFold(string(text("http-equiv")), "refresh") && doc.refresh == nil {
			r.addRefresh(e)
		}
	case "link":
		tag.Name, value = text("hreflang"), e.attribute("href")
		if tag.Kind = head.LinkKind(text("rel"), tag.Name != "" && text("type") == ""); !text("rel").Whole() {
			value = eval.Doubtful(doubtsOf(e.attribute("rel"))...)
		}
	}
	if tag.Kind == 0 {
		return
	}
	tag.Content = r.contentOf(tag.Kind, value, e.span)
	if tag.Kind == head.Canonical && doc.canonical.Kind == eval.Unknown {
		doc.canonical = value
	}
	if doc.inBody && tag.Kind&(head.Canonical|head.Alternates) != 0 {
		tag.Content.Downgrade(facts.Candidate,
			facts.Doubtf(reason.CompetingTag, e.span, "the link comes after the head has ended, where crawlers ignore it"))
	}
	if doc.inBody {
		tag.Content.Downgrade(facts.Candidate, r.in.Assumed()...)
	}
	doc.tags = append(doc.tags, tag)
	for file, renderings := range doc.open {
		if renderings > 0 {
			doc.headFiles[file] = true
		}
	}
}

// minified gives a title as a minifier leaves it.
func (r *renderer) minified(title eval.Value) eval.Value {
	minifier, used := r.settings.packages[minifiers[0]]
	if !used {
		return title
	}
	title = r.in.Read(title)
	tight := strings.Join(strings.FieldsFunc(string(title.AsText()), func(c rune) bool { return strings.ContainsRune(htmlSpace, c) }), " ")
	if title.Kind != eval.String || tight == string(title.AsText()) {
		return title
	}
	r.doc.gaps = append(r.doc.gaps, gap{-1, facts.Doubtf(reason.BuiltFile, minifier.span, "a minifier may trim the title")})
	return eval.Text(facts.Text(tight)).Derived(title)
}

func (r *renderer) addRefresh(e element) {
	e.attributes = map[string]eval.Value{"content": r.in.Read(e.attribute("content")), "fallback": eval.Bool(r.doc.inert > 0)}
	if r.maybe != nil {
		r.statusDoubts = append(r.statusDoubts, facts.Doubtf(reason.Conditional, e.span, "the page may forward its visitor"))
	} else {
		r.doc.refresh = &e
	}
}
