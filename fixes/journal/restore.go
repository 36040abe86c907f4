package journal

import (
	"slices"
	"strings"

	"geo-lsp/analysis/reason"
)

// Recovery says what became of the files of a run that died.
type Recovery struct {
	RunID    string   `json:"run_id"`
	Restored []string `json:"restored"`
	// Kept lists the files that someone has changed since, which are left as they are.
	Kept []string `json:"kept"`
}

// Recover restores the files of every run that died, if they are still as that run left them.
func (s *Store) Recover() ([]Recovery, error) {
	ids, err := unfinished(s.Root())
	if err != nil {
		return nil, err
	}
	recoveries := []Recovery{}
	for _, id := range ids {
		j, err := s.reopen(id)
		if err != nil {
			return recoveries, err
		}
		recovery, err := j.restore()
		if err != nil {
			return recoveries, err
		}
		recoveries = append(recoveries, recovery)
	}
	return recoveries, nil
}

// Rollback makes the files of a finished run as they were before it.
// If any has been changed since, it does nothing.
func (s *Store) Rollback(id string) error {
	j, err := s.reopen(id)
	if err != nil {
		return err
	}
	if j.State != Finished {
		return reason.Errorf(reason.AlreadyRolledBack, "run %s has already been undone", id)
	}
	j.Files = slices.DeleteFunc(j.Files, func(file *entry) bool { return file.left() == file.Original })
	var edited []string
	for _, file := range j.Files {
		if _, err := j.original(file); err != nil {
			return err
		}
		if s.digestAt(file.Path) != file.left() {
			edited = append(edited, file.Path)
		}
	}
	if len(edited) > 0 {
		refusal := reason.Errorf(reason.FileEdited, "%s changed after run %s, so nothing was rolled back", strings.Join(edited, ", "), id)
		refusal.Advice = "Undo the later change first (roll later runs back, newest first), or revert the fix by hand."
		return refusal
	}
	// From here on, a rollback that dies is completed by the next run.
	j.State = Undoing
	if err := j.save(); err != nil {
		return err
	}
	_, err = j.restore()
	return err
}

func (s *Store) reopen(id string) (*Journal, error) {
	r, err := readRecord(s.Root(), id)
	if err != nil {
		return nil, err
	}
	return &Journal{ID: id, store: s, record: *r}, nil
}

// restore may be stopped at any point and run again.
func (j *Journal) restore() (Recovery, error) {
	recovery := Recovery{RunID: j.ID, Restored: []string{}, Kept: []string{}}
	for _, file := range j.Files {
		if j.store.refuseLinks(file.Path) == nil {
			_ = j.store.root.Remove(tempName(file.Path))
		}
		now := j.store.digestAt(file.Path)
		if now == file.Original {
			continue
		}
		if now == otherThing || !slices.Contains(file.Written, now) {
			recovery.Kept = append(recovery.Kept, file.Path)
			continue
		}
		original, err := j.original(file)
		if err == nil {
			err = j.store.refuseLinks(file.Path)
		}
		if err == nil {
			err = j.put(file.Path, original)
		}
		if err != nil {
			return recovery, err
		}
		recovery.Restored = append(recovery.Restored, file.Path)
	}
	j.removeEmptyFolders()
	if j.State == Undoing {
		j.State = Undone
	} else {
		j.State = Recovered
	}
	return recovery, j.save()
}
