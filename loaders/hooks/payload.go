package hooks

import (
	"bytes"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Recognise reports whether a JSON line, which may be cut short, is meant as a hook payload. It need not be a valid one.
func Recognise(line []byte) bool {
	if !bytes.HasPrefix(line, []byte("{")) || !bytes.Contains(line, []byte(`"hookType"`)) && !bytes.Contains(line, []byte(nativeSource)) {
		return false
	}
	p := readPayload(unsafe.String(&line[0], len(line)))
	return p.hook.Exists() && (p.session.Exists() || p.data.Exists() || p.timestamp.Exists()) || p.native() && p.session.Exists()
}

const nativeSource = "codex-native"

// payload is the envelope of one hook event. Its fields keep their JSON types, since a wrong type is a cause to report.
type payload struct {
	session, hook, project, cwd, timestamp, source gjson.Result
	version, eventID, class, sourceTime, data      gjson.Result
}

func readPayload(line string) (p payload) {
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		// Where a key has two spellings, the one in camel case wins.
		if field := p.field(key.Str); field != nil && value.Type != gjson.Null && (!field.Exists() || !strings.Contains(key.Str, "_")) {
			*field = value
		}
		return true
	})
	return p
}

func (p *payload) field(key string) *gjson.Result {
	switch key {
	case "sessionId":
		return &p.session
	case "hookType":
		return &p.hook
	case "project":
		return &p.project
	case "cwd":
		return &p.cwd
	case "timestamp":
		return &p.timestamp
	case "source":
		return &p.source
	case "payloadVersion", "payload_version":
		return &p.version
	case "eventId", "event_id":
		return &p.eventID
	case "persistenceClass", "persistence_class":
		return &p.class
	case "sourceTimestamp", "source_timestamp":
		return &p.sourceTime
	case "data":
		return &p.data
	}
	return nil
}

func (p *payload) native() bool { return p.source.Str == nativeSource }

// text returns a field of data, or "" if it is no string.
func (p *payload) text(field string) string { return p.data.Get(field).Str }
