package nextjs

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
)

// harmlessPlugins leave the routing of pages and their robots and Link headers alone.
var harmlessPlugins = []string{
	"@next/bundle-analyzer", "@next/mdx", "@content-collections/next", "@sentry/nextjs", "@vanilla-extract/next-plugin",
	"@serwist/next", "fumadocs-mdx", "next-contentlayer", "next-contentlayer2", "next-intl",
}

// pluginKey marks an object as having passed through a plugin. As a property, the mark survives a spread.
const pluginKey = "\x00plugin:"

// applyPlugin takes a function from a package to return the config that it is
// given. A factory cannot be told from a plugin, so the result may itself be called.
func applyPlugin(in *eval.Interpreter, callee eval.Value, arguments []eval.Value) (eval.Value, bool) {
	var marks []eval.Property
	if specifier, _, imported := strings.Cut(callee.Name(), "#"); imported && !isNodeModule(specifier) {
		marks = append(marks, eval.Property{Key: pluginKey + modules.PackageName(specifier), Value: eval.Bool(true), Span: in.Here()})
	}
	if callee.Kind == eval.Object {
		marks = pluginMarks(callee)
	}
	if len(marks) == 0 {
		return eval.Value{}, false
	}
	config := eval.Arguments(arguments).At(0)
	if config.Kind == eval.Function {
		config = in.Invoke(config, phaseArguments(in)...)
	}
	config = config.Awaited()
	switch {
	case config.Kind == eval.Object || config.Kind == eval.Unknown:
		return in.Extend(config, marks...), true
	case len(arguments) <= 1 && slices.Contains(harmlessPlugins, marks[0].Key[len(pluginKey):]):
		return in.NewObject(marks...), true
	}
	// The result may be a plugin, or any other value.
	return in.NewOpenObject(doubt(reason.RuntimeData, in.Here(), "the value comes from the package %q", marks[0].Key[len(pluginKey):]), marks...), true
}

func isNodeModule(specifier string) bool {
	return slices.Contains([]string{"path", "fs", "url", "os", "module", "process", "child_process", "crypto"}, modules.PackageName(specifier))
}

func pluginMarks(config eval.Value) []eval.Property {
	properties, _ := config.Properties()
	return slices.DeleteFunc(properties, func(p eval.Property) bool { return !strings.HasPrefix(p.Key, pluginKey) })
}

func (s *settings) readPlugins(config eval.Value) {
	for _, mark := range pluginMarks(config) {
		switch name := mark.Key[len(pluginKey):]; {
		case name == "fumadocs-mdx":
			s.extensions = append(s.extensions, "mdx", "md")
		case !slices.Contains(harmlessPlugins, name):
			s.doubts = append(s.doubts, doubt(reason.ConfigUnreadable, mark.Span, "the plugin %s may add redirects, rewrites or headers", name))
		}
	}
}

// phaseArguments are what a config in the form of a function is called with.
func phaseArguments(in *eval.Interpreter) []eval.Value {
	defaults := in.NewObject(eval.Property{Key: "defaultConfig", Value: in.NewObject()})
	phase := eval.Either([]facts.Doubt{doubt(reason.Conditional, in.Here(), "the config differs between the build and the server")},
		eval.Text("phase-production-build"), eval.Text("phase-production-server"))
	return []eval.Value{phase, defaults}
}

func phaseConstant(name string) (eval.Value, bool) {
	_, constant, found := strings.Cut(name, "#PHASE_")
	if !found || !strings.HasPrefix(name, "next/constants") {
		return eval.Value{}, false
	}
	return eval.Text(facts.Text("phase-" + strings.ReplaceAll(strings.ToLower(constant), "_", "-"))), true
}
