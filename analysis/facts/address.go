package facts

import (
	"fmt"
	"net"
	"net/url"
	"path"
	"strings"

	"geo-lsp/analysis/config"
)

// Address is a URL taken apart, as far as it is known.
type Address struct {
	// Origin is the scheme and host in lower case, or "" if they are unknown or not written.
	Origin string
	// Path is the path with its query, or "" if it is unknown.
	Path string
	// Relative is set when the URL is known not to start with a scheme.
	Relative bool
}

// Locate takes apart a URL that the site serves. A relative one is resolved against the path from, or against "/".
func Locate(site *Site, address Text, from string) Address {
	text, _, _ := strings.Cut(strings.TrimSpace(string(address)), "#")
	if rest, ok := strings.CutPrefix(text, Hole); ok {
		return Address{Path: afterUnknownOrigin(site, strings.TrimLeft(rest, Hole))}
	}
	scheme, rest := cutScheme(text)
	rest, hasHost := strings.CutPrefix(rest, "//")
	switch {
	case !hasHost && scheme == "":
		return Address{Path: resolve(from, text), Relative: true}
	case !hasHost:
		return Address{Origin: scheme + ":"}
	}

	end := strings.IndexAny(rest, "/?")
	if end < 0 {
		end = len(rest)
	}
	host, rest := strings.ToLower(rest[:end]), rest[end:]
	if !Text(host).Whole() {
		return Address{Path: afterUnknownOrigin(site, rest), Relative: scheme == ""}
	}
	found := Address{Origin: originOf(scheme, host), Relative: scheme == ""}
	if Text(rest).Whole() {
		found.Path = rooted(rest)
	}
	return found
}

// PathOf returns the URL path that an address names on the site. It is false if
// the path is unknown or lies off site.origin. Without that setting, any host is the site's.
func PathOf(site *Site, cfg *config.Config, address Text) (string, bool) {
	found := Locate(site, address, "/")
	return found.Path, found.Path != "" && !found.Foreign(cfg)
}

// RouteKey is the same for every spelling of a page's path: with or without a
// trailing slash, ".html", "index", percent-encoding or a query.
func RouteKey(urlPath string) string {
	key, _, _ := strings.Cut(urlPath, "?")
	if decoded, err := url.PathUnescape(key); err == nil {
		key = decoded
	}
	if ext := path.Ext(key); ext == ".html" || ext == ".htm" {
		key = strings.TrimSuffix(strings.TrimSuffix(key, ext), "/index")
	}
	if len(key) > 1 && key[0] == '/' && key[1] != '/' {
		return strings.TrimRight(key, "/")
	}
	return "/" + strings.Trim(key, "/")
}

// Foreign reports whether the address is known to lie off the site.
func (a Address) Foreign(cfg *config.Config) bool {
	if a.Origin == "" {
		return false
	}
	scheme, host, _ := strings.Cut(a.Origin, "://")
	if scheme != "http" && scheme != "https" {
		return true
	}
	if cfg.Site.Origin == "" || cfg.Site.Origin == a.Origin {
		return false
	}
	ownScheme, ownHost, _ := strings.Cut(strings.ToLower(cfg.Site.Origin), "://")
	if a.Relative {
		return host != ownHost
	}
	return a.Origin != originOf(ownScheme, ownHost)
}

// Loopback reports whether the address names the visitor's own machine.
func (a Address) Loopback() bool {
	parsed, err := url.Parse(a.Origin)
	if err != nil {
		return false
	}
	host := parsed.Hostname()
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func rooted(urlPath string) string {
	if strings.HasPrefix(urlPath, "/") {
		return urlPath
	}
	return "/" + urlPath
}

func cutScheme(text string) (scheme, rest string) {
	end := strings.IndexAny(text, ":/?"+Hole)
	if end <= 0 || text[end] != ':' {
		return "", text
	}
	return strings.ToLower(text[:end]), text[end+1:]
}

func originOf(scheme, host string) string {
	if scheme == "http" {
		return "http://" + strings.TrimSuffix(host, ":80")
	}
	if scheme == "" {
		scheme = "https"
	}
	return scheme + "://" + strings.TrimSuffix(host, ":443")
}

// afterUnknownOrigin returns the path that follows an unknown origin, which may itself end with the base path.
func afterUnknownOrigin(site *Site, rest string) string {
	switch {
	case !strings.HasPrefix(rest, "/") || !Text(rest).Whole():
		return ""
	case site.BasePath == "" || strings.HasPrefix(rest+"/", site.BasePath+"/"):
		return rest
	case rest == "/" && !site.TrailingSlash:
		return site.BasePath
	}
	return site.BasePath + rest
}

// resolve returns the path and query that a relative reference names from a page, or "" if that is unknown.
func resolve(from, reference string) string {
	if !Text(reference).Whole() {
		return ""
	}
	if IsPlainPath(reference) {
		return reference
	}
	base, err := url.Parse(rooted(from))
	if err != nil {
		return ""
	}
	// Browsers read a backslash as a slash.
	target, err := base.Parse(strings.ReplaceAll(reference, `\`, "/"))
	if err != nil {
		return ""
	}
	return target.RequestURI()
}

// IsPlainPath reports whether a reference is a path from the root that no reader of URLs would spell otherwise.
func IsPlainPath(reference string) bool {
	for i := range len(reference) {
		switch c := reference[i]; {
		case c == '/' && (i == 0 || reference[i-1] != '/'):
		case i == 0, c == '.' && reference[i-1] == '/':
			return false
		case c|0x20 >= 'a' && c|0x20 <= 'z', c >= '0' && c <= '9', c == '-', c == '_', c == '.':
		default:
			return false
		}
	}
	return reference != ""
}

// Home returns the URL path of the site's home page.
func (s *Site) Home() string { return afterUnknownOrigin(s, "/") }

// IsUnknownURL reports whether nothing is known of a URL but perhaps its scheme.
func (t Text) IsUnknownURL() bool {
	_, rest := cutScheme(string(t))
	return strings.Trim(strings.TrimPrefix(rest, "//"), Hole) == ""
}

// EscapePath percent-encodes what a URL may not hold, and leaves alone what is encoded already.
func EscapePath(urlPath string) string {
	var out strings.Builder
	for i := range len(urlPath) {
		c := urlPath[i]
		escape := c <= ' ' || c > '~' || strings.IndexByte("\"#<>?\\^`{|}", c) >= 0
		if c == '%' {
			_, err := url.PathUnescape(urlPath[i:min(i+3, len(urlPath))])
			escape = err != nil
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
