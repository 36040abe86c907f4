package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"geo-lsp/analysis/reason"
	"geo-lsp/fixes"
	"geo-lsp/verify"
	"geo-lsp/verify/contract"
)

// suggestion is a contextual change that waits in the editor's buffers, to be verified as a contract once it is saved.
type suggestion struct {
	*fixes.Fix
	folder     *folder
	contractID string
}

// suggest puts a contextual change into the editor's buffers, as the user's own edit.
func (s *server) suggest(ctx context.Context, args *arguments) error {
	v, finding, err := s.findingFor(ctx, args)
	if err != nil {
		return err
	}
	fix := first(v.plansFor(finding).Suggestions, func(fix *fixes.Fix) bool { return fix.ID == args.FixID })
	if fix == nil {
		return errOutdatedAction
	}
	// The contract records the disk as it is before the edit.
	if err := s.requireSaved(ctx, v.folder, inputsOf(v.view, []*fixes.Fix{fix})); err != nil {
		return err
	}
	issued, err := contract.Issue(ctx, v.folder.dir, fix.ID)
	if err != nil {
		return s.blameUnsaved(v, err)
	}
	if err := s.editBuffers(ctx, v, fix); err != nil {
		return err
	}
	s.awaitSave(&suggestion{fix, v.folder, issued.ID})
	s.tell(protocol.MessageTypeInfo, "Review the edit, then save it to have it verified.")
	// An editor may save an edit of several files by itself.
	s.verifySavedSuggestions("")
	return nil
}

func (s *server) editBuffers(ctx context.Context, v *fileView, fix *fixes.Fix) error {
	if s.outdatedBuffer(v.view, fix.Edits...) != "" {
		return errOutdatedAction
	}
	var result protocol.ApplyWorkspaceEditResult
	params := &protocol.ApplyWorkspaceEditParams{Label: new(plainMessage(fix.Title)), Edit: *s.bufferEdit(v.view, fix.Edits...)}
	if err := s.call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result); err != nil || !result.Applied {
		return reason.Errorf(reason.EditRefused, "The editor did not apply %s", quoted(fix.Title))
	}
	// The user must see each file in order to save it.
	for _, edit := range fix.Edits {
		if edit.File != v.name && !edit.Delete {
			s.showFile(ctx, v.uri(edit.File), nil)
		}
	}
	return nil
}

func (s *server) awaitSave(waiting *suggestion) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suggested[waiting.contractID] = waiting
}

// takeSuggestion reports whether the suggestion was still waiting, which it no longer is.
func (s *server) takeSuggestion(waiting *suggestion) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.suggested[waiting.contractID] != waiting {
		return false
	}
	delete(s.suggested, waiting.contractID)
	return true
}

// verifySavedSuggestions follows the saving or closing of a file. A suggestion is verified
// when all of it is on disk, and forgotten when that file is left as it was.
func (s *server) verifySavedSuggestions(abs string) {
	s.mu.Lock()
	all := slices.Collect(maps.Values(s.suggested))
	s.mu.Unlock()
	for _, waiting := range all {
		name, _ := waiting.folder.name(abs)
		unchanged := waiting.unchangedFiles()
		switch {
		case abs != "" && !slices.Contains(waiting.Files(), name):
		case slices.Contains(unchanged, name):
			s.takeSuggestion(waiting)
		case len(unchanged) == 0 && len(s.unsavedAmong(waiting.folder, waiting.Files())) == 0 && s.takeSuggestion(waiting):
			s.verifyContract(waiting, verify.Consent{})
		}
	}
}

// unchangedFiles lists the files that hold on disk what they held before the suggestion.
func (waiting *suggestion) unchangedFiles() (names []string) {
	for _, edit := range waiting.Edits {
		if !edit.Delete && sameText(diskText(waiting.folder.root(), edit.File), edit.Before) {
			names = append(names, edit.File)
		}
	}
	return names
}
