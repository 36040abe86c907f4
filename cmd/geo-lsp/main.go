// Command geo-lsp predicts from source what crawlers will be served, shows the
// faults and offers verified fixes, as a language server and on the command line.
package main

import (
	"os"

	"geo-lsp/cmd/geo-lsp/internal/cli"
)

// version is set by the linker in a release.
var version = "dev"

func main() { os.Exit(cli.Run(version, os.Args[1:])) }
