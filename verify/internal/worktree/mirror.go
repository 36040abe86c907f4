package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Mirror copies the tree at root to the new folder target.
//
// Installed packages are hard-linked: copying them is slow, and Turbopack
// refuses a symbolic link to packages outside the project.
func Mirror(ctx context.Context, root, target string) error {
	return filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		rel := relative(root, name)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && rel != "." && slices.Contains(unowned, entry.Name()):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case err == nil:
			err = mirrorEntry(root, target, rel, entry)
		}
		// A running dev server comes and goes with its files, and a command could not read a forbidden one either.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
		return err
	})
}

func mirrorEntry(root, target, rel string, entry fs.DirEntry) error {
	from, to := filepath.Join(root, rel), filepath.Join(target, rel)
	switch {
	case entry.IsDir():
		return os.Mkdir(to, 0o700)
	case entry.Type()&fs.ModeSymlink != 0:
		return mirrorLink(root, target, rel)
	case !entry.Type().IsRegular():
		return nil
	case strings.Contains("/"+rel, "/"+packagesDir+"/") && os.Link(from, to) == nil:
		return nil
	}
	return copyFile(from, to)
}

// mirrorLink makes a link into the tree lead into the copy, and any other lead where it did.
func mirrorLink(root, target, rel string) error {
	from, to := filepath.Join(root, rel), filepath.Join(target, rel)
	leadsTo, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(leadsTo) {
		leadsTo = filepath.Join(filepath.Dir(from), leadsTo)
	}
	if inside := relative(root, leadsTo); filepath.IsLocal(inside) {
		leadsTo = relative(filepath.Dir(to), filepath.Join(target, inside))
	}
	return os.Symlink(leadsTo, to)
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
