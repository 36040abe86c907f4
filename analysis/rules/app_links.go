package rules

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

const associatedDomains = "https://developer.apple.com/documentation/xcode/supporting-associated-domains"

// The URL paths of the app-link files, at the root of the origin.
const (
	AppleAppLinksPath   = "/.well-known/apple-app-site-association"
	AndroidAppLinksPath = "/.well-known/assetlinks.json"
)

// HandleAllURLs is the relation that lets an Android app open a site's links.
const HandleAllURLs = "delegate_permission/common.handle_all_urls"

// onAppLinks runs a check on each file that appLinks calls for. The fault function says what is wrong with a body, or gives "".
func onAppLinks(check func(file *facts.Resource, fault func(body []byte) string) []Result) func(Site) []Result {
	return func(site Site) (results []Result) {
		apps := site.Config().AppLinks
		if apps.IOS != nil {
			results = check(site.Resource(AppleAppLinksPath), func(body []byte) string { return appleFault(body, apps.IOS) })
		}
		if apps.Android != nil {
			results = append(results, check(site.Resource(AndroidAppLinksPath), func(body []byte) string { return androidFault(body, apps.Android) })...)
		}
		return results
	}
}

var appLinksMissing = &Check{
	Name: "app-links-missing", Severity: Medium, Class: Contextual, Type: Parametric,
	Doc: Doc{
		Flags:  "`appLinks` names an app, and its file under `/.well-known/` is not served.",
		Quiet:  "Without `appLinks` nothing is expected.",
		Why:    "The phone cannot confirm that the app belongs to the site, so links open in the browser.",
		Remedy: "Serve the file at the root of the origin. A fix writes it from `appLinks`.",
		Source: associatedDomains,
	},
	OnSite: onAppLinks(func(file *facts.Resource, _ func([]byte) string) []Result {
		switch {
		case file.Body.Present || file.Status.Known && isRedirect(file.Status.Value):
			return pass(file.Status.Evidence, file.Path)
		case !file.Body.Known:
			return unknown(file.Body.Evidence, file.Path)
		}
		return fail(failure{
			evidence: file.Body.Evidence, value: file.Path, routes: []string{file.Path},
			message: says("appLinks names an app, but %s is not served", file.Path),
		})
	}),
}

var appLinksInvalid = &Check{
	Name: "app-links-invalid", Severity: Medium, Class: Contextual, Type: Delegated,
	Doc: Doc{
		Flags:  "An app-link file redirects, is not served as JSON, does not parse, or does not name the app in `appLinks`.",
		Quiet:  "Further apps and services in the file are fine, and so is Apple's older `appID` form.",
		Why:    "Verification fails without a message, and links open in the browser.",
		Remedy: "Serve the file directly as `application/json`, with the ids from `appLinks`.",
		Source: "https://developer.android.com/training/app-links/configure-assetlinks",
	},
	OnSite: onAppLinks(func(file *facts.Resource, faultOf func([]byte) string) []Result {
		report := func(evidence facts.Evidence, fault string) []Result {
			return fail(failure{evidence: evidence, value: file.Path, routes: []string{file.Path}, message: says("%s %s", file.Path, fault)})
		}
		switch {
		case file.Status.Known && isRedirect(file.Status.Value):
			return report(file.Status.Evidence, redirects(file.Location)+", but phones follow no redirect")
		case file.Body.Missing():
			return nil
		case !file.Body.Known:
			return unknown(file.Body.Evidence, file.Path)
		}
		if results := tooDeep(file.Body.Value, file.Body.Cause(), file.Path); results != nil {
			return results
		}
		if fault := faultOf([]byte(strings.TrimPrefix(string(file.Body.Value), source.BOM))); fault != "" {
			return report(file.Body.Evidence, fault)
		}
		switch kind, _, _ := mime.ParseMediaType(file.ContentType.Value); {
		case !file.ContentType.Known:
			return unknown(file.ContentType.Evidence, file.Path)
		case kind != "application/json" && file.Status.Value == http.StatusOK:
			return report(file.ContentType.Evidence, fmt.Sprintf("is served as %s, not as application/json", quoted(file.ContentType.Value)))
		}
		return pass(file.Body.And(file.ContentType.Evidence), file.Path)
	}),
}

func appleFault(body []byte, app *config.IOSApp) string {
	var file struct {
		AppLinks struct {
			Details []struct {
				AppID  string
				AppIDs []string
			}
		}
	}
	if fault := decodeFault(body, &file); fault != "" {
		return fault
	}
	missing := slices.Clone(app.AppIDs)
	for _, detail := range file.AppLinks.Details {
		missing = slices.DeleteFunc(missing, func(id string) bool { return id == detail.AppID || slices.Contains(detail.AppIDs, id) })
	}
	if len(missing) > 0 {
		return "does not list " + some(missing) + " under applinks.details"
	}
	return ""
}

func androidFault(body []byte, app *config.AndroidApp) string {
	var statements []struct {
		Relation []string
		Target   struct {
			Namespace    string
			PackageName  string   `json:"package_name"`
			Fingerprints []string `json:"sha256_cert_fingerprints"`
		}
	}
	if fault := decodeFault(body, &statements); fault != "" {
		return fault
	}
	named, missing := false, slices.Clone(app.SHA256CertFingerprints)
	for _, statement := range statements {
		if target := statement.Target; slices.Contains(statement.Relation, HandleAllURLs) && target.Namespace == "android_app" && target.PackageName == app.PackageName {
			named = true
			// Android compares fingerprints in upper case only.
			missing = slices.DeleteFunc(missing, func(wanted string) bool { return slices.Contains(target.Fingerprints, strings.ToUpper(wanted)) })
		}
	}
	switch {
	case !named:
		return "does not grant " + HandleAllURLs + " to " + app.PackageName
	case len(missing) > 0:
		return "lacks the fingerprint " + strings.ToUpper(missing[0])
	}
	return ""
}

func decodeFault(body []byte, into any) string {
	err := json.Unmarshal(body, into)
	switch {
	case err == nil:
		return ""
	case json.Valid(body):
		return "is JSON of the wrong shape"
	}
	return "is not valid JSON: " + err.Error()
}
