package verify

import "geo-lsp/analysis"

// Configured returns the commands that a site names for V3, and the one for V4 if it has one.
func Configured(site *analysis.Site) (commands, servers []Command) {
	if command, ok := serveCommandOf(site); ok {
		servers = []Command{command}
	}
	return verifyCommandsOf(site), servers
}

// SharesServer reports whether a site's serve command is another's too, so that its answers may be that site's.
func SharesServer(snap *analysis.Snapshot, site *analysis.Site) bool { return sharesServer(snap, site) }
