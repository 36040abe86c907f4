package reason

// Reasons why the language server refuses an action.
var (
	UnsavedChanges = define("unsaved_changes",
		"A file that a fix edits or relies on differs, in the editor, from the disk.",
		"Nothing was written. Save the file, or reload it if it changed outside the editor, then pick the fix again.")
	EditRefused = define("edit_refused",
		"The editor did not take a suggested edit.",
		"Ask for the quick fixes again, or make the change from the finding's contract.")
)
