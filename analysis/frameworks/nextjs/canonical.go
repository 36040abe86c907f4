package nextjs

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks/nextjs/nextfacts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// alternates is what the last `alternates` key held besides the canonical.
type alternates struct {
	languages facts.Fact[[]facts.Alternate]
	// keys lists its entries, and evidence says where it is.
	keys     []string
	evidence facts.Evidence
}

func (m *merger) addAlternates(l *layer) {
	p, found := l.value.Lookup("alternates")
	if found {
		m.composition.WrittenCanonical, m.composition.CanonicalInherited = "", false
		m.composition.CanonicalKey = source.Span{}
		m.noteDropped(l, p)
		m.alternates.languages = m.languages(l, p)
	}
	m.set(l, "alternates", &m.canonical, func(alternates eval.Value, within facts.Evidence) facts.Tag {
		canonical, evidence := l.part(alternates, within, "canonical", "canonical")
		if _, isURL := canonical.URL(); canonical.Kind == eval.Object && !isURL {
			canonical, evidence = l.part(canonical, evidence, "url", "canonical")
		}
		if canonical.Kind == eval.String {
			written := canonical.AsText()
			m.composition.WrittenCanonical = written
			isUnforeseen := func(d facts.Doubt) bool { return d.Code != reason.EnvUndeclared && d.Code != reason.RouteParameters }
			varies := strings.HasPrefix(string(written), "./") || slices.ContainsFunc(canonical.Doubts(), isUnforeseen)
			m.composition.CanonicalInherited = l.Layout && p.Maybe == nil && written != "" && !varies
			if !canonical.Literal {
				key, _ := alternates.Lookup("canonical")
				m.composition.CanonicalKey = key.Span
				if key.Span.File != l.File {
					m.composition.CanonicalKey = within.Cause()
				}
			}
		}
		return head.OverChoices(canonical, func(choice eval.Value) facts.Tag { return m.resolveURL(choice, evidence, "canonical") })
	})
}

// isAtLayoutURL reports whether only route groups lie between the page and the layout that sets its alternates.
func (m *merger) isAtLayoutURL() bool {
	for _, l := range slices.Backward(m.metadata.Layers) {
		if l.Layout && slices.Contains(l.Keys, "alternates") {
			below := strings.TrimPrefix(path.Dir(m.route.file), path.Dir(l.File))
			return !slices.ContainsFunc(strings.Split(below, "/"), func(folder string) bool {
				return folder != "" && !strings.HasPrefix(folder, "(")
			})
		}
	}
	return false
}

func (m *merger) noteDropped(l *layer, p eval.Property) {
	evidence := l.evidence(p.Value, p.Span, "replaces the layout's alternates")
	if p.Span.File == l.File {
		evidence.Steps[0].Span = p.Span
	}
	properties, open := p.Value.Properties()
	var keys, lost []string
	for _, entry := range properties {
		if !eval.IsFalse(entry.Value) {
			keys = append(keys, entry.Key)
		}
	}
	for _, key := range m.alternates.keys {
		if _, mentioned := p.Value.Lookup(key); !mentioned {
			lost = append(lost, key)
		}
	}
	if len(lost) > 0 && open == nil && p.Maybe == nil && p.Value.Kind == eval.Object {
		dropped := nextfacts.DroppedAlternates{Keys: lost, Evidence: evidence.And(m.alternates.evidence)}
		m.metadata.DroppedAlternates = append(m.metadata.DroppedAlternates, dropped)
	}
	evidence.Steps = []facts.Step{{Span: evidence.Cause(), Note: "the alternates that are replaced"}}
	m.alternates.keys, m.alternates.evidence = keys, evidence
}

func (m *merger) languages(l *layer, p eval.Property) facts.Fact[[]facts.Alternate] {
	languages, evidence := l.part(p.Value, l.evidence(p.Value, p.Span, "alternates"), "languages", "languages")
	properties, open := languages.Properties()
	result := facts.Fact[[]facts.Alternate]{Evidence: evidence}
	open = append(slices.Clip(open), p.Maybe...)
	for _, language := range properties {
		if open = append(open, language.Maybe...); language.Maybe != nil || p.Maybe != nil {
			continue
		}
		for _, item := range asList(language.Value) {
			address := item.Value
			if language.Value.Kind == eval.List {
				address = address.Get("url")
			}
			tag := m.resolveURL(address, l.evidence(address, language.Span, "hreflang link"), "hreflang link")
			if tag.Present {
				result.Value = append(result.Value, facts.Alternate{Lang: language.Key, URL: tag.Value, Evidence: tag.Evidence})
			} else if !tag.Known {
				open = append(open, tag.Doubts...)
			}
		}
	}
	if result.Known = len(open) == 0; !result.Known {
		result.Evidence = head.WithDoubts(evidence, open...)
	}
	return result
}

