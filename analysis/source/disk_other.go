//go:build !linux

package source

import "os"

func (*disk) listDirectly(string) ([]os.DirEntry, bool) { return nil, false }

func (*disk) readDirectly(string, int64) (string, bool) { return "", false }
