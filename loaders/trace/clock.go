package trace

import (
	"strconv"
	"time"
)

// ParseTime returns an RFC 3339 time in Unix milliseconds, or 0 if it is not one.
func ParseTime(text string) int64 {
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return max(0, parsed.UnixMilli())
}

// Stopwatch is ParseTime for the lines of one file, most of which differ from the one before only in their seconds.
type Stopwatch struct {
	minute [len("2006-01-02T15:04:")]byte
	start  int64
}

// Parse returns what ParseTime does.
func (s *Stopwatch) Parse(text string) int64 {
	const n = len(s.minute)
	if len(text) != n+len("05.000Z") || text[n+2] != '.' || text[n+6] != 'Z' {
		return ParseTime(text)
	}
	var millis int64
	for _, digit := range [...]byte{text[n], text[n+1], text[n+3], text[n+4], text[n+5]} {
		if millis = millis*10 + int64(digit-'0'); digit-'0' > 9 {
			return 0
		}
	}
	if s.start <= 0 || text[:n] != string(s.minute[:]) || millis >= time.Minute.Milliseconds() {
		copy(s.minute[:], text)
		s.start = ParseTime(text) - millis
	}
	return s.start + millis
}

// UUIDTime returns the milliseconds that a UUIDv7 holds. It orders ids by age.
func UUIDTime(id string) (uint64, bool) {
	if len(id) != 36 || id[8] != '-' || id[13] != '-' || id[14] != '7' {
		return 0, false
	}
	ms, err := strconv.ParseUint(id[:8]+id[9:13], 16, 64)
	return ms, err == nil
}
