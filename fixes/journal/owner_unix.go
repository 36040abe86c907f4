//go:build unix

package journal

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a replacement the old file's owner and group, as far as this user may.
func keepOwner(replacement *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = replacement.Chown(int(stat.Uid), int(stat.Gid))
	}
}
