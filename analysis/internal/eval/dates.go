package eval

import (
	"math"
	"strings"
	"time"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
)

// farthestZone is the most that a build's time zone may be from UTC, in milliseconds.
const farthestZone = 14 * 60 * 60 * 1000

// The spellings of a date that are read. JavaScript takes those of the second list to be in the local time zone.
var (
	universalLayouts = []string{
		time.DateOnly, time.RFC3339Nano, "2006-01", "2006-01-02T15:04Z07:00", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05Z0700",
		"2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 Z07:00", "Mon, 2 Jan 2006 15:04:05 GMT", time.RFC1123Z,
	}
	localLayouts = []string{
		"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2", "2006/1/2", "2006/1/2 15:04:05",
		"1/2/2006", "Jan 2 2006", "Jan 2, 2006", "January 2 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006",
	}
)

// NewDate returns the Date of an instant.
func NewDate(instant time.Time) Value { return Value{Kind: Date, number: float64(instant.UnixMilli())} }

// ToDate evaluates `new Date(value)`.
func (in *Interpreter) ToDate(value Value) Value {
	return value.each(func(choice Value) Value {
		choice = in.Read(choice)
		switch text, whole := choice.Whole(); {
		case choice.Kind == Date || choice.atLeast && choice.number > 0:
			choice.Kind = Date
			return choice
		case whole:
			return in.parseDate(text).from(choice)
		case choice.Kind >= Undefined && choice.Kind <= Number:
			return Value{Kind: Date, number: math.Trunc(asNumber(choice).number)}.from(choice)
		}
		date := in.unknownFrom(choice)
		date.truthy = true
		return date
	})
}

func (in *Interpreter) parseDate(text string) Value {
	for i, layouts := range [][]string{universalLayouts, localLayouts} {
		for _, layout := range layouts {
			if instant, err := time.Parse(layout, text); err == nil && instant.Year() > 100 {
				date := NewDate(instant)
				date.local = i > 0
				return date
			}
		}
	}
	if text == "" {
		return Value{Kind: Date, number: math.NaN()}
	}
	return in.unknownFrom()
}

func (in *Interpreter) buildTime() Value {
	return Value{atLeast: true, number: in.now, doubts: in.doubt(reason.RuntimeData, "`Date` gives its value only at run time")}
}

func newDate(in *Interpreter, arguments Arguments) Value {
	switch len(arguments) {
	case 0:
		return in.ToDate(in.buildTime())
	case 1:
		return in.ToDate(arguments[0])
	}
	parts := [7]int{2: 1}
	for i, argument := range arguments[:min(len(arguments), len(parts))] {
		var known bool
		if parts[i], known = asNumber(argument).Int(); !known || parts[0] < 100 {
			return in.unknownFrom(arguments...)
		}
	}
	date := NewDate(time.Date(parts[0], time.Month(parts[1]+1), parts[2], parts[3], parts[4], parts[5], parts[6]*1e6, time.UTC))
	date.local = true
	return date.from(arguments...)
}

var dateParts = map[string]func(time.Time) int{
	"FullYear": time.Time.Year, "Date": time.Time.Day, "Hours": time.Time.Hour, "Minutes": time.Time.Minute,
	"Month": func(t time.Time) int { return int(t.Month()) - 1 },
	"Day":   func(t time.Time) int { return int(t.Weekday()) },
}

func (in *Interpreter) dateMethod(date Value, name string) Value {
	valid, instant := !math.IsNaN(date.number), time.UnixMilli(int64(date.number)).UTC()
	field, inUTC := strings.CutPrefix(strings.TrimPrefix(name, "get"), "UTC")
	switch part := dateParts[field]; {
	case name == "getTime" || name == "valueOf":
		return asNumber(date)
	case strings.HasPrefix(name, "set"): // A Date is held by value here, so its other readers would not see the change.
		panic(giveUp(in.doubt(reason.Mutated, "%s changes a date", in.quote(in.here))))
	case !valid:
		in.hazards++
	case name == "toISOString" || name == "toJSON":
		if !date.atLeast && !date.local {
			return str(instant.Format("2006-01-02T15:04:05.000Z")).from(date)
		}
		return in.explained(Text(facts.Hole + "Z").from(date))
	case part != nil && !date.atLeast:
		const zone = farthestZone * time.Millisecond
		if inUTC != date.local || part(instant.Add(-zone)) == part(instant.Add(zone)) && field != "Minutes" {
			return Num(float64(part(instant))).from(date)
		}
	}
	return in.unknownFrom(date)
}
