package source

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Linux can refuse every link on a path as it opens it, which spares the calls that look before opening.
// These functions report false on any failure, and the careful way then finds out what is wrong.

func (d *disk) openDirectly(name string, flags uint64) (descriptor int, ok bool) {
	how := unix.OpenHow{Flags: flags | unix.O_RDONLY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	descriptor, err := unix.Openat2(unix.AT_FDCWD, d.root+"/"+name, &how)
	return descriptor, err == nil
}

func (d *disk) listDirectly(dir string) ([]os.DirEntry, bool) {
	descriptor, ok := d.openDirectly(dir, unix.O_DIRECTORY)
	if !ok {
		return nil, false
	}
	folder := os.NewFile(uintptr(descriptor), d.root+"/"+dir)
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	return entries, err == nil
}

func (d *disk) readDirectly(name string, limit int64) (string, bool) {
	descriptor, ok := d.openDirectly(name, unix.O_NONBLOCK|unix.O_NOCTTY) // A named pipe would block.
	if !ok {
		return "", false
	}
	defer unix.Close(descriptor)
	var info unix.Stat_t
	if unix.Fstat(descriptor, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size > limit {
		return "", false
	}
	bytes := make([]byte, info.Size+1) // The last byte shows a file that has grown.
	count, err := unix.Read(descriptor, bytes)
	if err != nil || int64(count) != info.Size {
		return "", false
	}
	return unsafe.String(&bytes[0], count), true
}
