package analysis

import (
	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
)

// adapters holds the constructor for each framework that source can be read for.
var adapters = map[facts.Framework]func(root string, cfg *config.Config) facts.Adapter{}
