package reason

// Reasons that concern a workspace or its suppressions.
var (
	TooManyFiles = define("too_many_files",
		"The workspace holds more than 200,000 files that git does not ignore.",
		"Point geo-lsp at the site's own folder, or add generated folders to .gitignore.")
	NotAFolder = define("not_a_folder",
		"The path to analyse does not exist or is not a folder.",
		"Give the folder that holds the site or the repository.")
	SuppressionExpired = define("suppression_expired",
		"A suppression is past its date and no longer silences anything.",
		"Fix the finding and remove the suppression, or give it a later date.")
	SuppressionUnused = define("suppression_unused",
		"A suppression silences no finding.",
		"Remove it. A comment silences only the line after it.")
	SuppressionInvalid = define("suppression_invalid",
		"A geo-ignore comment names no known check or gives no reason, so it silences nothing.",
		"Write `geo-ignore CHECK: reason`, with a name from `geo-lsp rules`.")
)
