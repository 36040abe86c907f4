package reason

// Reasons why a check could not be evaluated although its facts are known.
var (
	OriginUndeclared = define("origin_undeclared",
		"The site's public origin is needed, and it is never inferred.",
		"Set `site.origin` in geo.config.json; `geo-lsp init` suggests a value.")
)
