package modules

import (
	"strings"

	"geo-lsp/analysis/source"
)

// codeOfMDX blanks all but the import and export blocks of an MDX file, keeping every offset.
func codeOfMDX(text string) string { return keepOfMDX(text, true) }

// ProseOfMDX blanks the imports, exports and code samples of an MDX file, keeping every offset.
func ProseOfMDX(text string) string { return keepOfMDX(text, false) }

func keepOfMDX(text string, wantCode bool) string {
	var out strings.Builder
	var fence string
	inCode, blockStart, depth := false, true, 0
	for line := range strings.Lines(text) {
		bare := strings.TrimPrefix(line, source.BOM)
		trimmed := strings.TrimSpace(bare)
		inSample := fence != ""
		switch {
		case inSample:
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case inCode:
			// A blank line ends the block only where the code so far is complete.
			inCode = trimmed != "" || depth > 0
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			fence, inSample = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))], true
		case blockStart && (strings.HasPrefix(bare, "import ") || strings.HasPrefix(bare, "export ")):
			inCode, depth = true, 0
		}
		depth += countAny(line, "{[(") - countAny(line, "}])")
		blockStart = trimmed == "" || inSample || trimmed == "---" || strings.HasPrefix(trimmed, "#")
		if inCode == wantCode && !inSample {
			out.WriteString(line)
		} else {
			out.WriteString(strings.Repeat(" ", len(line)-1) + "\n")
		}
	}
	return out.String()
}

func countAny(text, characters string) (count int) {
	for _, character := range characters {
		count += strings.Count(text, string(character))
	}
	return count
}
