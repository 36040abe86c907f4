package content_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

func TestFrontMatterHasPositionsHoweverItIsSaved(t *testing.T) {
	for _, text := range []string{
		"---\n# é\nseo:\n  title: Oil\n---\nProse",
		source.BOM + "---\r\nseo:\r\n  title: Oil\r\n---\r\nProse",
		"+++\n[seo]\ntitle = 'Oil'\n+++\nProse",
	} {
		doc := content.Parse("a.md", text)
		title := doc.At(".seo.title")
		if doc.Fault != nil || title == nil || title.Text != "Oil" || strings.TrimSpace(text[doc.BodyStart:]) != "Prose" {
			t.Fatalf("%q gives %+v and %+v", text, doc, title)
		}
		if written := text[title.Span.Start:title.Span.End]; written != "title: Oil" && written != "title = 'Oil'" {
			t.Errorf("%q: the title is at %q", text, written)
		}
	}
}

func TestBadDataIsOneFaultAtItsPlaceAndKeepsTheOtherKeys(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for _, c := range []struct {
		text, line string
		code       reason.Code
	}{
		{"---\nslug: oil\ntitle: Oil: which\n---\n", "title: Oil: which", reason.ContentInvalid},
		{"---\nslug: oil\nslug: other\n---\n", "slug: other", reason.ContentInvalid},
		{"---\nslug: oil\n", "---", reason.ContentInvalid},
		{"---\n" + bomb + "---\n", "", reason.FileTooLarge},
		{"---\na: &a [*a]\n---\n", "", reason.NestingTooDeep},
	} {
		doc := content.Parse("a.md", c.text)
		if doc.Fault == nil || doc.Fault.Code != c.code {
			t.Fatalf("%.40q gives the fault %+v, want %s", c.text, doc.Fault, c.code)
		}
		if at := doc.Fault.Span; c.line != "" && (c.text[at.Start:at.End] != c.line || doc.At(".slug").Text != "oil") {
			t.Errorf("%q: the fault is at %q, and the slug is %+v", c.text, c.text[at.Start:at.End], doc.At(".slug"))
		}
	}
}

func TestABodyListsItsLinksAndIDs(t *testing.T) {
	const shared = "# Oil & *springs*\n\n## Oil & springs\n\n## Own {#mine}\n\n[a](/a) [b][r] `[no](/code)` ![c](/c.png) x[^1]\n\n" +
		"[r]: /b\n\n[^1]: note\n\n```\n[no](/fenced)\n```\n\n<a id=\"top\" href=\"/raw\">r</a>\n\n"
	for name, c := range map[string]struct{ more, links string }{
		"a.md": {"    [no](/indented)\n\n<!-- [no](/comment) -->\n", "/a /b /raw"},
		"a.mdx": {
			"import X from './[no](/x)'\n\n<Tabs>\n    [in](/inside)\n    ```\n    [no](/deep)\n    ```\n</Tabs>\n\n" +
				"{/* [no](/comment) */}\n<Link href=\"/next\">n</Link>\n" +
				"\n<Cards>\n  <Card\n    title=\"A\"\n    href=\"/card\"\n  />\n</Cards>\n",
			"/a /b /raw /inside /next /card",
		},
	} {
		for _, text := range []string{shared + c.more, strings.ReplaceAll(shared+c.more, "\n", "\r\n")} {
			body := content.ParseBody(name, text, 0)
			var links, ids []string
			for _, link := range body.Links {
				if links = append(links, string(link.URL)); text[link.Span.Start:link.Span.End] != string(link.URL) {
					t.Errorf("%s: %s is placed at %q", name, link.URL, text[link.Span.Start:link.Span.End])
				}
			}
			for _, heading := range body.Headings {
				ids = append(ids, heading.ID)
			}
			if strings.Join(links, " ") != c.links || strings.Join(ids, " ") != "oil--springs oil--springs-1 mine" ||
				len(body.Images) != 1 || !slices.Contains(body.IDs, "top") {
				t.Errorf("%s has the links %q, the headings %q, and %+v", name, links, ids, body)
			}
		}
	}
}

func FuzzContent(f *testing.F) {
	f.Add("---\na: [1, &b {c: d}, *b]\n---\n# T\n[a](/b) <a href='/c'>\n    ```\n")
	f.Add("+++\n[a]\nb = 2020-01-01\n+++\n{/* x */}")
	f.Fuzz(func(t *testing.T, text string) {
		inside := func(span source.Span) {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%+v lies outside the text", span)
			}
		}
		for _, name := range []string{"a.md", "a.mdx", "a.yaml", "a.toml", "a.json"} {
			doc := content.Parse(name, text)
			for _, child := range doc.Root.Children {
				inside(child.Span)
			}
			for _, link := range content.ParseBody(name, text, doc.BodyStart).Links {
				inside(link.Span)
			}
		}
	})
}

func TestLinesThatEndInACarriageReturnAloneAreNamedAsTheFault(t *testing.T) {
	doc := content.Parse("a.md", "---\rtitle: Oil\r---\r\rWhich to use.\r")
	if doc.Fault == nil || !strings.Contains(doc.Fault.Text, "carriage return") || doc.Fault.Span.End != len("---") {
		t.Errorf("got the fault %+v", doc.Fault)
	}
	if plain := content.Parse("a.md", "Which to use.\r---\r"); plain.Fault != nil {
		t.Errorf("prose with no front matter has the fault %+v", plain.Fault)
	}
}
