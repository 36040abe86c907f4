package components

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

// Rendering is what one route file's component does that bears on the facts.
type Rendering struct {
	File string
	Tags []Tag
	// Thrown lists the calls that may end the render, in order.
	Thrown []Interruption
	// Skipped lists the branches that a known condition left out, and lost the files whose code may have run unseen.
	Skipped []source.Span
	lost    []string
	// Unseen lists the marks that rendering neither reached nor ruled out.
	Unseen []Mark
	// Assumed lists what the evaluation rests on.
	Assumed []facts.Doubt
}

// Tag is a <title>, <meta>, <link> or <html> that is rendered.
type Tag struct {
	head.Tag
	// InHead is set inside the framework's Head component.
	InHead bool
}

// Interruption is a redirect, a not-found or an error that is thrown.
type Interruption struct {
	// Status is 0 for an error.
	Status   int
	Location facts.Text
	Span     source.Span
	Maybe    []facts.Doubt
	// Late is set when the response may have begun by then, as in a nested component.
	Late bool
	// File is the route file whose code led to it.
	File string
}

// Add records what a call of the file's code has done.
func (r *Rendering) Add(effects eval.Effects, file string, late bool) {
	for _, thrown := range effects.Throws {
		status, _ := thrown.Value.Get("status").Int()
		r.Thrown = append(r.Thrown, Interruption{status, thrown.Value.Get("location").AsText(), thrown.Span, thrown.Maybe, late, file})
	}
	for _, file := range effects.Lost {
		r.lose(file)
	}
	for _, branch := range effects.Skipped {
		if !slices.Contains(r.Skipped, branch) {
			r.Skipped = append(r.Skipped, branch)
		}
	}
}

func (r *Rendering) lose(file string) {
	if !slices.Contains(r.lost, file) {
		r.lost = append(r.lost, file)
	}
}

// Notable reports whether a branch of code may hold a mark.
func (names *Framework) Notable(code string) bool {
	const longest = 2000
	return len(code) < longest && names.scan(code, "")&(hintMarks|hintHTMLComponent) != 0
}

// Conclude ends the rendering of a route file. A branch of another file stays ruled out only if no code
// that ran unseen leads there, since that may have called the same function with other arguments.
func (w *Walker) Conclude(v *index.View, r *Rendering, file string) {
	r.Skipped = slices.DeleteFunc(slices.Clone(r.Skipped), func(branch source.Span) bool {
		return branch.File != file && slices.ContainsFunc(r.lost, func(lost string) (leads bool) {
			if lost == branch.File || lost == "" {
				return true
			}
			w.eachBehind(v, lost, hintMarks, func(behind reached) { leads = leads || behind.file == branch.File })
			return leads
		})
	})
	r.lost = nil
}

// Settles reports whether a mark was reached, or ruled out.
func (r *Rendering) Settles(m Mark) bool {
	at := m.Span()
	return slices.ContainsFunc(r.Tags, func(tag Tag) bool { return tag.Span == at }) ||
		slices.ContainsFunc(r.Thrown, func(i Interruption) bool { return i.Span == at }) ||
		slices.ContainsFunc(r.Skipped, func(branch source.Span) bool {
			return branch.File == at.File && branch.Start <= at.Start && at.End <= branch.End
		})
}

// FallbackTags lists the tags of a loading file, which are served only if the page is slow.
func (w *Walker) FallbackTags(v *index.View, file string) *Rendering {
	search := markSearch{Walker: w, view: v, routeFile: file}
	w.eachBehind(v, file, hintHeadTag, search.add)
	return &Rendering{File: file, Unseen: slices.DeleteFunc(search.marks, func(m Mark) bool { return m.Affects&head.AnyTag == 0 })}
}

// Call says how the framework calls the component of a route file.
type Call struct {
	Props func(in *eval.Interpreter) eval.Value
	// PerRequest is set when an error would not fail the build, but be served.
	PerRequest bool
	// InDoubt is set when no fact of the route can be proven anyway.
	InDoubt bool
}

// Render follows a route file's component, if anything behind it could change a fact.
func (w *Walker) Render(v *index.View, file string, call Call) *Rendering {
	search := markSearch{Walker: w, view: v, routeFile: file, thorough: !call.InDoubt}
	w.eachBehind(v, file, hintMarks, search.add)
	marks := slices.Concat(search.marks, w.wrapperMark(v, file))
	if len(marks) == 0 && (call.InDoubt || !call.PerRequest) {
		return &Rendering{File: file}
	}
	r := &renderer{Walker: w, view: v, in: w.Evaluator.Start(v), Rendering: &Rendering{File: file}}
	r.follows = func(importer string, imported modules.Import) bool {
		search.marks = nil
		w.eachReached(v, w.Resolver.Providers(v, importer, imported), hintMarks, search.add)
		return slices.ContainsFunc(search.marks, func(m Mark) bool { return !m.dormant })
	}
	// Settling a condition is dear, and for a route that is in doubt anyway it would prove nothing.
	if call.InDoubt && !slices.ContainsFunc(marks, func(m Mark) bool { return m.Affects != head.Status && m.Span().File == file }) {
		r.in.Follows = r.follows
	}
	if component, found := r.in.Export(file, "default"); found && !modules.IsMarkdown(file) {
		r.walk(r.take(r.in.Call(component, call.Props(r.in)), place{}, false), place{})
	}
	w.Conclude(v, r.Rendering, file)
	for _, m := range marks {
		if !m.dormant && (m.Affects != head.Lang || m.Span().File == file) && !r.Settles(m) {
			r.Unseen = append(r.Unseen, m)
		}
	}
	r.Assumed = r.in.Assumed()
	return r.Rendering
}
