package reason

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/reasons.md")

func TestEveryCodeHasAMeaningAndARemediation(t *testing.T) {
	wellFormed := regexp.MustCompile(`^[a-z0-9]+(_[a-z0-9]+)*(: [a-z_]+)?$`)
	for _, entry := range All() {
		if !wellFormed.MatchString(string(entry.Code)) {
			t.Errorf("%q is not in snake case", entry.Code)
		}
		for _, text := range []string{entry.Code.Meaning(), entry.Code.Remediation(), Errorf(entry.Code, "failed").Remediation()} {
			if !strings.HasSuffix(text, ".") {
				t.Errorf("%s: %q is not a sentence", entry.Code, text)
			}
		}
	}
}

const referenceIntroduction = `# Reason codes

<!-- Generated from analysis/reason by "go test ./analysis/reason -update". -->

Whatever geo-lsp could not evaluate, refused to do or left unverified carries one of these codes, as ` + "`reason_code`" + ` in JSON.
Codes are stable, so scripts may match on them; messages are not. ` + "`geo-lsp explain CODE`" + ` prints one entry.

| Code | Meaning | What to do |
| --- | --- | --- |
`

func TestTheReferenceIsCurrent(t *testing.T) {
	const name = "../../docs/reasons.md"
	want := referenceIntroduction
	cell := strings.NewReplacer("|", `\|`).Replace
	for _, entry := range All() {
		want += fmt.Sprintf("| `%s` | %s | %s |\n", entry.Code, cell(entry.Meaning), cell(entry.Remediation))
	}
	if *update {
		if err := os.WriteFile(name, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("docs/reasons.md is out of date (%v); run: go test ./analysis/reason -update", err)
	}
}
