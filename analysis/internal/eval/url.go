package eval

import (
	"cmp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
)

// URL is a parsed address, any part of which may be partly known.
type URL struct {
	Origin, Pathname, Search, Hash facts.Text
}

// Href returns the address as text.
func (u URL) Href() facts.Text {
	href := string(u.Origin + u.Pathname + u.Search + u.Hash)
	for strings.Contains(href, facts.Hole+facts.Hole) {
		href = strings.ReplaceAll(href, facts.Hole+facts.Hole, facts.Hole)
	}
	return facts.Text(href)
}

var unknownURL = URL{Origin: facts.Hole, Pathname: facts.Hole}

// holeWord stands in for a hole while an address is parsed.
const holeWord = "geo-lsp-unknown"

// ParseURL parses an address as `new URL` does. It reports false where that would throw.
// An address that starts with a hole is taken to start with an origin, perhaps with a path after it.
func ParseURL(text facts.Text, base *URL) (URL, bool) {
	if address, isPlain := plainURL(string(text), base); isPlain {
		return address, true
	}
	return parseInFull(text, base)
}

// plainURL takes apart an address that parsing would not change, which nearly all are.
func plainURL(text string, base *URL) (URL, bool) {
	if base != nil {
		return URL{Origin: base.Origin, Pathname: facts.Text(text)}, facts.IsPlainPath(text) && base.Origin != "" && base.Origin.Whole()
	}
	rest, secure := strings.CutPrefix(text, "https://")
	host, _, _ := strings.Cut(rest, "/")
	pathname := cmp.Or(rest[len(host):], "/")
	address := URL{Origin: facts.Text(text[:len(text)-len(rest)+len(host)]), Pathname: facts.Text(pathname)}
	return address, secure && isPlainHost(host) && facts.IsPlainPath(pathname)
}

// isPlainHost turns down what may be an IP address or Punycode.
func isPlainHost(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		isOdd := func(c rune) bool { return c != '-' && (c < 'a' || c > 'z') && (c < '0' || c > '9') }
		if label == "" || label[0] < 'a' || strings.ContainsFunc(label, isOdd) || strings.Contains(label, "--") {
			return false
		}
	}
	return true
}

func parseInFull(text facts.Text, base *URL) (URL, bool) {
	written, against := string(text), ""
	if rest, ok := strings.CutPrefix(written, facts.Hole); ok {
		if base != nil || !strings.HasPrefix(rest, "/") {
			return unknownURL, true
		}
		written = "https://" + facts.Hole + rest
	}
	if base != nil {
		if !strings.HasPrefix(written, "/") && !strings.Contains(written, "://") && !base.Pathname.Whole() {
			return URL{Origin: base.Origin, Pathname: facts.Hole}, true
		}
		against = string(base.Origin) + "/" + strings.TrimPrefix(string(base.Pathname+base.Search), "/")
		if !base.Origin.Whole() {
			against = "https://" + facts.Hole + strings.TrimPrefix(against, string(base.Origin))
		}
	}
	hide := func(text string) string { return strings.ReplaceAll(text, facts.Hole, holeWord) }
	parsed, err := whatwg.ParseRef(hide(against), hide(written))
	if err != nil {
		return unknownURL, !text.Whole()
	}
	if !parsed.IsSpecialScheme() || parsed.Username() != "" || strings.HasSuffix(written, "?") || strings.HasSuffix(written, "#") {
		return unknownURL, true
	}
	show := func(part string) facts.Text { return facts.Text(strings.ReplaceAll(part, holeWord, facts.Hole)) }
	address := URL{show(parsed.Protocol() + "//" + parsed.Host()), show(parsed.Pathname()), show(parsed.Search()), show(parsed.Hash())}
	if !address.Origin.Whole() {
		address.Origin = facts.Hole
		if strings.HasSuffix(written, facts.Hole) && address.Pathname == "/" {
			address.Pathname = facts.Hole
		}
	}
	return address, true
}

var urlParts = [...]string{"origin", "pathname", "search", "hash"}

// URL returns the address that a URL object holds.
func (v Value) URL() (URL, bool) {
	ref, ok := v.ref.(*object)
	if !ok || !ref.isURL {
		return URL{}, false
	}
	part := func(i int) facts.Text { return ref.properties[i].Value.AsText() }
	return URL{part(0), part(1), part(2), part(3)}, true
}

