package nextjs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks/nextjs/nextfacts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/components"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// layer is the metadata that one file contributes.
type layer struct {
	nextfacts.Layer
	// value is undefined if the file exports none.
	value eval.Value
	// called is what generateMetadata throws and skips, and waits is set if it waits for something.
	called components.Rendering
	waits  bool
	// hazardous is set when it calls code that is not read, which may throw.
	hazardous bool
	// buildErrors lists the exports that make the build fail, and doubts what else bears on the whole page.
	buildErrors []facts.Step
	doubts      []facts.Doubt
}

// anchorOf returns the name of a file's metadata export, or else of its component.
func anchorOf(module *modules.Module) source.Span {
	for _, name := range []string{"metadata", "generateMetadata", "default"} {
		if export, ok := module.Exports[name]; ok {
			return module.Span(export.Name)
		}
	}
	if anchor, found := plainComponent(module.Path, module.Text); found && module.Root.Broken() {
		return anchor
	}
	return module.Span(nil)
}

// loadLayer evaluates a file's metadata, given what the files before it have resolved.
func (m *merger) loadLayer(it item) *layer {
	p := m.propsFor(it)
	if !it.isLeaf {
		key := layoutKey{it.file, props{pattern: p.pattern, values: p.values, locale: p.locale}}
		if shared := m.layers.Get(m.view, key); shared != nil {
			return shared
		}
	}
	return m.readLayer(m.view, it.file, p, m.resolvedSoFar)
}

// readLayoutLayer gives nil for a layout whose metadata depends on that of its parents.
func (a *adapter) readLayoutLayer(v *index.View, key layoutKey) *layer {
	return a.readLayer(v, key.file, key.props, nil)
}

// parentMetadata makes the `parent` argument of generateMetadata.
type parentMetadata func(in *eval.Interpreter, anchor source.Span) eval.Value

func (a *adapter) readLayer(v *index.View, file string, p props, parent parentMetadata) *layer {
	l := &layer{value: eval.Value{Kind: eval.Undefined, Literal: true}}
	l.File, l.Layout = file, !p.isPage
	if a.skim(v, &l.Layer) {
		return l
	}
	module := modules.Load(v, file)
	l.Client, l.Anchor = module.Client, anchorOf(module)
	in := a.evaluator.Start(v)
	static, hasStatic := in.Export(file, "metadata")
	generate, hasGenerator := in.Export(file, "generateMetadata")
	// Where the file cannot be read through, any export is "found"; one that is written out settles it.
	_, writesStatic := module.Exports["metadata"]
	_, writesGenerator := module.Exports["generateMetadata"]
	switch {
	case writesGenerator || hasGenerator && !hasStatic:
		arguments := []eval.Value{p.build(in, a.settings.Get(v), file)}
		if parent != nil {
			arguments = append(arguments, eval.Promised(parent(in, l.Anchor)))
		} else if generate.MayTake(2) {
			return nil
		}
		l.generate(in.Call(generate, arguments...))
		a.walker.Conclude(v, &l.called, file)
	case hasStatic && static.Kind == eval.Function:
		l.Export, l.value = "metadata", eval.Doubtful(facts.Doubtf(reason.BuildBroken, l.Anchor, "metadata is a function, not an object"))
	case hasStatic:
		l.Export, l.value = "metadata", static
	case modules.IsMarkdown(file) && strings.HasPrefix(strings.TrimPrefix(v.Read(file).Text, source.BOM), "---"):
		why := facts.Doubtf(reason.NotEvaluable, l.Anchor, "a plugin may turn the front matter of %s into metadata", path.Base(file))
		l.value = eval.Doubtful(why)
	}
	if l.value.Kind == eval.Promise {
		l.value = l.value.Awaited()
		l.value.Literal = false
	}
	switch {
	case writesStatic && writesGenerator:
		l.breaksBuild(l.Anchor, "metadata and generateMetadata are both exported")
	case module.Client && (writesStatic || writesGenerator):
		l.breaksBuild(l.Anchor, l.Export+" is exported from a 'use client' file")
	}
	l.value = in.Data(l.value)
	properties, _ := l.value.Properties()
	for _, p := range properties {
		l.Keys = append(l.Keys, p.Key)
	}
	l.doubts, l.hazardous = slices.Concat(l.doubts, a.changedImports(v, module), in.Assumed()), in.MayHaveThrown()
	return l
}

