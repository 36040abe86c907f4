package htmldoc

import (
	"strconv"
	"strings"
)

// Refresh is a <meta http-equiv="refresh"> that leads to another URL.
type Refresh struct {
	Seconds float64
	URL     string
	Tag     *Tag
}

// Refresh returns the first refresh that names a URL, or nil. One inside <noscript> is a fallback, and is passed over.
func (d *Document) Refresh() *Refresh {
	for _, meta := range d.Metas {
		if meta.InNoscript || !strings.EqualFold(meta.Value("http-equiv"), "refresh") {
			continue
		}
		content := meta.Value("content")
		target := strings.TrimLeft(content, "0123456789.")
		seconds, err := strconv.ParseFloat(content[:len(content)-len(target)], 64)
		target = strings.TrimLeft(target, ";,"+space)
		if key, value, found := strings.Cut(target, "="); found && strings.EqualFold(strings.TrimSpace(key), "url") {
			target = value
		}
		if target = strings.Trim(target, `'"`+space); err == nil && target != "" {
			return &Refresh{Seconds: seconds, URL: target, Tag: meta}
		}
	}
	return nil
}
