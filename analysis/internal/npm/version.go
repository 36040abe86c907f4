package npm

import (
	"path"
	"strconv"
	"strings"

	"geo-lsp/analysis/index"
)

const unknownMajor = -1

// Version is the lowest version that a dependency may have.
type Version struct{ Major, Minor int }

// Before reports whether the version is lower than major.minor.
func (v Version) Before(major, minor int) bool {
	return v.Major < major || v.Major == major && v.Minor < minor
}

// VersionOf returns the version of a dependency as seen from a folder. A range
// that spans majors, or a tag such as "latest", is settled by the installed copy.
func VersionOf(v *index.View, dir, name string) (Version, bool) {
	_, written := declaration(v, dir, name)
	if catalog, ok := strings.CutPrefix(written, "catalog:"); ok {
		written = fromCatalog(workspaces.Get(v, dir), catalog, name)
	}
	if strings.HasPrefix(written, "workspace:") {
		if local := Local(v, dir, name); local != nil {
			written = local.Version
		}
	}
	written = strings.TrimPrefix(written, "npm:"+name+"@")
	for manifest := range Above(v, dir) {
		if majorOf(written) != unknownMajor {
			break
		}
		if installed := Read(v, path.Join(manifest.Dir, "node_modules", name)); installed != nil {
			written = installed.Version
		}
	}
	if majorOf(written) == unknownMajor {
		return Version{}, false
	}
	minor, _ := strconv.Atoi(append(strings.Split(written, "."), "0")[1])
	return Version{majorOf(written), minor}, true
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
