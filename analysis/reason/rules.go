package reason

// Reasons why a check could not be evaluated although its facts are known.
var (
	OriginUndeclared = define("origin_undeclared",
		"The site's public origin is needed, and it is never inferred.",
		"Set `site.origin` in geo.config.json; `geo-lsp init` suggests a value.")
	ServedInSubfolder = define("served_in_subfolder",
		"A static site seems to be published in a folder of its host, so its URLs cannot be matched to its files.",
		"Scan the published site instead: `geo-lsp check URL`.")
)
