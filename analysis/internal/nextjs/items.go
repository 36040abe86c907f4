package nextjs

import (
	"cmp"
	"slices"
)

// item is one step in the order in which Next.js merges metadata. Every folder
// adds one, even with no layout, and so does every page.
type item struct {
	folder *folder
	// file is the folder's layout, its page or its default; it may be "".
	file   string
	isLeaf bool
	inSlot bool
}

// itemsOf walks the folders that render a route.
func itemsOf(app *folder, r *route, slotsFirst bool) []item {
	return itemWalk{slotsFirst}.visit(app, r.segments, false)
}

type itemWalk struct {
	// slotsFirst puts the slots before the main page, which then wins.
	slotsFirst bool
}

func (w itemWalk) visit(f *folder, rest []string, inSlot bool) []item {
	main := w.main(f, rest, inSlot)
	matched := main != nil
	var slots []item
	for _, slot := range f.slots {
		items := w.visit(slot, rest, true)
		matched = matched || items != nil
		if items == nil {
			items = []item{{folder: slot, file: slot.fallback, isLeaf: true, inSlot: true}}
		}
		slots = append(slots, items...)
	}
	if !matched {
		return nil
	}
	if main == nil {
		main = []item{{folder: f, file: f.fallback, isLeaf: true, inSlot: true}}
	}
	own := []item{{folder: f, file: f.layout, inSlot: inSlot}}
	if w.slotsFirst {
		return slices.Concat(own, slots, main)
	}
	return slices.Concat(own, main, slots)
}

func (w itemWalk) main(f *folder, rest []string, inSlot bool) []item {
	if len(rest) == 0 && f.page != "" {
		return []item{{folder: f, file: f.page, isLeaf: true, inSlot: inSlot}}
	}
	if len(rest) > 0 && f.children[rest[0]] != nil {
		if items := w.visit(f.children[rest[0]], rest[1:], inSlot); items != nil {
			return items
		}
	}
	for _, group := range f.groups {
		if items := w.visit(group, rest, inSlot); items != nil {
			return items
		}
	}
	if !inSlot {
		return nil
	}
	// A slot's catch-all fills it for every route that it has no page for.
	var catchAll string
	for name := range f.children {
		if looseness(name) == 3 || looseness(name) == 2 && len(rest) > 0 {
			catchAll = min(cmp.Or(catchAll, name), name)
		}
	}
	if catchAll != "" {
		return w.visit(f.children[catchAll], nil, true)
	}
	return nil
}
