package npm

import (
	"encoding/json"
	"maps"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"geo-lsp/analysis/index"
)

type catalogs struct {
	Catalog  map[string]string            `json:"catalog" yaml:"catalog"`
	Catalogs map[string]map[string]string `json:"catalogs" yaml:"catalogs"`
}

// workspace is what pnpm-workspace.yaml, or the `workspaces` of a package.json, declares.
type workspace struct {
	dir      string
	Packages []string `json:"packages" yaml:"packages"`
	catalogs `yaml:",inline"`
}

var workspaces = index.NewQuery(func(v *index.View, dir string) *workspace {
	for ; ; dir = path.Dir(dir) {
		if found := declaredIn(v, dir); found != nil || dir == "." {
			return found
		}
	}
})

func declaredIn(v *index.View, dir string) *workspace {
	found := &workspace{dir: dir}
	if file := v.Read(path.Join(dir, "pnpm-workspace.yaml")); file != nil && yaml.Unmarshal([]byte(file.Text), found) == nil {
		return found
	}
	manifest := Read(v, dir)
	if manifest == nil || manifest.Workspaces == nil {
		return nil
	}
	found.Catalog, found.Catalogs = maps.Clone(manifest.Catalog), maps.Clone(manifest.Catalogs)
	if json.Unmarshal(manifest.Workspaces, &found.Packages) != nil && json.Unmarshal(manifest.Workspaces, found) != nil {
		return nil
	}
	return found
}

// maxPackageDepth bounds the search that a pattern with ** starts.
const maxPackageDepth = 4

// members maps the package names of the workspace declared in a folder to their folders.
var members = index.NewQuery(func(v *index.View, root string) map[string]string {
	found := map[string]string{}
	for _, pattern := range workspaces.Get(v, root).Packages {
		if !strings.HasPrefix(pattern, "!") {
			findMembers(v, root, strings.Split(path.Clean(pattern), "/"), 0, found)
		}
	}
	return found
}).StopAtEqual(maps.Equal)

func findMembers(v *index.View, dir string, pattern []string, depth int, found map[string]string) {
	if len(pattern) == 0 || pattern[0] == "." {
		if manifest := Read(v, dir); manifest != nil && found[manifest.Name] == "" {
			found[manifest.Name] = dir
		}
		return
	}
	rest := pattern[1:]
	if pattern[0] == "**" {
		findMembers(v, dir, rest, depth, found)
		rest = pattern
	}
	entries, _ := v.List(dir)
	for _, entry := range entries {
		searched := entry.IsDir && !entry.Link && entry.Name != "node_modules" && entry.Name[0] != '.'
		if searched && depth < maxPackageDepth && doublestar.MatchUnvalidated(pattern[0], entry.Name) {
			findMembers(v, path.Join(dir, entry.Name), rest, depth+1, found)
		}
	}
}

// Local returns the package in the repository that a name refers to from a folder, or nil.
func Local(v *index.View, dir, name string) *Manifest {
	declarer, written := declaration(v, dir, name)
	for _, protocol := range []string{"file:", "link:"} {
		if target, ok := strings.CutPrefix(written, protocol); ok {
			return Read(v, path.Join(declarer.Dir, target))
		}
	}
	root := workspaces.Get(v, dir)
	if root == nil {
		return nil
	}
	member, ok := members.Get(v, root.dir)[name]
	if !ok {
		return nil
	}
	manifest := Read(v, member)
	// A range that the member's own version does not meet names the published package.
	if wanted := majorOf(written); wanted != unknownMajor && manifest.Version != "" && wanted != majorOf(manifest.Version) {
		return nil
	}
	return manifest
}

// declaration finds the nearest manifest that depends on a package.
func declaration(v *index.View, dir, name string) (*Manifest, string) {
	for manifest := range Above(v, dir) {
		if written, ok := manifest.Range(name); ok {
			return manifest, written
		}
	}
	return nil, ""
}
