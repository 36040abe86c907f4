package models

import (
	"path"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/npm"
)

// veliteZod is the copy of zod that Velite carries.
const veliteZod Zod = 3

func veliteModule(site *Site, in *eval.Interpreter, importer, specifier string) (eval.Value, bool) {
	if specifier == "velite" {
		same := eval.Native(func(_ *eval.Interpreter, arguments eval.Arguments) eval.Value { return arguments.At(0) })
		define := eval.Native(func(in *eval.Interpreter, arguments eval.Arguments) eval.Value { return in.Extend(arguments.At(0)) })
		return in.NewOpenObject(doubt(in, "the value comes from the package \"velite\""),
			prop("s", veliteZod.Namespace(in, veliteSchemas(site)...)), prop("z", veliteZod.Namespace(in)),
			prop("defineConfig", define), prop("defineCollection", define), prop("defineSchema", same)), true
	}
	if !site.generates(in, importer, specifier, ".velite") {
		return eval.Value{}, false
	}
	return veliteExports.Get(site, in, struct{}{}), true
}

func veliteSchemas(site *Site) []eval.Property {
	kind := func(name string, parse func(p *Parsing, input, options eval.Value) eval.Value) eval.Property {
		return prop(name, eval.Native(func(_ *eval.Interpreter, arguments eval.Arguments) eval.Value {
			return veliteZod.Schema(func(p *Parsing, input eval.Value) eval.Value { return parse(p, input, arguments.At(0)) })
		}))
	}
	body := func(p *Parsing, input, _ eval.Value) eval.Value {
		if input.Kind != eval.Undefined || !content.IsProse(p.File) {
			return p.In.Unsure(input)
		}
		return Body(p.In, p.File)
	}
	measured := func(p *Parsing, _, _ eval.Value) eval.Value {
		return unknown(p.In, "what Velite makes of the body of %s is not evaluated", p.File)
	}
	word := func(p *Parsing, input, _ eval.Value) eval.Value { return p.Expect(eval.String, input) }
	asset := func(p *Parsing, input, _ eval.Value) eval.Value {
		if name, _ := p.In.Whole(p.Expect(eval.String, input)); !p.In.View().IsFile(path.Join(path.Dir(p.File), name)) {
			p.unsure()
		}
		return unknown(p.In, "Velite names a copied file after its hash").Derived(input)
	}
	return []eval.Property{
		kind("markdown", body),
		kind("mdx", body),
		kind("raw", body),
		kind("excerpt", measured),
		kind("metadata", measured),
		kind("toc", measured),
		kind("slug", word),
		kind("unique", word),
		kind("image", asset),
		kind("file", func(p *Parsing, input, options eval.Value) eval.Value {
			if name, _ := p.In.Whole(input); options.Kind == eval.Undefined && (path.IsAbs(name) || strings.HasPrefix(name, "http")) {
				return input
			}
			return asset(p, input, options)
		}),
		kind("isodate", func(p *Parsing, input, _ eval.Value) eval.Value { return isoDate(p, input) }),
		kind("path", func(p *Parsing, _, options eval.Value) eval.Value {
			if len(p.Context) == 0 || options.Get("removeIndex").Vague() {
				return p.In.Unsure(options)
			}
			root, _ := site.File(p.In, p.Context[0].Value.Get("config").Get("root"))
			name := stem(strings.TrimPrefix(p.File, root+"/"))
			if remove := options.Get("removeIndex"); remove.Kind != eval.Boolean || eval.IsTrue(remove) {
				name = strings.TrimSuffix(name, "/index")
			}
			return text(name)
		}),
	}
}

