// Package models says what packages do, since their code is not read. Each model is small, answers only
// what it is sure of, and names the versions that it was checked against. At any other version its
// results are the best reading, and no promise.
package models

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/internal/npm"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Function answers a call of one export of a package.
type Function func(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value

// Model is what is known of a package.
type Model struct {
	// Package is its name on npm, or "" for what Node.js itself offers and what holds at any version.
	Package string
	// Checked lists the versions that it was checked against: a major such as "4", or before 1.0 a minor such as "0.3".
	Checked []string
	// Functions is keyed as eval names an import: "gray-matter#default", "lodash#merge" or "new github-slugger#default".
	Functions map[string]Function
	// Module may supply a module that the package generates. It is asked only if the site depends on the package.
	Module func(site *Site, in *eval.Interpreter, importer, specifier string) (eval.Value, bool)
}

// Site is the folder that a build runs in, with the evaluator of its code.
type Site struct {
	Root      string
	Evaluator *eval.Evaluator
	Resolver  *modules.Resolver
	// Loaders, if set before any use, says what the bundler does with Markdown.
	Loaders func(v *index.View) Loaders
	// generators lists the models that may supply a module here.
	generators index.Single[[]*Model]
	unchecked  index.Query[modelAt, *facts.Doubt]
	shared     sync.Map
}

// NewSite returns a site whose evaluator knows the packages. The host is asked first.
func NewSite(root string, host eval.Host) *Site {
	s := &Site{Root: root, Resolver: host.Resolver}
	s.generators = index.NewSingle(s.findGenerators).StopAtEqual()
	s.unchecked = index.NewQuery(s.versionDoubt).StopAtEqual()
	own := host
	host.Locate = locate
	host.Call = func(in *eval.Interpreter, callee eval.Value, arguments []eval.Value) (eval.Value, bool) {
		if own.Call != nil {
			if result, ok := own.Call(in, callee, arguments); ok {
				return result, true
			}
		}
		return s.call(in, callee, arguments)
	}
	host.Module = func(in *eval.Interpreter, importer, specifier string) (eval.Value, bool) {
		if own.Module != nil {
			if exports, ok := own.Module(in, importer, specifier); ok {
				return exports, true
			}
		}
		return s.module(in, importer, specifier)
	}
	host.Foreign = func(name string) (eval.Value, bool) {
		if value, ok := constant(name); ok || own.Foreign == nil {
			return value, ok
		}
		return own.Foreign(name)
	}
	if host.File == nil {
		host.File = s.proseModule
	}
	s.Evaluator = eval.New(host)
	return s
}

// NewEvaluator returns the evaluator of a new Site.
func NewEvaluator(root string, host eval.Host) *eval.Evaluator { return NewSite(root, host).Evaluator }

type modelled struct {
	model *Model
	call  Function
}

var (
	functionsOnce sync.Once
	functions     map[string]modelled
)

func functionNamed(name string) (modelled, bool) {
	functionsOnce.Do(func() {
		functions = map[string]modelled{}
		for _, model := range All() {
			for key, call := range model.Functions {
				functions[key] = modelled{model, call}
			}
		}
	})
	if strings.HasSuffix(name, "#") { // What require() gives is the default export.
		name += "default"
	}
	found, ok := functions[strings.Replace(name, ".js#", "#", 1)]
	return found, ok
}

func (s *Site) call(in *eval.Interpreter, callee eval.Value, arguments []eval.Value) (eval.Value, bool) {
	function, ok := functionNamed(callee.Name())
	if !ok {
		return eval.Value{}, false
	}
	s.Use(in, function.model)
	return function.call(s, in, arguments), true
}

func (s *Site) findGenerators(v *index.View) (found []*Model) {
	for _, model := range All() {
		for manifest := range npm.Above(v, s.Root) {
			if model.Module != nil && manifest.Depends(model.Package) && !slices.Contains(found, model) {
				found = append(found, model)
			}
		}
	}
	return found
}

func (s *Site) module(in *eval.Interpreter, importer, specifier string) (eval.Value, bool) {
	for _, model := range s.generators.Get(in.View()) {
		if exports, ok := model.Module(s, in, importer, specifier); ok {
			s.Use(in, model)
			return exports, true
		}
	}
	return eval.Value{}, false
}

// Use records that an evaluation rests on a model.
func (s *Site) Use(in *eval.Interpreter, model *Model) {
	why := s.Unchecked(in.View(), model)
	// A package of the workspace has dependencies of its own.
	if caller := in.Here().File; why != nil && caller != "" && !source.Within(caller, s.Root) {
		why = s.unchecked.Get(in.View(), modelAt{model, path.Dir(caller)})
	}
	if why != nil {
		in.Assume(*why)
	}
}

// modelAt is a model as the code of a folder uses it.
type modelAt struct {
	*Model
	dir string
}

// Unchecked says why a model may not hold for the site's version of its package, or is nil.
func (s *Site) Unchecked(v *index.View, model *Model) *facts.Doubt {
	if model.Package == "" {
		return nil
	}
	return s.unchecked.Get(v, modelAt{model, s.Root})
}

// Major returns the major version of a package that the site depends on, or 0.
func (s *Site) Major(v *index.View, name string) int {
	version, _ := npm.VersionOf(v, s.Root, name)
	return version.Major
}

func (s *Site) versionDoubt(v *index.View, model modelAt) *facts.Doubt {
	version, known := npm.VersionOf(v, model.dir, model.Package)
	line := strconv.Itoa(version.Major)
	if version.Major == 0 {
		line += "." + strconv.Itoa(version.Minor)
	}
	why := &facts.Doubt{Code: reason.PackageVersion, Span: source.Span{File: path.Join(s.Root, "package.json")}}
	switch {
	case !known:
		why.Text = "package.json does not settle the version of " + model.Package
	case !slices.Contains(model.Checked, line):
		why.Text = fmt.Sprintf("the model of %s was checked against %s, not %s", model.Package, strings.Join(model.Checked, ", "), line)
	default:
		return nil
	}
	return why
}

// Shared is work of a model that all evaluations of a site share, such as listing a collection. Declare each in a variable.
type Shared[K comparable] struct {
	Compute func(site *Site, in *eval.Interpreter, key K) eval.Value
}

// Get returns the result for a key, which no code can change.
func (work *Shared[K]) Get(site *Site, in *eval.Interpreter, key K) eval.Value {
	query, ok := site.shared.Load(work)
	if !ok {
		query, _ = site.shared.LoadOrStore(work, eval.NewShared(site.Evaluator, func(in *eval.Interpreter, key K) eval.Value {
			return work.Compute(site, in, key)
		}))
	}
	return query.(eval.Shared[K]).Get(in, key)
}

var undefined = eval.Value{Kind: eval.Undefined}

func text(written string) eval.Value { return eval.Text(facts.Text(written)) }

func unknown(in *eval.Interpreter, format string, arguments ...any) eval.Value {
	return eval.Doubtful(doubt(in, format, arguments...))
}

func doubt(in *eval.Interpreter, format string, arguments ...any) facts.Doubt {
	return facts.Doubtf(reason.NotEvaluable, in.Here(), format, arguments...)
}
