package nextjs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
)

// harmlessPlugins leave the routing of pages and their robots and Link headers alone.
var harmlessPlugins = []string{
	"@next/bundle-analyzer", "@next/mdx", "@content-collections/next", "@sentry/nextjs", "@vanilla-extract/next-plugin",
	"@serwist/next", "fumadocs-mdx", "next-contentlayer", "next-contentlayer2", "next-intl", "nextra",
}

// pluginKey marks an object as having passed through a plugin. As a property, the mark survives a spread.
// That of a plugin for Markdown holds the options of its factory.
const pluginKey = "\x00plugin:"

// configKeys tell a config from the options of a plugin's factory, or of any other function.
var configKeys = strings.Fields(`
	allowedDevOrigins assetPrefix basePath cacheComponents cacheHandler compiler compress crossOrigin devIndicators distDir env
	eslint experimental generateBuildId generateEtags headers htmlLimitedBots i18n images logging modularizeImports output
	outputFileTracingExcludes outputFileTracingIncludes outputFileTracingRoot pageExtensions poweredByHeader
	productionBrowserSourceMaps publicRuntimeConfig reactCompiler reactStrictMode redirects rewrites sassOptions
	serverExternalPackages serverRuntimeConfig skipTrailingSlashRedirect staticPageGenerationTimeout swcMinify trailingSlash
	transpilePackages turbopack typedRoutes typescript webpack`)

// callInConfig answers the calls that next.config makes into Node and into packages.
func callInConfig(in *eval.Interpreter, callee eval.Value, arguments []eval.Value) (eval.Value, bool) {
	if joined, ok := joinFilePath(callee.Name(), arguments); ok {
		return joined, true
	}
	return applyPlugin(in, callee, arguments)
}

// applyPlugin takes a function from a package to return the config that it is
// given. A factory cannot be told from a plugin, so the result may itself be called.
func applyPlugin(in *eval.Interpreter, callee eval.Value, arguments eval.Arguments) (eval.Value, bool) {
	var marks []eval.Property
	if specifier, _, imported := strings.Cut(callee.Name(), "#"); imported && !isNodeModule(specifier) {
		mark := eval.Property{Key: pluginKey + modules.PackageName(specifier), Value: eval.Bool(true), Span: in.Here()}
		if specifier == "nextra" || specifier == "@next/mdx" {
			mark.Value = arguments.At(0)
		}
		marks = append(marks, mark)
		if modules.PackageName(specifier) == intlPackage {
			marks[0].Value = requestFileOption(arguments.At(0))
		}
	}
	if callee.Kind == eval.Object {
		marks = pluginMarks(callee)
	}
	if len(marks) == 0 {
		return eval.Value{}, false
	}
	if !slices.Contains(harmlessPlugins, marks[0].Key[len(pluginKey):]) {
		return applyUnlisted(in, callee, arguments, marks), true
	}
	config := settleConfig(in, arguments.At(0))
	if config.Kind == eval.Object || config.Vague() {
		return in.Extend(config, marks...), true
	}
	if len(arguments) <= 1 {
		return in.NewObject(marks...), true
	}
	return callee, true
}

// requestFileOption reads what the plugin of next-intl is given: a path, options, or nothing.
func requestFileOption(given eval.Value) eval.Value {
	if given.Kind == eval.Object {
		given = given.Get("requestConfig")
	}
	if eval.IsFalse(given) {
		return eval.Text("")
	}
	return given
}

// applyUnlisted gives the best reading of a function that may be a plugin, a composer of plugins or a merge of configs.
// Given no config, its result is as unknown as the function itself, and may be a plugin in turn.
func applyUnlisted(in *eval.Interpreter, callee eval.Value, arguments eval.Arguments, marks []eval.Property) eval.Value {
	configs := configsAmong(in, arguments, mergesConfigs().MatchString(callee.Name()))
	if len(configs) == 0 {
		return callee
	}
	var added []eval.Property
	var open []facts.Doubt
	for _, config := range configs[1:] {
		own, hidden := config.Properties()
		added, open = append(added, own...), append(open, hidden...)
	}
	// It may change the first in place, and its result may be dropped. Call survives a value that is read-only.
	in.Call(eval.Native(func(in *eval.Interpreter, _ eval.Arguments) eval.Value {
		for _, p := range slices.Concat(added, marks) {
			in.Assign(configs[0], p.Key, p.Value)
		}
		return null
	}))
	result := in.Extend(configs[0], append(added, marks...)...)
	if len(open) > 0 {
		known, _ := result.Properties()
		return in.NewOpenObject(open[0], known...)
	}
	return result
}

var mergesConfigs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)merge|defu|assign|extend|defaults`) })

// configsAmong picks the arguments that may be configs. Of a merge, all are.
func configsAmong(in *eval.Interpreter, arguments eval.Arguments, merges bool) (configs []eval.Value) {
	for i, argument := range arguments {
		if i == 0 {
			argument = settleConfig(in, argument)
		}
		own, open := argument.Properties()
		bare := len(configs) == 0 && argument.Kind == eval.Object && (len(own) == 0 || open != nil)
		if merges || bare || i == 0 && argument.Kind == eval.Unknown || slices.ContainsFunc(own, isConfigKey) {
			configs = append(configs, argument)
		}
	}
	return configs
}

func isConfigKey(p eval.Property) bool {
	return slices.Contains(configKeys, p.Key) || strings.HasPrefix(p.Key, pluginKey)
}

// settleConfig calls a config that is, or may be, a function, and waits for the result.
func settleConfig(in *eval.Interpreter, config eval.Value) eval.Value {
	config = config.Awaited()
	choices := slices.Clone(config.Choices())
	if !slices.ContainsFunc(choices, func(choice eval.Value) bool { return choice.Kind == eval.Function }) {
		return config
	}
	for i, choice := range choices {
		if choice.Kind == eval.Function {
			choices[i] = in.Call(choice, phaseArguments(in)...).Value.Awaited()
		}
	}
	return eval.Either(config.Doubts(), choices...)
}

func isNodeModule(specifier string) bool {
	builtins := []string{"path", "fs", "url", "os", "module", "process", "child_process", "crypto", "util"}
	return slices.Contains(builtins, modules.PackageName(specifier))
}

func pluginMarks(config eval.Value) []eval.Property {
	properties, _ := config.Properties()
	return slices.DeleteFunc(properties, func(p eval.Property) bool { return !strings.HasPrefix(p.Key, pluginKey) })
}

func (s *settings) readPlugins(config eval.Value) {
	for _, mark := range pluginMarks(config) {
		switch name := mark.Key[len(pluginKey):]; {
		case name == intlPackage:
			s.intlRequest = new(mark.Value.AsText())
		case name == "fumadocs-mdx":
			s.extensions = append(s.extensions, "mdx", "md")
		case !slices.Contains(harmlessPlugins, name):
			span := cmp.Or(mark.Span, wholeFile(s.file))
			s.doubts = append(s.doubts, facts.Doubtf(reason.ConfigUnreadable, span,
				"the plugin %s may add redirects, rewrites or headers", name))
		}
	}
}

// phaseArguments are what a config in the form of a function is called with.
func phaseArguments(in *eval.Interpreter) []eval.Value {
	defaults := in.NewObject(eval.Property{Key: "defaultConfig", Value: in.NewObject(
		eval.Property{Key: "pageExtensions", Value: listOfTexts(in, "tsx", "ts", "jsx", "js")})})
	phase := eval.Either([]facts.Doubt{facts.Doubtf(reason.Conditional, in.Here(), "the config differs between the build and the server")},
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