var componentName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^export default (?:async )?function (\w+)\(`)
})

// plainComponent finds the name of a component that is written in the usual way, without parsing.
func plainComponent(file, text string) (source.Span, bool) {
	start := strings.Index(text, "\nexport default ") + 1
	name := componentName().FindStringSubmatchIndex(text[start:])
	if name == nil || strings.Count(text, "export default") > 1 {
		return source.Span{}, false
	}
	return source.Span{File: file, Start: start + name[2], End: start + name[3]}, true
}

// skim describes a file that never spells a metadata export, which spares parsing most of a large app.
func (a *adapter) skim(v *index.View, l *nextfacts.Layer) (done bool) {
	own := a.walker.Outline(v, l.File)
	if own.Hints&components.HintExports != 0 || modules.IsMarkdown(l.File) {
		return false
	}
	l.Client = own.Client
	l.Anchor, done = plainComponent(l.File, v.Read(l.File).Text)
	return done
}

func (l *layer) breaksBuild(span source.Span, clause string) {
	l.buildErrors = append(l.buildErrors, facts.Step{Span: span, Note: clause})
	l.doubts = append(l.doubts, facts.Doubtf(reason.BuildBroken, span, "the build fails: %s", clause))
}

func (l *layer) generate(called eval.Outcome) {
	l.Export, l.value, l.waits = "generateMetadata", called.Value.Awaited(), called.Waited
	l.value.Literal = false
	l.called.Add(called.Effects, l.File, true)
}

// resolvedSoFar is the `parent` argument of generateMetadata.
func (m *merger) resolvedSoFar(in *eval.Interpreter, anchor source.Span) eval.Value {
	why := facts.Doubtf(reason.NotEvaluable, anchor, "this part of the parent's metadata is not evaluated")
	parent := in.NewOpenObject(why)
	if m.description.Present {
		in.Assign(parent, "description", eval.Text(m.description.Value, m.description.Doubts...))
	}
	if m.title.Present {
		absolute := eval.Property{Key: "absolute", Value: eval.Text(m.title.Value, m.title.Doubts...)}
		in.Assign(parent, "title", in.NewOpenObject(why, absolute))
	}
	for _, key := range []string{"title", "description", "robots", "alternates", "openGraph"} {
		if !m.written[key] {
			in.Assign(parent, key, null)
		}
	}
	return parent
}

// changedImports finds top-level code that changes a value of another module, which helpers there would then see.
func (a *adapter) changedImports(v *index.View, module *modules.Module) (doubts []facts.Doubt) {
	files := []*modules.Module{module}
	for statement := range module.Root.All("import_statement") {
		specifier, _ := module.StringValue(statement.Field("source"))
		if statement.Child("import_clause") != nil {
			continue
		}
		if file := a.resolver.Resolve(v, module.Path, specifier).File; modules.IsCode(file) {
			files = append(files, modules.Load(v, file))
		}
	}
	for _, file := range files {
		for name, write := range file.ImportsChangedOnLoad() {
			if a.resolver.Resolve(v, file.Path, file.Bindings[name].From).File != "" {
				why := facts.Doubtf(reason.Mutated, file.Span(write.Node), "%s may change the imported %s", path.Base(file.Path), name)
				doubts = append(doubts, why)
			}
		}
	}
	return doubts
}

// silence is the evidence that a layer leaves a key alone.
func (l *layer) silence(key string) facts.Evidence {
	switch {
	case l.value.Imported:
		shared := facts.Doubtf(reason.SharedMetadata, l.Anchor,
			"the metadata that %s imports has no %s, and other routes may share it", path.Base(l.File), key)
		return facts.Evidence{Provenance: facts.Candidate, Doubts: []facts.Doubt{shared}}
	case l.value.Literal:
		return facts.Evidence{Provenance: facts.Exact}
	}
	return facts.Evidence{Provenance: facts.File}
}

// evidence says where a value of the layer comes from; near is its key.
func (l *layer) evidence(value eval.Value, near source.Span, note string) facts.Evidence {
	if near.File != l.File {
		near = l.Anchor
	}
	evidence := head.EvidenceOf(value, near, note)
	if value.Kind == eval.Undefined && value.Placeless() && evidence.Provenance == facts.Exact {
		evidence.Provenance = facts.Absent
	}
	return evidence
}
