package fixes

// Aspect is the part of a response that an expectation is about.
type Aspect string

// The aspects. Each says what the expectation's Value is.
const (
	HasLang      Aspect = "lang"          // the page's lang
	HasCanonical Aspect = "canonical"     // the page's canonical URL, whose target must answer 200 and be indexable
	IsIndexable  Aspect = "indexable"     // unused
	Answers      Aspect = "answers"       // unused: the page only has to answer 200
	Lists        Aspect = "lists"         // a URL that the sitemap lists
	Omits        Aspect = "omits"         // a URL that the sitemap does not list
	NamesSitemap Aspect = "names_sitemap" // a URL on a Sitemap line of robots.txt
	Allows       Aspect = "allows"        // a crawler that robots.txt lets fetch the home page
	Blocks       Aspect = "blocks"        // a crawler that it does not
	ServesJSON   Aspect = "serves_json"   // the body of a file served as application/json
)

// Expectation is a planned value at a URL, which must also answer 200.
type Expectation struct {
	// Path is the URL path to request.
	Path   string
	Aspect Aspect
	Value  string
}
