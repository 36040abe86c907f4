package fixes

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"geo-lsp/analysis"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
	"geo-lsp/analysis/source"
	"geo-lsp/fixes/internal/jsedit"
	"geo-lsp/fixes/internal/textedit"
)

// draft is one attempt of a variant at a finding. A planner fills in the fix,
// and returns as soon as a precondition fails.
type draft struct {
	*Planner
	Fix
	site    *analysis.Site
	finding *analysis.Finding
	// evidence is that of all the facts which the change rests on.
	evidence   facts.Evidence
	refusal    *reason.Error
	candidates []string
	// fixesOnly is set when no one will read a suggestion or a refusal.
	fixesOnly bool
}

func newDraft(p *Planner, site *analysis.Site, variant *Variant, finding *analysis.Finding, routes []string) *draft {
	offer := Offer{Variant: variant, Rule: finding.Check.Rule, Site: finding.Site, Findings: []string{finding.ID}, Routes: slices.Clone(routes)}
	return &draft{Planner: p, site: site, finding: finding, evidence: finding.Evidence, Fix: Fix{Offer: offer, Class: variant.Class, Needs: variant.Needs}}
}

// outcome returns a fix; or a suggestion and why it is no fix; or a refusal.
func (d *draft) outcome() (*Fix, *Blocked) {
	suggested := d.Variant.Class == rules.Contextual
	var fix *Fix
	if d.refusal == nil && len(d.Edits) > 0 {
		fix = &d.Fix
		fix.ID, fix.Provenance = fixID(d.Variant, d.Edits), d.evidence.Provenance
		if !suggested && !d.requireProvenance() {
			fix.ID, fix.Class, fix.Doubts = "suggestion-"+fix.ID, rules.Contextual, d.evidence.Doubts
		}
	}
	if d.refusal == nil || suggested || d.fixesOnly {
		return fix, nil
	}
	offer := d.Offer
	offer.Findings, offer.Routes = slices.Clone(offer.Findings), slices.Clone(offer.Routes)
	return fix, &Blocked{Offer: offer, Reason: d.refusal, Candidates: d.candidates}
}

func (d *draft) requireProvenance() bool {
	level := d.evidence.Provenance
	why := level.Meaning()
	if len(d.evidence.Doubts) > 0 {
		why = d.evidence.Doubts[0].Text
	}
	return d.require("the provenance is exact or absent", level.Editable(), reason.ProvenanceTooLow, "the provenance is %s: %s", level, why)
}

// require records a precondition. If it does not hold, the draft is refused with the code and message.
func (d *draft) require(precondition string, holds bool, code reason.Code, format string, args ...any) bool {
	if entry := (Precondition{precondition, holds}); !slices.Contains(d.Preconditions, entry) {
		d.Preconditions = slices.DeleteFunc(d.Preconditions, func(p Precondition) bool { return p.Text == precondition })
		d.Preconditions = append(d.Preconditions, entry)
	}
	if !holds && d.refusal == nil {
		d.refusal = reason.Errorf(code, format, args...)
	}
	return holds
}

// requireLiteral is require for the place to edit.
func (d *draft) requireLiteral(what string, found bool, file string) bool {
	return d.require(what+" is written out", found, reason.NoEditPoint, "%s is not written out in %s", what, d.display(file))
}

// requireOrigin returns site.origin.
func (d *draft) requireOrigin() (string, bool) {
	origin := d.site.Config.Site.Origin
	return origin, d.require("site.origin is set", origin != "", reason.OriginUndeclared, "site.origin is not set")
}

func (d *draft) requireOriginRoot() bool {
	base := d.site.Facts.BasePath
	return d.require("the site is served at the origin's root", base == "", reason.NotAtOriginRoot, "the site is served under %s", base)
}

func (d *draft) requireKnownAddresses() bool {
	doubt := cmp.Or(d.site.Facts.AddressDoubt, &facts.Doubt{})
	return d.require("the public URLs of routes are known", d.site.Facts.AddressDoubt == nil, doubt.Code, "%s", doubt.Text)
}

// requireAdapter refuses to create a file by a convention that generic mode cannot confirm.
func (d *draft) requireAdapter() bool {
	return d.require("the site is a Next.js or static one", d.site.Facts.Framework != facts.Generic,
		reason.FrameworkUnsupported, "generic mode cannot tell which files the site serves")
}

// relyOn adds a fact that the change depends on but does not edit, which therefore only has to be proven.
func (d *draft) relyOn(evidence facts.Evidence) {
	if !evidence.Provenance.Proven() {
		d.evidence = d.evidence.And(facts.Evidence{Provenance: evidence.Provenance, Doubts: evidence.Doubts})
	}
}