var veliteExports = Shared[struct{}]{func(site *Site, in *eval.Interpreter, _ struct{}) eval.Value {
	config := site.configExport(in, "velite.config", "default")
	root, inside := site.folder(in, config.Get("root"), "content")
	defined, open := config.Get("collections").Properties()
	if !inside || open != nil || config.Get("loaders").Kind != eval.Undefined {
		return unknown(in, "Velite's config is not evaluated").Derived(config)
	}
	collections := map[string]*collection{}
	for _, each := range defined {
		if patterns, known := Texts(in, each.Value.Get("pattern")); known {
			v := &veliteCollection{site, root, each.Value.Get("schema")}
			collections[each.Key] = &collection{root, append(patterns, "!**/_*"), v.read}
		}
	}
	exports := onDemand(func(in *eval.Interpreter, name string) (eval.Value, bool) {
		if collections[name] == nil {
			return eval.Value{}, false
		}
		if eval.IsFalse(config.Get("collections").Get(name).Get("single")) {
			return collections[name].documents(site, in), true
		}
		return only(in, collections[name].documents(site, in)), true
	})
	if prepare := config.Get("prepare"); prepare.Kind != eval.Undefined {
		return velitePrepared(in, prepare, exports, defined)
	}
	return exports
}}

// velitePrepared runs the hook that may change all collections, on copies of their documents.
func velitePrepared(in *eval.Interpreter, prepare, exports eval.Value, defined []eval.Property) eval.Value {
	for i, each := range defined {
		defined[i].Value = stored(in, in.Member(exports, each.Key), 0)
	}
	all := in.NewRecord(defined...)
	if result := in.Invoke(prepare, all, harmless(nil, in, nil)).Awaited(); result.Kind == eval.Boolean && eval.IsFalse(result) {
		return unknown(in, "Velite's prepare hook writes the output itself")
	}
	return stored(in, all, 0)
}

type veliteCollection struct {
	site   *Site
	root   string
	schema eval.Value
}

type veliteRecord struct {
	*veliteCollection
	file  string
	index int
}

// read leaves out a record with a value of the wrong type, as Velite does with a warning.
func (c *veliteCollection) read(in *eval.Interpreter, name string) (items []eval.Item) {
	file := path.Join(c.root, name)
	for i, record := range veliteRecords(in, file) {
		p := c.parsing(in, file)
		document := p.With(c.schema, record.Value)
		if p.Fault != nil || eval.IsFalse(document) || c.isBeta(in) && veliteRefuses.Get(in.View(), veliteRecord{c, file, i}) {
			continue
		}
		if document.Vague() {
			p.unsure(document.Doubts()...)
		}
		items = append(items, gap(stored(in, document, 0), p.Unsure...)...)
	}
	return items
}

func veliteRecords(in *eval.Interpreter, file string) []eval.Item {
	data := dataOf(in, file, Dialect{Displaced: true})
	if data.Kind == eval.List {
		return data.Items()
	}
	return gap(data)
}

func (c *veliteCollection) parsing(in *eval.Interpreter, file string) *Parsing {
	why := doubt(in, "this part of Velite is not evaluated")
	meta := in.NewOpenObject(why, prop("path", text(Abs(file))), prop("dirname", text(Abs(path.Dir(file)))),
		prop("basename", text(path.Base(file))), prop("stem", text(stem(path.Base(file)))), prop("extname", text(path.Ext(file))),
		prop("content", Body(in, file)), prop("config", in.NewOpenObject(why, prop("root", text(Abs(c.root))))))
	return &Parsing{In: in, File: file, Context: []eval.Property{prop("meta", meta)}}
}

// isBeta reports a release that also leaves out a record that fails a validator, such as max().
func (c *veliteCollection) isBeta(in *eval.Interpreter) bool {
	for manifest := range npm.Above(in.View(), c.site.Root) {
		if written, ok := manifest.Range("velite"); ok {
			return strings.HasPrefix(written, "0.1.0-")
		}
	}
	return false
}

// veliteRefuses reads the strings of a record, so it is a query of its own, whose answer most keystrokes leave equal.
var veliteRefuses = index.NewQuery(func(v *index.View, record veliteRecord) bool {
	in := record.site.Evaluator.Start(v)
	p := record.parsing(in, record.file)
	p.exact = true
	in.Call(eval.Native(func(in *eval.Interpreter, _ eval.Arguments) eval.Value {
		if records := veliteRecords(in, record.file); record.index < len(records) {
			p.With(record.schema, records[record.index].Value)
		}
		return undefined
	}))
	return p.Fault != nil
}).StopAtEqual()
