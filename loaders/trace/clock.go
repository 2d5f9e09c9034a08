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

// UUIDTime returns the milliseconds that a UUIDv7 holds. It orders ids by age.
func UUIDTime(id string) (uint64, bool) {
	if len(id) != 36 || id[8] != '-' || id[13] != '-' || id[14] != '7' {
		return 0, false
	}
	ms, err := strconv.ParseUint(id[:8]+id[9:13], 16, 64)
	return ms, err == nil
}
