package reason

// Reasons why a file could not be used.
var (
	InternalError = define("internal_error",
		"geo-lsp itself failed.",
		"Run the command again; if it fails the same way, report the message with the input that caused it.")
	FileUnreadable = define("file_unreadable",
		"A file exists but could not be read.",
		"Make it a regular file inside the repository that your user may read.")
	FileTooLarge = define("file_too_large",
		"A file is larger than the limit for its kind.",
		"Split the file, or move generated data out of it.")
	FileNotText = define("file_not_text",
		"A file holds binary bytes or UTF-16 where text was expected.",
		"Save the file as UTF-8.")
	NestingTooDeep = define("nesting_too_deep",
		"A file nests more than 500 levels deep.",
		"Flatten the file's structure.")
	SyntaxError = define("syntax_error",
		"The code that supplies the value does not parse.",
		"Finish the edit or correct the syntax.")
)
