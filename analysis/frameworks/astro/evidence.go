package astro

import (
	"cmp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

// contentOf describes the value of a tag. A tag whose attribute is left out is served with nothing in it.
func (r *renderer) contentOf(kind head.Kind, value eval.Value, tag source.Span) facts.Tag {
	value = r.in.Located(value)
	evidence := r.evidenceOf(kind, value, tag)
	return head.OverChoices(value, func(choice eval.Value) facts.Tag {
		text := r.in.Read(choice).AsText()
		switch {
		case isNullish(choice) && kind == head.Lang:
			return facts.NotServed(missingFrom(evidence, value))
		case isNullish(choice):
			return facts.Served("", evidence)
		case choice.Vague() && !eval.IsTrue(choice):
			return head.UnknownTag(evidence, value.Doubts()...)
		case !text.Whole():
			return facts.Served(text, head.WithDoubts(evidence, value.Doubts()...))
		}
		return facts.Served(text, evidence)
	})
}

// missingFrom is the evidence of an attribute that is not served. It is absent only if the tag does not have it at all.
func missingFrom(evidence facts.Evidence, value eval.Value) facts.Evidence {
	if value.Placeless() {
		evidence.Provenance = facts.Absent
	}
	return evidence
}

// evidenceOf says where a tag's value comes from. The cause is the place nearest to the page at which it can be mended.
func (r *renderer) evidenceOf(kind head.Kind, value eval.Value, tag source.Span) facts.Evidence {
	literal, isLiteral := r.literalOf(value)
	trail, level := value.Trail(), facts.File
	if kind == head.Robots && r.because != nil && isLiteral && literal.File == tag.File {
		trail = r.in.Located(undefined.Along(r.because)).Trail()
	} else if isLiteral && modules.IsTemplate(literal.File) {
		level = facts.Exact
	}
	cause := r.nearest(trail)
	if kind&(head.Canonical|head.Alternates|head.SocialURL|head.SocialImage) != 0 && cause.File != r.route.file {
		cause = source.Span{} // A URL that code builds around a slug is the code's.
	}
	switch {
	case !cause.IsZero():
	case kind == head.Robots && len(trail) > 0 && trail[0].Span.End > 0:
		cause = trail[0].Span
	case isLiteral:
		cause = literal
	case kind&(head.Title|head.Description) != 0 && len(trail) > 0 && r.spells(trail[0].Span, value):
		cause = trail[0].Span // A helper has only passed it on.
	case kind&(head.Title|head.Description) != 0 && isNullish(value):
		cause = r.anchor
	default:
		cause = tag
	}
	note := cmp.Or(tagNotes[kind], "tag")
	evidence := facts.At(level, cause, note)
	for _, step := range append(slices.Clip(trail), facts.Step{Span: tag, Note: "the " + strings.Trim(note, "<>") + " is served here"}) {
		covered := slices.ContainsFunc(evidence.Steps, func(other facts.Step) bool { return covers(other.Span, step.Span) })
		switch {
		case covered || step.Span.IsZero() || step.Note == "front matter" || strings.HasPrefix(step.Note, "call of ") && len(trail) > 6:
			continue
		case step.Note == "":
			step.Note = "written here"
		case !strings.Contains(step.Note, " "):
			step.Note = "through " + step.Note
		}
		evidence.Steps = append(evidence.Steps, step)
	}
	return evidence
}

// spells reports whether a place holds the whole of a string, or in a data file the key that does.
func (r *renderer) spells(at source.Span, value eval.Value) bool {
	text, known := value.Whole()
	if file := r.view.Read(at.File); known && text != "" && file != nil && at.End <= len(file.Text) {
		return strings.Contains(file.Text[at.Start:at.End], text)
	}
	return false
}

func covers(outer, inner source.Span) bool {
	return outer.File == inner.File && outer.Start <= inner.Start && inner.End <= outer.End
}

// nearest returns the first place of a trail in a content file, or else where the page itself writes a part of the value.
func (r *renderer) nearest(trail []facts.Step) source.Span {
	for _, matches := range []func(facts.Step) bool{
		func(step facts.Step) bool {
			return content.IsProse(step.Span.File) && strings.HasPrefix(step.Note, "the key ")
		},
		func(step facts.Step) bool { return content.IsProse(step.Span.File) },
		func(step facts.Step) bool {
			isWritten := step.Note == "" || step.Note == "template string"
			return step.Span.File == r.route.file && modules.IsTemplate(step.Span.File) && isWritten
		},
	} {
		if at := slices.IndexFunc(trail, matches); at >= 0 {
			return trail[at].Span
		}
	}
	return source.Span{}
}

// literalOf returns the place where the whole of a string is written, if names alone lie between there and here.
func (r *renderer) literalOf(value eval.Value) (source.Span, bool) {
	trail := value.Trail()
	if len(trail) == 0 || trail[0].Span.End == 0 || value.Kind != eval.String {
		return source.Span{}, false
	}
	if strings.HasPrefix(trail[0].Note, "the key ") {
		return trail[0].Span, !slices.ContainsFunc(trail[1:], isComputation)
	}
	return trail[0].Span, trail[0].Note == "" && !slices.ContainsFunc(trail[1:], isComputation)
}

// isComputation reports whether a step is more than the reading of a name.
func isComputation(step facts.Step) bool { return step.Note == "" || strings.Contains(step.Note, " ") }

// writtenAt returns where a link's target can be mended: at the literal that it is, or is made from, or else at the tag.
func (r *renderer) writtenAt(value eval.Value, tag source.Span) source.Span {
	if literal, ok := r.literalOf(value); ok {
		return literal
	}
	for step := range value.Steps() {
		if step.Note != "" || step.Span.End-step.Span.Start < len(`"/a"`) || !modules.IsCode(step.Span.File) {
			continue
		}
		if module := modules.Load(r.view, step.Span.File); step.Span.End <= len(module.Text) {
			written := strings.Trim(module.Text[step.Span.Start:step.Span.End], "\"'`/")
			if written != "" && strings.HasSuffix(strings.TrimSuffix(string(value.AsText()), "/"), written) {
				return step.Span
			}
		}
	}
	return tag
}
