// Package reason is the one table of reason codes: why something is unknown,
// doubted, refused or left unverified, and what a person can do about it.
package reason

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code is a stable identifier that programs may match on.
type Code string

// Entry describes one code.
type Entry struct {
	Code        Code
	Meaning     string
	Remediation string
}

var table = map[Code]Entry{}

func define(code Code, meaning, remediation string) Code {
	if _, taken := table[code]; taken {
		panic("reason code defined twice: " + code)
	}
	table[code] = Entry{code, meaning, remediation}
	return code
}

// All returns the table, sorted by code.
func All() []Entry {
	return slices.SortedFunc(maps.Values(table), func(a, b Entry) int { return cmp.Compare(a.Code, b.Code) })
}

// Meaning says what the code stands for.
func (c Code) Meaning() string { return table[c].Meaning }

// Remediation says what a person can do about it.
func (c Code) Remediation() string { return table[c].Remediation }

// Error is a refusal or failure that carries its code.
type Error struct {
	Code    Code
	Message string
	// Advice replaces the code's general remediation where a more specific one is known.
	Advice string
}

// Errorf returns an Error with the code's general remediation.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Of returns the Error that err wraps. Any other error is an internal one.
func Of(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return Errorf(InternalError, "%v", err)
}

func (e *Error) Error() string { return e.Message }

// Remediation says what a person can do about this error.
func (e *Error) Remediation() string { return cmp.Or(e.Advice, e.Code.Remediation()) }