// NewURL returns a URL object; the doubts are for its unknown parts.
func (in *Interpreter) NewURL(address URL, doubts ...facts.Doubt) Value {
	ref := &object{birth: in.born(), isURL: true}
	for i, part := range []facts.Text{address.Origin, address.Pathname, address.Search, address.Hash} {
		ref.put(Property{Key: urlParts[i], Value: Text(part, doubts...)})
	}
	value := Value{Kind: Object, ref: ref}
	if !address.Href().Whole() {
		value.doubts = doubts
	}
	return value
}

// ExtendURL gives a URL that was just made further properties, which its clone() keeps.
func (*Interpreter) ExtendURL(address Value, properties ...Property) Value {
	for _, p := range properties {
		address.ref.(*object).put(p)
	}
	return address
}

func constructURL(in *Interpreter, arguments Arguments) Value {
	var base *URL
	if arguments.At(1).Kind != Undefined {
		address, ok := arguments[1].URL()
		if !ok {
			address, ok = ParseURL(arguments[1].AsText(), nil)
		}
		if !ok {
			return in.invalidURL()
		}
		base = &address
	}
	address, ok := ParseURL(arguments.At(0).AsText(), base)
	if !ok {
		return in.invalidURL()
	}
	if !address.Href().Whole() {
		in.hazards++
	}
	return in.NewURL(address, in.unknownFrom(arguments...).doubts...).from(arguments...)
}

func (in *Interpreter) invalidURL() Value {
	in.hazards++
	return Doubtful(in.doubt(reason.NotEvaluable, "%s throws, because the URL is not valid", in.quote(in.here))...)
}

func (in *Interpreter) urlMember(receiver Value, address URL, name string) Value {
	scheme, host, _ := strings.Cut(string(address.Origin), "//")
	switch _, own := receiver.Lookup(name); {
	case own:
		return receiver.Get(name)
	case name == "href":
		return Text(address.Href()).from(receiver)
	case name == "searchParams":
		return in.searchParams(receiver)
	case !address.Origin.Whole():
	case name == "protocol":
		return str(scheme).from(receiver)
	case name == "host", name == "hostname" && !strings.Contains(host, ":"):
		return str(host).from(receiver)
	}
	return in.unknownFrom(receiver)
}

// searchParams knows only that an empty query has no keys. Any other use makes the query unknown.
func (in *Interpreter) searchParams(owner Value) Value {
	why := in.doubt(reason.NotEvaluable, "searchParams is not evaluated")
	read := func(answer Value) Value {
		return Native(func(*Interpreter, Arguments) Value {
			if address, _ := owner.URL(); address.Search == "" {
				return answer
			}
			return Doubtful(why...)
		})
	}
	write := Native(func(in *Interpreter, _ Arguments) Value {
		in.Assign(owner, "search", Text(facts.Hole, why...))
		return undefined
	})
	return in.NewOpenObject(why[0], Property{Key: "get", Value: read(Value{Kind: Null})}, Property{Key: "has", Value: read(Bool(false))},
		Property{Key: "set", Value: write}, Property{Key: "append", Value: write},
		Property{Key: "delete", Value: write}, Property{Key: "sort", Value: write})
}

func (in *Interpreter) urlMethod(receiver Value, name string, arguments Arguments) Value {
	switch address, _ := receiver.URL(); name {
	case "toString", "toJSON":
		return Text(address.Href()).from(receiver)
	case "clone":
		return in.ExtendURL(in.NewURL(address, receiver.Doubts()...), receiver.ref.(*object).properties[len(urlParts):]...)
	}
	return in.unknownCall(in.unknownFrom(), arguments)
}

// afterURLChange keeps a part as assigned only where the setter would leave it as it is.
func (in *Interpreter) afterURLChange(ref *object, key string) {
	unknown := Text(facts.Hole, in.doubt(reason.Mutated, "the URL's %s is changed", key)...)
	written := ref.properties[ref.find(key)].Value.AsText()
	switch key {
	case "pathname":
		if parsed, _ := ParseURL("https://a.example"+written, nil); parsed.Pathname != written {
			ref.put(Property{Key: key, Value: unknown})
		}
	case "search", "hash":
		if written != "" {
			ref.put(Property{Key: key, Value: unknown})
		}
	case "href":
		ref.blur(unknown.doubts)
	default:
		ref.put(Property{Key: key, Value: unknown})
		ref.put(Property{Key: "origin", Value: unknown})
	}
}
