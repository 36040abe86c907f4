package verify

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"

	"geo-lsp/analysis/reason"
	"geo-lsp/fixes/journal"
)

const runVersion = 1

func runFile(id string) string { return path.Join(journal.RunDir(id), "run.json") }

func saveRun(store *journal.Store, run *Run) error {
	data, err := json.MarshalIndent(run, "", "  ")
	if err != nil {
		return err
	}
	return store.Save(runFile(run.ID), append(data, '\n'))
}

func newRun(id string) *Run {
	return &Run{
		Version: runVersion, ID: id, Started: journal.StartOf(id),
		Results: []*Result{}, Activity: newActivity(), Recovered: []journal.Recovery{},
	}
}

// LoadRun reads a run of the repository at root. One that died, or is still at work, has no results.
func LoadRun(root, id string) (*Run, error) {
	state, err := journal.StateOf(root, id)
	if err != nil {
		return nil, err
	}
	run := newRun(id)
	switch data, err := journal.Load(root, runFile(id)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, reason.Errorf(reason.RecordDamaged, "%s cannot be read: %v", runFile(id), err)
	default:
		if err := journal.Decode(runFile(id), data, runVersion, run); err != nil {
			return nil, err
		}
	}
	if slices.Contains(run.Results, nil) {
		return nil, reason.Errorf(reason.RecordDamaged, "%s is damaged: a fix is null", runFile(id))
	}
	run.ID, run.State = id, state
	return run, nil
}

// Runs lists the runs of the repository at root, newest first. The error joins
// those of the records that cannot be read, and the list still has the others.
func Runs(root string) ([]*Run, error) {
	var runs []*Run
	var unreadable []error
	for _, id := range slices.Backward(journal.Runs(root)) {
		if run, err := LoadRun(root, id); err != nil {
			unreadable = append(unreadable, err)
		} else {
			runs = append(runs, run)
		}
	}
	return runs, errors.Join(unreadable...)
}

// Rollback undoes a run to the byte. If anyone has since changed one of its
// files, it does nothing and names them. Run.Files lists what was restored.
func Rollback(root, id string) (*Run, error) {
	run, err := LoadRun(root, id)
	if err != nil {
		return nil, err
	}
	store, recovered, err := lockAndRecover(root)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	run.Recovered = recovered
	if !slices.ContainsFunc(recovered, func(r journal.Recovery) bool { return r.RunID == id }) {
		if err := store.Rollback(id); err != nil {
			return nil, err
		}
	}
	run.State, err = journal.StateOf(root, id)
	return run, err
}

// Recover restores the files of runs that died. Execute does so too, but a
// caller that recovers before it plans will not offer fixes for a half-written tree.
func Recover(root string) ([]journal.Recovery, error) {
	if dead, err := journal.Interrupted(root); len(dead) == 0 {
		return nil, err
	}
	store, recovered, err := lockAndRecover(root)
	if err != nil {
		return nil, err
	}
	store.Close()
	return recovered, nil
}

func lockAndRecover(root string) (*journal.Store, []journal.Recovery, error) {
	store, err := journal.Lock(root)
	if err != nil {
		return nil, nil, err
	}
	recovered, err := store.Recover()
	if err != nil {
		store.Close()
		return nil, nil, err
	}
	return store, recovered, nil
}
