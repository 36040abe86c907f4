package index

import (
	"reflect"
	"sync"
	"unsafe"

	"geo-lsp/analysis/source"
)

// Spans are found by reflection, so that no type can forget one of its fields. Only an edit leads here.

var spanType = reflect.TypeFor[source.Span]()

// shape says where the spans of a type may be. It is nil for a type that holds none.
type shape struct {
	// fields lists those of a struct that may hold any.
	fields []fieldShape
	// element is that of a pointer, a list or a map.
	element *shape
}

type fieldShape struct {
	index int
	*shape
}

var (
	shapes    sync.Map // reflect.Type to *shape
	spanShape = &shape{}
)

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if !ok {
		known, _ = shapes.LoadOrStore(t, newShape(t, map[reflect.Type]*shape{spanType: spanShape}))
	}
	return known.(*shape)
}

// newShape links the shapes of a type's parts, so that a walk looks one up only behind an interface.
func newShape(t reflect.Type, begun map[reflect.Type]*shape) *shape {
	if begun[t] != nil || !leadsToSpan(t, map[reflect.Type]bool{}) {
		return begun[t]
	}
	s := &shape{}
	begun[t] = s
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		s.element = newShape(t.Elem(), begun)
	case reflect.Struct:
		for i := range t.NumField() {
			if part := newShape(t.Field(i).Type, begun); part != nil {
				s.fields = append(s.fields, fieldShape{i, part})
			}
		}
	}
	return s
}

// Unmoved keeps the index from looking into a struct that embeds it. It suits what is made from
// the text of one file alone, and so is forgotten when that changes, and what fills itself in lazily.
type Unmoved struct{}

func (Unmoved) unmoved() {}

var unmovedType = reflect.TypeFor[interface{ unmoved() }]()

func leadsToSpan(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == spanType || t.Kind() == reflect.Interface {
		return true
	}
	if seen[t] || t.Implements(unmovedType) {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return leadsToSpan(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if leadsToSpan(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

// pointer identifies what a pointer leads to. A struct and its first field share an address, but not a type.
type pointer struct {
	address unsafe.Pointer
	to      reflect.Type
}

// surveyor looks at the spans of a value.
type surveyor struct {
	shift Shift
	seen  map[pointer]bool
	// spans counts them, files holds the files of those that can move, and moves is set if the shift moves any.
	spans int
	files map[string]bool
	moves bool
	// lastFile is the latest in files, which the next span mostly shares.
	lastFile string
}

func survey(value any, shift Shift) surveyor {
	if value == nil || shapeOf(reflect.TypeOf(value)) == nil {
		return surveyor{}
	}
	s := surveyor{shift: shift, seen: map[pointer]bool{}, files: map[string]bool{}}
	s.visit(reflect.ValueOf(value), shapeOf(reflect.TypeOf(value)))
	return s
}

func (s *surveyor) visit(v reflect.Value, of *shape) {
	if of == spanShape {
		span := source.Span{File: v.Field(0).String(), Start: int(v.Field(1).Int()), End: int(v.Field(2).Int())}
		if s.spans++; span.End > 0 && span.File != s.lastFile {
			s.files[span.File], s.lastFile = true, span.File
		}
		s.moves = s.moves || s.shift.Span(span) != span
		return
	}
	if of == nil {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range of.fields {
			s.visit(v.Field(field.index), field.shape)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			s.visit(v.Index(i), of.element)
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			s.visit(entry.Value(), of.element)
		}
	case reflect.Pointer:
		if to := (pointer{v.UnsafePointer(), v.Type()}); !v.IsNil() && !s.seen[to] {
			s.seen[to] = true
			s.visit(v.Elem(), of.element)
		}
	case reflect.Interface:
		if !v.IsNil() {
			s.visit(v.Elem(), shapeOf(v.Elem().Type()))
		}
	}
}

// relocator copies the parts of a value that hold a span which moves.
type relocator struct {
	shift Shift
	// copies holds the result for each pointer, so that what was shared stays shared.
	copies map[pointer]reflect.Value
}

func relocate(value any, shift Shift) any {
	r := relocator{shift, map[pointer]reflect.Value{}}
	r.move(reflect.ValueOf(&value).Elem(), shapeOf(reflect.TypeFor[any]()))
	return value
}

// move changes a variable that is already a copy, and reports whether it had to.
func (r *relocator) move(v reflect.Value, of *shape) (moved bool) {
	if of == spanShape {
		span := (*source.Span)(unsafe.Pointer(v.UnsafeAddr()))
		before := *span
		*span = r.shift.Span(before)
		return *span != before
	}
	if of == nil {
		return false
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, part := range of.fields {
			field := v.Field(part.index)
			if !field.CanSet() { // Going by its address lets an unexported field be set.
				field = reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
			}
			moved = r.move(field, part.shape) || moved
		}
	case reflect.Array:
		moved = r.moveElements(v, of.element)
	case reflect.Slice:
		if v.Len() > 0 {
			elements := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(elements, v)
			moved = setIf(r.moveElements(elements, of.element), v, elements)
		}
	case reflect.Map:
		moved = r.moveEntries(v, of.element)
	case reflect.Pointer:
		moved = !v.IsNil() && r.moveTarget(v, of.element)
	case reflect.Interface:
		if !v.IsNil() {
			held := variableWith(v.Elem())
			moved = setIf(r.move(held, shapeOf(held.Type())), v, held)
		}
	}
	return moved
}

func (r *relocator) moveElements(list reflect.Value, each *shape) (moved bool) {
	for i := range list.Len() {
		moved = r.move(list.Index(i), each) || moved
	}
	return moved
}

func (r *relocator) moveEntries(v reflect.Value, each *shape) (moved bool) {
	entries := reflect.MakeMapWithSize(v.Type(), v.Len())
	for entry := v.MapRange(); entry.Next(); {
		value := variableWith(entry.Value())
		moved = r.move(value, each) || moved
		entries.SetMapIndex(entry.Key(), value)
	}
	return setIf(moved, v, entries)
}

func (r *relocator) moveTarget(v reflect.Value, of *shape) bool {
	key := pointer{v.UnsafePointer(), v.Type()}
	target, met := r.copies[key]
	if !met {
		// The copy is entered first, so a cycle leads to it, and thereby counts as moved.
		target = variableWith(v.Elem()).Addr()
		r.copies[key] = target
		if !r.move(target.Elem(), of) {
			target = reflect.NewAt(v.Type().Elem(), key.address)
			r.copies[key] = target
		}
	}
	return setIf(target.UnsafePointer() != key.address, v, target)
}

func variableWith(value reflect.Value) reflect.Value {
	variable := reflect.New(value.Type()).Elem()
	variable.Set(value)
	return variable
}

func setIf(changed bool, variable, value reflect.Value) bool {
	if changed {
		variable.Set(value)
	}
	return changed
}
