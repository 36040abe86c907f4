package rules

import (
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
)

// addressDoubt says why a URL path cannot be matched to the site's routes, or is nil.
func addressDoubt(site Site, path string) *facts.Doubt {
	if doubt := site.Facts().AddressDoubt; doubt != nil || site.Facts().Framework != facts.Static {
		return doubt
	}
	if folder := subfolder.get(site, ""); folder != "" && strings.HasPrefix(path+"/", folder+"/") {
		return &facts.Doubt{Code: reason.ServedInSubfolder, Text: "the site's own URLs start with " + folder + "/, a folder that it does not have"}
	}
	return nil
}

// subfolder is the folder of its host in which a static site seems to be published, as a project is on GitHub Pages, or "".
var subfolder = deriveStable(func(site Site, _ string) string {
	list, routes := listing(site), site.Routes()
	var own []Address
	for key := range list.entries {
		own = append(own, Address{Origin: list.first.Origin, Path: key})
	}
	if len(own) == 0 {
		for _, route := range routes[:min(len(routes), Many)] {
			if named := canonicalAt.get(site, route); named.Path != "" {
				own = append(own, named)
			}
		}
	}

	folder, matches := "", map[string]bool{}
	for _, address := range own {
		first, rest, _ := strings.Cut(address.Path[1:], "/")
		if first == "" || folder != "" && folder != "/"+first || !site.Target(address.Path).gone() {
			return ""
		}
		folder = "/" + first
		if site.Target("/"+rest).Responder == facts.Document {
			matches[RouteKey(rest)] = true
		}
	}
	// One URL that works without its first segment may be just a wrong URL.
	if len(matches) > 1 || len(matches) == 1 && strings.HasSuffix(own[0].Origin, ".github.io") {
		return folder
	}
	return ""
})

var canonicalAt = deriveStable(func(site Site, path string) Address { return canonicalOf(site, site.Page(path)) })
