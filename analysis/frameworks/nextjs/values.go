package nextjs

import "geo-lsp/analysis/internal/eval"

// asList treats a single value as a list of one, as Next.js does for many fields.
func asList(value eval.Value) []eval.Item {
	if value.Kind == eval.List || value.Vague() {
		return value.Items()
	}
	return []eval.Item{{Value: value}}
}