// resolveURL resolves a canonical or an alternate against the page's path and the base in force.
func (m *merger) resolveURL(value eval.Value, evidence facts.Evidence, what string) facts.Tag {
	written, doubts := value.AsText(), value.Doubts()
	if address, isURL := value.URL(); isURL {
		// A URL object gives only its origin and query; the path is the page's.
		address.Pathname, address.Hash = m.ownPath(&evidence), ""
		if m.settings.behaves.Major < 15 {
			address.Search = ""
		} else if strings.ContainsAny(string(address.Search), "%+~!'()@,;:/$") ||
			address.Search != "" && !strings.Contains(string(address.Search), "=") {
			address.Search = facts.Hole // It is written anew, in another encoding.
		}
		written = address.Href()
		evidence.Provenance = min(evidence.Provenance, facts.File)
		if m.base.Missing() { // With no base to compare, the object is resolved as an absolute URL.
			return m.finishURL(m.absolute(written, &address), evidence, doubts)
		}
	} else if !eval.IsTrue(value) || value.Kind != eval.String {
		if eval.IsFalse(value) {
			return facts.NotServed(evidence)
		}
		return head.UnknownTag(evidence, doubts...)
	}
	if strings.HasPrefix(string(written), "./") {
		written = facts.Text(path.Join(string(m.ownPath(&evidence)), string(written)))
	}
	if isRelative(string(written)) {
		m.needsBase(facts.Step{Span: evidence.Cause(), Note: what})
	}
	if m.base.Missing() {
		if m.base.Provenance != facts.Absent {
			evidence = evidence.And(m.base.Evidence)
		}
		return m.finishURL(m.withSlash(written, nil), evidence, doubts)
	}
	base, _ := eval.ParseURL(m.base.Value, nil)
	resolved := m.absolute(written, &base)
	if !resolved.Whole() || isRelative(string(written)) || !m.base.Present && resolved != m.withSlash(written, nil) {
		evidence, doubts = evidence.And(m.base.Evidence), append(slices.Clip(doubts), m.base.Doubts...)
		if !m.base.Present && resolved.Whole() {
			resolved = facts.Hole
		}
	}
	return m.finishURL(resolved, evidence, doubts)
}

func (m *merger) finishURL(address facts.Text, evidence facts.Evidence, doubts []facts.Doubt) facts.Tag {
	// 14.2 began to drop the slash of the root and to follow trailingSlash; a range such as ^14.0.0 may mean either.
	version := m.settings.behaves
	isBareOrigin := strings.Count(string(address), "/") == 2
	if version.Major == 14 && version.Minor < 2 && (m.settings.trailingSlash || isBareOrigin) {
		why := facts.Doubtf(reason.VersionUnrecorded, evidence.Cause(), "Next.js 14.0 and 14.1 treat trailing slashes differently")
		evidence.Downgrade(facts.Candidate, why)
	}
	if address.Whole() {
		return facts.Served(address, evidence)
	}
	if m.pattern != nil {
		doubts = append(slices.Clip(doubts), m.pattern.doubts()...)
	}
	return facts.Served(address, head.WithDoubts(evidence, doubts...))
}

// absolute resolves an address against a base, whose own path is always put in front.
func (m *merger) absolute(written facts.Text, base *eval.URL) facts.Text {
	if strings.HasPrefix(string(written), facts.Hole) {
		return m.withSlash(written, base)
	}
	address, isAbsolute := eval.URL{}, false
	if !isRelative(string(written)) {
		address, isAbsolute = eval.ParseURL(written, nil)
	}
	if !isAbsolute {
		if !base.Href().Whole() {
			if rest := joinPath("/", string(written)); rest != "/" {
				return m.withSlash(facts.Text(facts.Hole+rest), base)
			}
			return facts.Hole
		}
		address, _ = eval.ParseURL(facts.Text(joinPath(string(base.Pathname), string(written))), base)
	}
	// The root is served as the bare origin, and before 16 it loses its query with its slash.
	switch version := m.settings.behaves; {
	case address.Pathname != "/" || version.Major == 13:
	case address.Search == "" || version.Major < 16:
		return m.withSlash(address.Origin, base)
	case version.Before(16, 5):
		return address.Origin + facts.Hole
	}
	return m.withSlash(address.Href(), base)
}

// joinPath is Node's path.posix.join, which keeps a trailing slash.
func joinPath(base, rest string) string {
	joined := path.Join(base, rest)
	if strings.HasSuffix(rest, "/") && joined != "/" {
		joined += "/"
	}
	return joined
}

// withSlash applies trailingSlash, which spares what is relative, has a query, looks like a file or lies on another origin.
func (m *merger) withSlash(address facts.Text, base *eval.URL) facts.Text {
	text := string(address)
	addsSlash := m.settings.trailingSlash && m.settings.behaves.Major != 13
	if !addsSlash || strings.HasSuffix(text, "/") || text[0] == '/' || strings.Contains(text, "?") {
		return address
	}
	parsed, ok := eval.ParseURL(address, nil)
	isFile := hasPlainExtension(path.Base(string(parsed.Pathname))) && !strings.HasPrefix(string(parsed.Pathname), "/.well-known")
	switch {
	case !ok || isFile || strings.HasSuffix(text, facts.Hole):
		return address
	case base != nil && base.Origin.Whole() != parsed.Origin.Whole():
		return address + facts.Hole
	case base != nil && base.Origin != parsed.Origin:
		return address
	}
	return address + "/"
}
