package trace

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func TestStopwatchAgreesWithParseTime(t *testing.T) {
	// Few minutes, so that one often follows itself, and some that do not exist or lie at the start of Unix time.
	stamps := rapid.StringMatching(`(2026-09-01T10:04|2026-02-30T10:04|1970-01-01T00:00|1969-12-31T23:59|2026-09-01T1:04:)` +
		`:(00|07|59|60|5x|-1)[.,](000|001|999|9:9|12|1234)(Z|Z|z|\+01:00)`)
	rapid.Check(t, func(t *rapid.T) {
		var watch Stopwatch
		for _, stamp := range rapid.SliceOfN(stamps, 1, 12).Draw(t, "stamps") {
			if got, want := watch.Parse(stamp), ParseTime(stamp); got != want {
				t.Fatalf("%s is %d, not %d", stamp, got, want)
			}
		}
	})
}
