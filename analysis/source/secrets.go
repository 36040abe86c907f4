package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// The names are in lower case, and match in any.
var (
	// privateNames and privatePrefixes name files and whole folders, and start with . or _.
	// In .geo lies the output of the user's commands.
	privateNames = []string{
		".git", ".hg", ".svn", ".geo", ".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", ".terraform",
		".npmrc", ".yarnrc", ".yarnrc.yml", ".netrc", "_netrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".sentryclirc",
	}
	privatePrefixes = []string{".env", ".dev.vars", ".secret"}

	keyNames      = []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "wp-config.php"}
	keyExtensions = []string{".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".tfstate", ".tfvars"}

	// A page or an article may well be called "secrets", so these words count only in the name of a data file.
	dataExtensions = []string{".json", ".yml", ".yaml", ".toml", ".ini"}
	secretData     = regexp.MustCompile(`(^|\.)(secrets?|local)\.|(^|[._-])(secrets|credentials?|creds)\.|^(client_secret|gha-creds)`)
)

// isPrivate reports whether a name is that of a file or folder of secrets.
func isPrivate(base string, isDir bool) bool {
	isHidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
	if isDir && !isHidden {
		return false
	}
	base = strings.ToLower(base)
	begins := func(prefix string) bool { return strings.HasPrefix(base, prefix) }
	if isHidden && (slices.Contains(privateNames, base) || slices.ContainsFunc(privatePrefixes, begins)) {
		return true
	}
	if isDir {
		return false
	}
	extension := path.Ext(base)
	return slices.Contains(keyNames, base) || slices.Contains(keyExtensions, extension) ||
		slices.Contains(dataExtensions, extension) && secretData.MatchString(base)
}

// hasPrivateSegment judges the path of a file by its spelling alone.
func hasPrivateSegment(name string) bool {
	segments := strings.FieldsFunc(name, isSeparator)
	for i, segment := range segments {
		if isPrivate(segment, i < len(segments)-1) {
			return true
		}
	}
	return false
}

// holdsPrivateKey recognises a key under any name, on its own or in JSON. A page that explains keys is neither.
func holdsPrivateKey(name, text string) bool {
	start := strings.TrimSpace(strings.TrimPrefix(text[:min(len(text), 8000)], BOM))
	isKeyFile := strings.HasPrefix(start, "-----BEGIN ") || path.Ext(name) == ".json" && strings.Contains(start, `"-----BEGIN `)
	return isKeyFile && strings.Contains(start, " PRIVATE KEY")
}
