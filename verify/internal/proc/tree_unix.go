//go:build unix && !linux

package proc

import "os"

func executable() (string, error) { return os.Executable() }

// Only Linux lets a process adopt orphans. Elsewhere the process group is all that can be reached.

func adoptOrphans() {}

func strays(int) []int { return nil }
