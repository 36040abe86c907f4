package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// settingsReader holds files to their shape, and notes where each setting is.
type settingsReader struct {
	file   string
	places map[string]place
	errors []Error
}

// setting names a value twice: by its keys, and as a message words it.
type setting struct {
	keys  []string
	label string
}

func (s setting) member(key string) setting {
	return setting{append(slices.Clip(s.keys), key), strings.TrimPrefix(s.label+"."+key, ".")}
}

// item takes two indexes because items in error are left out of the Config.
func (s setting) item(kept, written int) setting {
	return setting{append(slices.Clip(s.keys), strconv.Itoa(kept)), fmt.Sprintf("%s[%d]", s.label, written)}
}

func (r *settingsReader) readFile(file *source.File) map[string]any {
	r.file = file.Path
	if file.Err != nil {
		r.errors = append(r.errors, Error{reason.ConfigInvalid, source.Span{File: file.Path}, file.Err.Message})
		return nil
	}
	root, err := parse(file.Path, file.Text)
	if err != nil {
		r.errors = append(r.errors, *err)
	}
	if root == nil || r.tooNew(root) {
		return nil
	}
	settings, _ := r.object(root, fileShape(), setting{})
	return settings
}

// tooNew refuses a newer file whole, since its keys may mean something else.
func (r *settingsReader) tooNew(root *hujson.Value) bool {
	value := root.Find("/version")
	if value == nil || value.Value.Kind() != '0' || value.Value.(hujson.Literal).Int() <= Version {
		return false
	}
	message := fmt.Sprintf("the file is of version %s, and this geo-lsp reads version %d", value.Value, Version)
	r.errors = append(r.errors, Error{reason.ConfigTooNew, r.span(value), message})
	return true
}

func (r *settingsReader) span(value *hujson.Value) source.Span {
	return source.Span{File: r.file, Start: value.StartOffset, End: value.EndOffset}
}

func (r *settingsReader) fail(at *hujson.Value, format string, args ...any) {
	r.errors = append(r.errors, Error{reason.ConfigInvalid, r.span(at), fmt.Sprintf(format, args...)})
}

func (r *settingsReader) value(value *hujson.Value, s *shape, at setting) (any, bool) {
	found := kindOf(value)
	if s.shorthand != "" && found == kindString {
		short, ok := r.value(value, s.field(s.shorthand), at)
		return map[string]any{s.shorthand: short}, ok
	}
	if found != s.kind {
		r.fail(value, "%s must be %s, not %s", at.label, s.expectation(), kindNames[found])
		return nil, false
	}
	switch s.kind {
	case kindObject:
		return r.object(value, s, at)
	case kindArray:
		return r.array(value, s, at)
	case kindString:
		return r.text(value, s, at)
	case kindInteger:
		number := value.Value.(hujson.Literal).Float()
		if number < 1 || number > float64(s.maximum) || number != float64(int(number)) {
			r.fail(value, "%s must be %s", at.label, s.expectation())
			return nil, false
		}
		return int(number), true
	}
	return value.Value.(hujson.Literal).Bool(), true
}

func (r *settingsReader) object(value *hujson.Value, s *shape, at setting) (map[string]any, bool) {
	settings, written := map[string]any{}, map[string]bool{}
	errorsBefore := len(r.errors)
	for _, member := range value.Value.(*hujson.Object).Members {
		key := member.Name.Value.(hujson.Literal).String()
		switch inner, field := at.member(key), s.field(key); {
		case field == nil:
			r.fail(&member.Name, "unknown key %s%s", quote(inner.label), keyHint(key, s, at.label))
		case written[key]:
			r.fail(&member.Name, "%s is set twice", inner.label)
		default:
			if result, ok := r.value(&member.Value, field, inner); ok {
				settings[key] = result
				r.places[placeKey(inner.keys)] = place{r.span(&member.Name), r.span(&member.Value)}
			}
		}
		written[key] = true
	}
	// An object with required keys is one statement: half of it could silence or declare too much.
	for _, key := range s.required {
		if !written[key] && len(r.errors) == errorsBefore {
			r.fail(value, "%s needs the key %q", at.label, key)
		}
	}
	return settings, len(s.required) == 0 || len(r.errors) == errorsBefore
}

func (r *settingsReader) array(value *hujson.Value, s *shape, at setting) ([]any, bool) {
	elements := value.Value.(*hujson.Array).Elements
	if s.nonEmpty && len(elements) == 0 {
		r.fail(value, "%s must not be empty", at.label)
		return nil, false
	}
	items := []any{}
	for i := range elements {
		inner := at.item(len(items), i)
		if item, ok := r.value(&elements[i], s.items, inner); ok {
			items = append(items, item)
			r.places[placeKey(inner.keys)] = place{value: r.span(&elements[i])}
		}
	}
	// A command must not run with one of its words left out.
	return items, len(items) == len(elements) || s.items.kind == kindObject
}

func (r *settingsReader) text(value *hujson.Value, s *shape, at setting) (string, bool) {
	text := value.Value.(hujson.Literal).String()
	if len(s.choices) > 0 && !slices.Contains(s.choices, text) {
		r.fail(value, "%s must be %s, not %s%s", at.label, s.expectation(), quote(text), hint(text, s.choices, ""))
		return "", false
	}
	if s.format == nil {
		return text, true
	}
	normal, ok := s.format.normalize(text)
	if !ok {
		r.fail(value, "%s must be %s, not %s", at.label, s.expectation(), quote(text))
	}
	return normal, ok
}
