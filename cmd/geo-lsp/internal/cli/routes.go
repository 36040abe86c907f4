package cli

import (
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/report"
)

func init() { register(newRoutesCommand) }

const routesHelp = `Shows what crawlers get from each route: its status, title, description, canonical,
noindex, lang and social image, and whether robots.txt lets Googlebot fetch it, each
with how well it is proven. With --path it also shows every line that had a part in
a value, and every reason for doubt.`

func newRoutesCommand(a *app) *cobra.Command {
	var paths []string
	var all bool
	cmd := &cobra.Command{
		Use:               "routes [DIR]",
		Short:             "Show what crawlers get from each route, and from where",
		Long:              routesHelp,
		Example:           "  geo-lsp routes\n  geo-lsp routes --path /pricing --path /blog/hello apps/web",
		Args:              argumentsAsInUse,
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, path := range paths {
				if !strings.HasPrefix(path, "/") {
					return usageError(cmd, "--path takes a URL path, such as %s, not %q", likelyPath(path), path)
				}
			}
			dir := dirArgument(args, 0)
			snap, err := a.scan(cmd.Context(), dir)
			if err != nil {
				return err
			}
			routes := report.NewRoutes(snap, paths)
			if a.wantsJSON() {
				return a.writeJSON(routes)
			}
			return routes.WriteText(a.page(), report.TextOptions{All: all, Target: dir})
		},
	}
	a.addFormatFlag(cmd)
	cmd.Flags().StringArrayVar(&paths, "path", nil, "ask about one URL `PATH` as requested, instead of listing all (repeatable)")
	cmd.Flags().BoolVar(&all, "all", false, "show the sources of every route's facts")
	return cmd
}

// likelyPath guesses what was meant by a whole URL, or by a path that lacks its slash.
func likelyPath(text string) string {
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		return address.RequestURI()
	}
	return "/" + text
}

func completeFolders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
