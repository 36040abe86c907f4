package config

import (
	"strings"
	"testing"

	"geo-lsp/analysis/source"
)

func TestSetKeepsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"":         "{\n  \"version\": 1,\n  \"site\": {\n    \"language\": \"de\"\n  }\n}\n",
		"// later": "// later\n{\n  \"version\": 1,\n  \"site\": {\n    \"language\": \"de\"\n  }\n}\n",
		"{}":       "{\n  \"site\": {\n    \"language\": \"de\"\n  }\n}",

		`{"site": {"language": /* a */ "en"}}`: `{"site": {"language": /* a */ "de"}}`,
		`{ "site": { "private": true } }`:      `{ "site": { "private": true, "language": "de" } }`,
		`{"version": 1,}`:                      `{"version": 1, "site": { "language": "de" },}`,

		"{\n\t\"version\": 1 // one\n}":        "{\n\t\"version\": 1, // one\n\t\"site\": {\n\t\t\"language\": \"de\"\n\t}\n}",
		"{\n  \"site\": { // none\n  }\n}":     "{\n  \"site\": { // none\n    \"language\": \"de\"\n  }\n}",
		source.BOM + "{\r\n \"env\": {},\r\n}": source.BOM + "{\r\n \"env\": {},\r\n \"site\": {\r\n  \"language\": \"de\"\r\n },\r\n}",
	} {
		if got, err := Set(before, []string{"site", "language"}, "de"); got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", before, got, err, want)
		}
	}
}

func TestAppend(t *testing.T) {
	item := map[string]any{"rule": "a<b", "routes": []string{"/x", "/\"y\"\n"}}
	const written = `{ "routes": ["/x", "/\"y\"\n"], "rule": "a<b" }`
	for before, want := range map[string]string{
		`{"version": 1}`:                      `{"version": 1, "suppress": [ITEM]}`,
		`{"suppress": [1]}`:                   `{"suppress": [1, ITEM]}`,
		"{\n  \"suppress\": [\n    1\n  ]\n}": "{\n  \"suppress\": [\n    1,\n    ITEM\n  ]\n}",
	} {
		want = strings.Replace(want, "ITEM", written, 1)
		if got, err := Append(before, []string{"suppress"}, item); got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", before, got, err, want)
		}
	}
}

func TestEditsRefuseWhatTheyWouldDamage(t *testing.T) {
	for _, text := range []string{`{"routes": `, `{"routes": 1}`, `{"routes": {"exclude": "/a"}}`} {
		if got, err := Append(text, []string{"routes", "exclude"}, "/b"); err == nil {
			t.Errorf("%q became %q", text, got)
		}
	}
}
