package reason

// Reasons why a command did not run.
var (
	Usage = define("usage",
		"The command line has an unknown command, flag or value, or lacks an argument.",
		"Run the command with --help.")
	Interrupted = define("interrupted",
		"A signal stopped the command before it finished.",
		"Run the command again.")
)
