package nextjs

import (
	"encoding/xml"
	"fmt"
	"html"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/formats/sitemap"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/source"
)

// The two places at which Next.js pastes a value of sitemap.ts into the XML. It escapes nothing.
const (
	inElement   = "<a>%s</a>"
	inAttribute = `<a b="%s"/>`
)

// pastingFault says why a text breaks the XML at a place, or gives "".
func pastingFault(place string, text facts.Text) string {
	at := strings.IndexAny(string(text), "&<")
	if at < 0 && place == inAttribute {
		at = strings.IndexByte(string(text), '"')
	}
	pasted := fmt.Sprintf(place, strings.ReplaceAll(string(text), facts.Hole, "x"))
	if at < 0 || xml.Unmarshal([]byte(pasted), &struct{}{}) == nil {
		return ""
	}
	return fmt.Sprintf("Next.js writes the %c in %s unescaped, which breaks the XML", text[at], text)
}

// entryFaults judges a URL as it is written into the XML, and leaves it as a parser would read it.
func entryFaults(entry *facts.SitemapEntry) (faults []facts.Step) {
	written := entry.URL
	if fault := pastingFault(inElement, written); fault != "" {
		faults = append(faults, facts.Step{Span: entry.Cause(), Note: fault})
	} else {
		entry.URL = facts.Text(html.UnescapeString(string(written)))
	}
	for i, link := range entry.Alternates {
		if fault := pastingFault(inAttribute, link.URL); fault != "" {
			faults = append(faults, facts.Step{Span: link.Cause(), Note: fault})
		} else {
			entry.Alternates[i].URL = facts.Text(html.UnescapeString(string(link.URL)))
		}
	}
	if fault := sitemap.URLFault(string(entry.URL)); fault != "" && (entry.URL.Whole() || strings.HasPrefix(string(written), "/")) {
		faults = append(faults, facts.Step{Span: entry.Cause(), Note: fault})
	}
	return faults
}

// fieldFaults judges the optional fields of an entry.
func (q *request) fieldFaults(entry eval.Value, anchor source.Span) (faults []facts.Step) {
	add := func(value eval.Value, fault string) {
		if fault != "" {
			faults = append(faults, facts.Step{Span: head.EvidenceOf(value, anchor, "").Cause(), Note: fault})
		}
	}
	for _, field := range [][2]string{{"lastModified", "lastmod"}, {"changeFrequency", "changefreq"}, {"priority", "priority"}} {
		value := entry.Get(field[0])
		written := eval.IsTrue(value)
		if field[0] == "priority" {
			written = value.Kind == eval.Number
		}
		if text := value.AsText(); written && text.Whole() {
			add(value, sitemap.FieldFault(field[1], strings.TrimSpace(string(text))))
		}
	}
	if q.settings.behaves.Major < 15 { // Images and videos are left out.
		return faults
	}
	pasted := func(place string, value eval.Value) { add(value, pastingFault(place, value.AsText())) }
	for _, image := range entry.Get("images").Items() {
		pasted(inElement, image.Value)
	}
	videos := entry.Get("videos")
	if eval.IsFalse(videos) {
		return faults
	}
	for _, video := range videos.Items() {
		for _, key := range []string{"title", "thumbnail_loc", "description", "content_loc", "player_loc", "tag"} {
			pasted(inElement, video.Value.Get(key))
		}
		uploader := video.Value.Get("uploader")
		pasted(inElement, uploader.Get("content"))
		pasted(inAttribute, uploader.Get("info"))
	}
	return faults
}
