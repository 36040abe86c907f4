package reason

// Reasons why a configuration is refused.
var (
	ConfigInvalid = define("config_invalid",
		"geo.config.json does not parse, or holds an unknown key or a bad value.",
		"Correct the file at the position given. `geo-lsp schema` prints every setting.")
	ConfigTooNew = define("config_too_new",
		"geo.config.json is written in a newer format than this geo-lsp reads.",
		"Upgrade geo-lsp.")
)
