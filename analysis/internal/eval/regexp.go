package eval

import (
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"geo-lsp/analysis/facts"
)

type pattern struct{ source, flags string }

func newRegexp(literal string) Value {
	end := strings.LastIndexByte(literal, '/')
	return Value{Kind: Regexp, ref: pattern{literal[1:end], literal[end+1:]}}
}

// matchTimeout stops a pattern that backtracks without end.
const matchTimeout = 200 * time.Millisecond

// matches finds the first match of a pattern, or all. It reports false for anything that it may read differently from JavaScript.
func (in *Interpreter) matches(p pattern, text string, all bool) (found []*regexp2.Match, ok bool) {
	unsure := strings.Trim(p.flags, "gi") != "" || !isPlain(facts.Text(text)) || strings.Contains(p.source, "(?<") && !strings.Contains(p.source, "(?<=")
	if unsure || strings.HasSuffix(text, "\n") {
		return nil, false
	}
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(p.flags, "i") {
		options |= regexp2.IgnoreCase
	}
	in.spend(len(p.source))
	compiled, err := regexp2.Compile(p.source, options)
	if err != nil {
		return nil, false
	}
	compiled.MatchTimeout = matchTimeout
	match, err := compiled.FindStringMatch(text)
	for ; err == nil && match != nil; match, err = compiled.FindNextMatch(match) {
		in.spend(1)
		if found = append(found, match); !all {
			break
		}
	}
	if err != nil {
		in.spend(maxSteps)
	}
	return found, true
}

// Test evaluates pattern.test(text).
func (in *Interpreter) Test(pattern Value, text string) Value {
	return in.guarded(func() Value { return in.callMethod(pattern, "test", Arguments{str(text)}) })
}

func (in *Interpreter) regexpTest(receiver, argument Value) Value {
	p := receiver.ref.(pattern)
	// A global pattern remembers where it stopped.
	if text, whole := argument.Whole(); whole && !strings.Contains(p.flags, "g") {
		if found, ok := in.matches(p, text, false); ok {
			return Bool(len(found) > 0).from(argument)
		}
	}
	return in.unknownFrom(argument)
}

func (in *Interpreter) match(text string, sought Value) (Value, bool) {
	p, ok := sought.ref.(pattern)
	if !ok || strings.Contains(p.flags, "g") {
		return Value{}, false
	}
	found, ok := in.matches(p, text, false)
	if len(found) == 0 {
		return Value{Kind: Null}, ok
	}
	return in.NewList(groupValues(found[0])...), true
}

func groupValues(match *regexp2.Match) (values []Value) {
	for _, group := range match.Groups() {
		if len(group.Captures) == 0 {
			values = append(values, undefined)
		} else {
			values = append(values, str(group.String()))
		}
	}
	return values
}

func (in *Interpreter) replace(text string, sought, replacement Value, all bool) (Value, bool) {
	p, isPattern := sought.ref.(pattern)
	if literal, whole := sought.Whole(); whole {
		p = pattern{source: regexp2.Escape(literal)}
	} else if !isPattern {
		return Value{}, false
	}
	found, ok := in.matches(p, text, all || strings.Contains(p.flags, "g"))
	if !ok {
		return Value{}, false
	}
	characters, end := []rune(text), 0
	var parts []Value
	for _, match := range found {
		parts = append(parts, str(string(characters[end:match.Index])))
		end = match.Index + match.Length
		if replacement.Kind == Function {
			parts = append(parts, in.apply(replacement, append(groupValues(match), Num(float64(match.Index)), str(text))))
			continue
		}
		var groups []string
		for _, group := range match.Groups() {
			groups = append(groups, group.String())
		}
		in.spend(len(text) >> 6)
		expanded := Substitute(string(replacement.AsText()), string(characters[:match.Index]), string(characters[end:]), groups...)
		parts = append(parts, in.text(facts.Text(expanded)).from(replacement))
	}
	return in.concatenate(append(parts, str(string(characters[end:])))...), true
}
