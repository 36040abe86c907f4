package reason

// Reasons why a command did not run.
var (
	Usage = define("usage",
		"The command line has an unknown command, flag or value, or lacks an argument.",
		"Run the command with --help.")
	NoSite = define("no_site",
		"The folder holds no Next.js app, HTML page or other web project.",
		"Give the folder that holds the site. A folder that git ignores, or one of fixtures, is read only when it is given.")
	SeveralSites = define("several_sites",
		"The folder holds several sites, and the command needs one.",
		"Give that site's folder as DIR.")
	UnknownTopic = define("unknown_topic",
		"No rule, check, variant or reason code has that id.",
		"List the checks with `geo-lsp rules`.")
	BaselineInvalid = define("baseline_invalid",
		"A baseline file is missing, damaged, or cannot be written.",
		"Check the path, or record it again with `geo-lsp check --write-baseline FILE`.")
	BaselineTooNew = define("baseline_too_new",
		"A baseline file is written in a newer format than this geo-lsp reads.",
		"Upgrade geo-lsp.")
	Interrupted = define("interrupted",
		"A signal stopped the command before it finished.",
		"Run the command again.")
)
