package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// kind is a type of JSON value, as JSON Schema names it.
type kind string

const (
	kindObject  kind = "object"
	kindArray   kind = "array"
	kindString  kind = "string"
	kindInteger kind = "integer"
	kindBoolean kind = "boolean"
	kindNull    kind = "null"
)

var kindNames = map[kind]string{
	kindObject: "an object", kindArray: "a list", kindString: "a string",
	kindInteger: "a number", kindBoolean: "true or false", kindNull: "null",
}

func kindOf(value *hujson.Value) kind {
	switch value.Value.Kind() {
	case '{':
		return kindObject
	case '[':
		return kindArray
	case '"':
		return kindString
	case '0':
		return kindInteger
	case 'n':
		return kindNull
	}
	return kindBoolean
}

// shape declares what a setting may hold. The loader and the JSON Schema both follow it.
type shape struct {
	key         string
	kind        kind
	description string
	// example stands in messages for a value that its kind does not explain.
	example string
	// initial is the default value, for the schema.
	initial any

	// An object has either fields, or items under keys of the owner's choosing.
	fields   []*shape
	required []string
	// shorthand is the field that a lone string stands for.
	shorthand string
	items     *shape
	nonEmpty  bool

	choices []string
	format  *format
	// namesRules is set where the string, or an object's keys, name rules or checks.
	namesRules bool
	maximum    int
}

func (s *shape) field(key string) *shape {
	for _, field := range s.fields {
		if field.key == key {
			return field
		}
	}
	return s.items
}

func (s *shape) keys() []string {
	var keys []string
	for _, field := range s.fields {
		keys = append(keys, field.key)
	}
	return keys
}

// find returns the dotted path of the shallowest field that has the key, or "".
func (s *shape) find(key string) string {
	for _, field := range s.fields {
		if field.key == key {
			return key
		}
	}
	for _, field := range s.fields {
		if rest := field.find(key); rest != "" {
			return field.key + "." + rest
		}
	}
	return ""
}

// expectation words what is allowed, to follow "must be".
func (s *shape) expectation() string {
	switch {
	case s.shorthand != "":
		return s.field(s.shorthand).expectation()
	case s.format != nil:
		return s.format.expectation
	case len(s.choices) > 0:
		quoted := make([]string, len(s.choices))
		for i, choice := range s.choices {
			quoted[i] = strconv.Quote(choice)
		}
		last := len(quoted) - 1
		return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
	case s.maximum == 1:
		return "the number 1"
	case s.kind == kindInteger:
		return fmt.Sprintf("a whole number from 1 to %d", s.maximum)
	case s.example != "":
		return kindNames[s.kind] + " such as " + s.example
	}
	return kindNames[s.kind]
}
