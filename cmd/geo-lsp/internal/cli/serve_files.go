package cli

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/suggest"
)

func init() { register(newServeFilesCommand) }

func newServeFilesCommand(*app) *cobra.Command {
	var port int
	cmd := &cobra.Command{
		Use:   suggest.FileServer[1] + " [DIR]",
		Short: "Serve a static site on 127.0.0.1, as its fix.serve command",
		Long: "Serve the files of a folder on 127.0.0.1 until stopped. It lists no folder, and serves nothing\n" +
			"outside DIR and nothing hidden, such as .env or .git, but for .well-known.",
		Args: argumentsAsInUse,

		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(dirArgument(args, 0))
			if err == nil {
				dir, err = filepath.EvalSymlinks(dir)
			}
			if err != nil {
				return reason.Errorf(reason.NotAFolder, "%s cannot be opened: %v", dirArgument(args, 0), err)
			}
			const patience = 10 * time.Second
			server := &http.Server{
				Addr: net.JoinHostPort("127.0.0.1", strconv.Itoa(port)), Handler: publicFiles(dir),
				ReadHeaderTimeout: patience,
			}
			defer context.AfterFunc(cmd.Context(), func() { _ = server.Close() })()
			if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
				return reason.Errorf(reason.PortInUse, "%v", err)
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&port, "port", 3100, "listen on `PORT`")
	return cmd
}

// publicFiles is a folder, named with its links followed, less what a host would not publish.
type publicFiles string

// ServeHTTP answers /index.html itself, where Go's file server would redirect.
func (p publicFiles) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/index.html") {
		r.URL.Path = strings.TrimSuffix(r.URL.Path, "index.html")
	}
	http.FileServerFS(p).ServeHTTP(w, r)
}

func (p publicFiles) Open(name string) (fs.File, error) {
	target, err := filepath.EvalSymlinks(filepath.Join(string(p), filepath.FromSlash(name)))
	if err != nil {
		return nil, fs.ErrNotExist
	}
	// A link is judged by where it leads too, and one that leaves the folder starts with "..".
	resolved, err := filepath.Rel(string(p), target)
	if err != nil || isHidden(name) || isHidden(filepath.ToSlash(resolved)) {
		return nil, fs.ErrNotExist
	}
	info, err := os.Stat(target)
	if err == nil && info.IsDir() {
		var index fs.File // Without one, the folder would be listed.
		if index, err = p.Open(path.Join(name, "index.html")); err == nil {
			defer index.Close()
			info, err = index.Stat()
		}
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.Open(target)
}

func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".well-known"
	})
}
