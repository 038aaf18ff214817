package gameapi

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cast"
)

// number reads a number whether or not it is quoted, and an object as its id.
func (v value) number() (number float64, ok bool) {
	if object, ok := v.raw.(map[string]any); ok {
		return value{object}.field("id", "value", "amount").number()
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(v.text()), 64)
	if err != nil || !(math.Abs(number) < 1<<53) {
		return 0, false
	}
	return number, true
}

func (v value) isNumber() bool {
	_, ok := v.number()
	return ok
}

func (v value) integer() int {
	number, _ := v.number()
	return int(math.Round(number))
}

// dressedNumber is a number with its thousands set apart, a currency or a unit.
var dressedNumber = regexp.MustCompile(`^\s*\pS?\s*(-?\d{1,3}(?:[, _]\d{3})+|-?\d+)(?:[.,](\d{1,2}))?\s*(?:\pS|\pL{2,})?\s*$`)

// amount undresses a sum or a count, such as "1,250.00" or "40 credits". An id
// must not be read this way.
func (v value) amount() value {
	text, isText := v.raw.(string)
	if !isText || v.isNumber() {
		return v
	}
	if parts := dressedNumber.FindStringSubmatch(text); parts != nil {
		return value{strings.NewReplacer(",", "", " ", "", "_", "").Replace(parts[1]) + "." + parts[2] + "0"}
	}
	return v
}

// truth reads a boolean, a number or a word.
func (v value) truth() bool {
	return v.integer() != 0 || slices.Contains([]string{"true", "t", "yes", "y", "on", "open", "si", "sì"}, v.keyword())
}

// time reads a date in any common layout, or seconds or milliseconds since 1970.
// A date that names no zone is in UTC.
func (v value) time() time.Time {
	const firstMillisecond = 1e11 // 1973 in milliseconds, and the year 5138 in seconds
	switch number, ok := v.number(); {
	case v.blank():
		return time.Time{}
	case ok && number >= firstMillisecond:
		return time.UnixMilli(int64(number)).UTC()
	case ok && number > 0:
		return time.UnixMilli(int64(number * 1000)).UTC()
	}
	return cast.ToTime(v.text()).UTC()
}