// doubtEditPoint notes that the edit goes into computed code, which makes it a suggestion.
func (d *draft) doubtEditPoint(text string, span source.Span) {
	d.evidence.Downgrade(facts.File, facts.Doubt{Code: reason.NoEditPoint, Text: text, Span: span})
}

func (d *draft) display(name string) string { return d.snapshot.Display(name) }

// read returns the text of a file to edit.
func (d *draft) read(name string) (string, bool) {
	if d.fixesOnly && !d.evidence.Provenance.Editable() {
		return "", false
	}
	const editable = "the file to edit is plain UTF-8 text"
	file := d.snapshot.Files.Read(name)
	switch {
	case file == nil:
		return "", d.require(editable, false, reason.NoEditPoint, "%s is not a file in the repository", d.display(name))
	case file.Err != nil:
		return "", d.require(editable, false, file.Err.Code, "%s", file.Err.Message)
	}
	return file.Text, d.requireUnlinked(name) && d.require(editable, utf8.ValidString(file.Text), reason.FileNotUTF8, "%s is not UTF-8", d.display(name))
}

func (d *draft) requireUnlinked(name string) bool {
	for step := name; step != "."; step = path.Dir(step) {
		if entry, _ := d.snapshot.Files.Stat(step); entry.Link {
			return d.require("no symbolic link leads to the file", false, reason.LinkedFile, "%s is a symbolic link", d.display(step))
		}
	}
	return true
}

// code returns the parsed text of a source file to edit, or nil.
func (d *draft) code(name string) *jsedit.File {
	text, ok := d.read(name)
	if !ok {
		return nil
	}
	if !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}, path.Ext(name)) {
		d.require("the file to edit is JavaScript or TypeScript", false, reason.NoEditPoint, "%s is not JavaScript or TypeScript", d.display(name))
		return nil
	}
	file := d.parse(name, text)
	if !d.require("the file to edit parses", !file.Root.Broken(), reason.SyntaxError, "%s does not parse", d.display(name)) {
		return nil
	}
	return file
}

func (p *Planner) parse(name, text string) *jsedit.File {
	if p.parsed[name] == nil {
		p.parsed[name] = jsedit.Parse(name, text)
	}
	return p.parsed[name]
}

// peek returns the text of a file that is only consulted, or "".
func (p *Planner) peek(name string) string {
	if file := p.snapshot.Files.Read(name); file != nil {
		return file.Text
	}
	return ""
}

// houseStyle is the style for a new source file: that of the root layout.
func (d *draft) houseStyle() jsedit.Style {
	layout := d.site.Facts.Anchor.File
	return d.parse(layout, d.peek(layout)).Style
}

// houseNewline is the line ending for a new file: that of the root layout or the home page.
func (d *draft) houseNewline() string { return textedit.Newline(d.peek(d.site.Facts.Anchor.File)) }

// siblings returns the site's findings of some checks, the draft's own among them.
func (d *draft) siblings(checks ...string) []*analysis.Finding {
	var found []*analysis.Finding
	for _, check := range checks {
		found = append(found, d.notes(d.site).findings[check]...)
	}
	return found
}

// splice adds splices to the edit of a file that was read.
func (d *draft) splice(name string, splices ...Splice) {
	at := slices.IndexFunc(d.Edits, func(e Edit) bool { return e.File == name })
	if at < 0 {
		at = len(d.Edits)
		d.Edits = append(d.Edits, Edit{File: name, Before: d.peek(name)})
	}
	edit := &d.Edits[at]
	edit.Splices = textedit.Sorted(union(edit.Splices, splices))
}

// create adds a new file.
func (d *draft) create(name, text string) bool {
	// A name that differs only in case is the same file on macOS and Windows.
	siblings, _ := d.snapshot.Files.List(path.Dir(name))
	taken := slices.ContainsFunc(siblings, func(e source.Entry) bool { return strings.EqualFold(e.Name, path.Base(name)) })
	if !d.require("nothing is where a new file goes", !taken, reason.FileExists, "%s already exists", d.display(name)) || !d.requireUnlinked(name) {
		return false
	}
	d.Edits = append(d.Edits, Edit{File: name, Create: true, Splices: []Splice{{Text: text}}})
	return true
}

// mustPass names the routes on which the finding's check must pass afterwards. With none it is the site.
func (d *draft) mustPass(routes ...string) {
	if len(routes) == 0 {
		routes = []string{""}
	}
	for _, route := range routes {
		d.MustPass = append(d.MustPass, Subject{Check: d.finding.Check.Name, Route: route})
	}
}

func (d *draft) expect(path string, aspect Aspect, value string) {
	d.Expect = append(d.Expect, Expectation{path, aspect, value})
}
