package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"geo-lsp/analysis/reason"
	"geo-lsp/fixes"
)

// suggest puts a contextual change into the editor's buffers, as the user's own edit.
func (s *server) suggest(ctx context.Context, args *arguments) error {
	v, finding, err := s.findingFor(ctx, args)
	if err != nil {
		return err
	}
	fix := first(v.plansFor(finding).Suggestions, func(fix *fixes.Fix) bool { return fix.ID == args.FixID })
	if fix == nil || s.outdatedBuffer(v.view, fix.Edits...) != "" {
		return errOutdatedAction
	}
	var result protocol.ApplyWorkspaceEditResult
	params := &protocol.ApplyWorkspaceEditParams{Label: new(plainMessage(fix.Title)), Edit: *s.bufferEdit(v.view, fix.Edits...)}
	if err := s.call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result); err != nil || !result.Applied {
		return reason.Errorf(reason.EditRefused, "The editor did not apply “%s”", fix.Title)
	}
	edit := fix.Edits[slices.IndexFunc(fix.Edits, func(edit fixes.Edit) bool { return !edit.Delete })]
	if edit.File != v.name {
		s.showFile(ctx, v.uri(edit.File), nil)
	}
	s.tell(protocol.MessageTypeInfo, "Review the edit and save it. It is only a suggestion: "+whyOnlySuggested(fix)+".")
	return nil
}
