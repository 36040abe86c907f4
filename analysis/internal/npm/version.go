package npm

import (
	"path"
	"strconv"
	"strings"

	"geo-lsp/analysis/index"
)

const unknownMajor = -1

// Major returns the major version of a dependency as seen from a folder. A
// range that spans majors, or a tag such as "latest", is settled by the installed copy.
func Major(v *index.View, dir, name string) (major int, known bool) {
	_, written := declaration(v, dir, name)
	if catalog, ok := strings.CutPrefix(written, "catalog:"); ok {
		written = fromCatalog(workspaces.Get(v, dir), catalog, name)
	}
	if strings.HasPrefix(written, "workspace:") {
		if local := Local(v, dir, name); local != nil {
			written = local.Version
		}
	}
	major = majorOf(strings.TrimPrefix(written, "npm:"+name+"@"))
	for manifest := range Above(v, dir) {
		if major != unknownMajor {
			break
		}
		if installed := Read(v, path.Join(manifest.Dir, "node_modules", name)); installed != nil {
			major = majorOf(installed.Version)
		}
	}
	return max(major, 0), major != unknownMajor
}

func fromCatalog(root *workspace, catalog, name string) string {
	if root == nil {
		return ""
	}
	if catalog == "" || catalog == "default" {
		if written, ok := root.Catalog[name]; ok {
			return written
		}
		catalog = "default"
	}
	return root.Catalogs[catalog][name]
}

// majorOf returns the one major version that a range allows.
func majorOf(written string) int {
	leading := func(version string) int {
		digits, _, _ := strings.Cut(strings.TrimLeft(version, "^~=v"), ".")
		if major, err := strconv.Atoi(digits); err == nil {
			return major
		}
		return unknownMajor
	}
	switch parts := strings.Fields(written); {
	case len(parts) == 1:
		return leading(parts[0])
	case len(parts) == 2 && strings.HasPrefix(parts[0], ">="):
		major := leading(parts[0][2:])
		if strings.TrimSuffix(strings.TrimSuffix(parts[1], ".0"), ".0") == "<"+strconv.Itoa(major+1) {
			return major
		}
	}
	return unknownMajor
}
